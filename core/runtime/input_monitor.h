#pragma once

#include "model/error.h"
#include "model/raw_batch.h"
#include "runtime/input_progress.h"

namespace tidemark {

/// Keeps one input's progress up to date.
class InputMonitor {
public:
    const InputProgress& progress() const { return m_progress; }

    /// Counts a record of this input.
    void count(const RawBatch& batch, std::size_t index) {
        if (++m_progress.records <= kRecordsToLearnFrom)
            learnFields(batch, index);
    }
    void update(const SourceStatus& status, std::optional<double> share, TimeUnit unit, Timestamp now);
    void end(const std::optional<Error>& error);

    /// Fails if the input has never connected, and its time is up or it is `ending`.
    Expected<void> checkConnected(const InputSettings& input, bool isEnding, Timestamp now) const;

private:
    static constexpr std::int64_t kRecordsToLearnFrom = 20;

    void learnFields(const RawBatch& batch, std::size_t index);

    InputProgress m_progress;
    std::optional<Timestamp> m_start;
    Timestamp m_secondStart;
    std::int64_t m_recordsBeforeSecond = 0;
    Timestamp m_lastHeard;
    std::int64_t m_recordsHeard = 0;
};

} // namespace tidemark
