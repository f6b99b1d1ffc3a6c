#include "runtime/input_monitor.h"

#include "formats/records/field_reader.h"
#include "model/address.h"

#include <algorithm>

namespace tidemark {

void InputMonitor::learnFields(const RawBatch& batch, std::size_t index) {
    constexpr std::size_t kMostFields = 200;
    std::vector<std::string>& fields = m_progress.fields;
    FieldReader reader;
    if (!reader.read(batch, index))
        return;
    std::vector<Field> found = reader.leaves();
    std::ranges::move(reader.envelopeFields(), std::back_inserter(found));
    for (Field& field : found) {
        if (fields.size() < kMostFields && std::ranges::find(fields, field.name) == fields.end())
            fields.push_back(std::move(field.name));
    }
}

void InputMonitor::update(const SourceStatus& status, std::optional<double> share, TimeUnit unit, Timestamp now) {
    constexpr Duration kIdleAfter = 5 * kSecond;
    if (!m_start)
        m_start = m_secondStart = m_lastHeard = now;
    if (std::exchange(m_recordsHeard, m_progress.records) != m_progress.records)
        m_lastHeard = now;
    if (now - m_secondStart >= kSecond) {
        const std::int64_t records = m_progress.records - std::exchange(m_recordsBeforeSecond, m_progress.records);
        m_progress.rate =
            std::llround(static_cast<double>(records) / toSeconds(now - std::exchange(m_secondStart, now)));
    }
    static_cast<SourceStatus&>(m_progress) = status;
    if (status.state == InputState::Live && now - m_lastHeard >= kIdleAfter)
        m_progress.state = InputState::Idle;
    m_progress.share = share;
    m_progress.timeUnit = unit;
}

void InputMonitor::end(const std::optional<Error>& error) {
    m_progress.state = error ? InputState::Failed : InputState::Ended;
    m_progress.detail = error ? error->message : "";
    m_progress.rate = 0;
}

Expected<void> InputMonitor::checkConnected(const InputSettings& input, bool isEnding, Timestamp now) const {
    const NetworkSettings& network = input.source.network;
    const bool isOutOfTime =
        network.connectTimeout > kZeroDuration && m_start && now - *m_start >= network.connectTimeout;
    if (!input.source.usesNetwork() || m_progress.hasBeenLive || m_progress.records > 0 || !(isEnding || isOutOfTime))
        return {};
    return failure("input \"{}\": cannot {}: {}", input.name, describeEndpoint(input.source),
                   m_progress.detail.empty() ? "no answer" : m_progress.detail);
}

} // namespace tidemark
