#pragma once

#include "sources/source.h"

#include <queue>
#include <random>

namespace tidemark {

/// Makes up a stream, with its own arrival times. The same settings always give the same records.
class GeneratorSource final : public Source {
public:
    /// Gives the text of the event with this number and time, or nothing to leave it out.
    using RecordMaker = std::function<std::string(std::int64_t number, Timestamp time)>;

    GeneratorSource(GeneratorSettings settings, InputId id, RecordMaker makeRecord = {});

    Expected<ReadState> read(RawBatch& batch) override;
    std::optional<double> progress() const override;

private:
    /// An event that has happened, and is on its way.
    struct InFlight {
        Timestamp arrival;
        std::int64_t number;
        Timestamp time;
        std::int64_t key;
        std::int64_t value;

        auto operator<=>(const InFlight&) const = default;
    };

    /// In [0, 1). The standard distributions differ between libraries, but the engine does not.
    double uniform();
    Duration drawDelay();
    /// Sets when the next event happens.
    void schedule();
    void launch();
    bool hasMoreToLaunch() const;
    void deliver(RawBatch& batch);

    GeneratorSettings m_settings;
    InputId m_id;
    RecordMaker m_makeRecord;
    std::mt19937_64 m_random;
    std::priority_queue<InFlight, std::vector<InFlight>, std::greater<>> m_inFlight;
    std::int64_t m_launched = 0;
    std::int64_t m_delivered = 0;
    Timestamp m_nextTime;
    /// Times since the start, not counting pauses.
    std::optional<Duration> m_nextRegular;
    std::int64_t m_regularCount = 0;
    std::int64_t m_burstEventCount = 0;
    std::string m_text;
};

} // namespace tidemark
