#include "sources/generator_source.h"

#include "sources/batch_size.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

namespace tidemark {
namespace {

/// Few, so that a slow stream is not made up far ahead of its playback.
constexpr std::size_t kBatchRecords = 256;
/// Beyond this many, the next to arrive comes early, so that memory stays bounded whatever the rate and delay.
constexpr std::size_t kMostInFlight = 1'000'000;
constexpr std::int64_t kLargestValue = 9;
constexpr std::array<std::string_view, 8> kKeyNames{"pump",  "fan",   "valve", "boiler",
                                                    "mixer", "press", "drill", "oven"};

std::int64_t floorToMillis(Timestamp time) {
    return floorDiv(toMicros(time), kMillisecond.count());
}

} // namespace

GeneratorSource::GeneratorSource(GeneratorSettings settings, InputId id, RecordMaker makeRecord)
    : m_settings(std::move(settings)), m_id(id), m_makeRecord(std::move(makeRecord)), m_random(m_settings.seed) {
    schedule();
}

Expected<ReadState> GeneratorSource::read(RawBatch& batch) {
    for (std::size_t count = 0; count < kBatchRecords && !isFull(batch); ++count) {
        // No event arrives before it happens, so what arrives before the next one happens cannot be overtaken.
        while (hasMoreToLaunch() && m_inFlight.size() < kMostInFlight &&
               (m_inFlight.empty() || m_inFlight.top().arrival > m_nextTime))
            launch();
        if (m_inFlight.empty())
            break;
        deliver(batch);
    }
    return m_inFlight.empty() && !hasMoreToLaunch() ? ReadState::Ended : ReadState::More;
}

std::optional<double> GeneratorSource::progress() const {
    if (m_settings.count == 0)
        return std::nullopt;
    return static_cast<double>(m_delivered) / static_cast<double>(m_settings.count);
}

double GeneratorSource::uniform() {
    return static_cast<double>(m_random() >> 11) * 0x1p-53;
}

Duration GeneratorSource::drawDelay() {
    // All are drawn whatever the settings, so that turning one disturbance on leaves the rest of the stream as it was.
    const double draw = uniform();
    const bool straggles = uniform() < m_settings.stragglerShare;
    const Duration extra = scaled(m_settings.stragglerDelay, uniform());
    double factor = 1;
    if (m_settings.delayDistribution == DelayDistribution::Uniform)
        factor = 2 * draw;
    else if (m_settings.delayDistribution == DelayDistribution::Exponential)
        factor = -std::log1p(-draw);
    return scaled(m_settings.delay, factor) + (straggles ? extra : kZeroDuration);
}

void GeneratorSource::schedule() {
    const bool isTemplate = !m_settings.recordTemplate.empty();
    if (!m_nextRegular) {
        // Each event falls anywhere in its own slot: the rate holds exactly, yet the stream is uneven.
        const double slot = static_cast<double>(m_regularCount++) + (isTemplate ? 0 : uniform());
        m_nextRegular = toDuration(slot * 1e6 / m_settings.rate);
    }
    Duration active = *m_nextRegular;
    const bool hasBursts = m_settings.burstEvery > kZeroDuration && m_settings.burstSize > 0;
    const std::int64_t burst = hasBursts ? m_burstEventCount / m_settings.burstSize + 1 : 0;
    if (hasBursts && burst <= active / m_settings.burstEvery) {
        active = burst * m_settings.burstEvery;
        ++m_burstEventCount;
    } else {
        m_nextRegular.reset();
    }
    const std::int64_t pauses = m_settings.pauseEvery > kZeroDuration ? active / m_settings.pauseEvery : 0;
    const Duration sinceStart = active + scaled(m_settings.pauseLength, static_cast<double>(pauses));
    m_nextTime =
        plus(m_settings.start, isTemplate ? sinceStart : std::chrono::floor<std::chrono::milliseconds>(sinceStart));
}

void GeneratorSource::launch() {
    InFlight event{.arrival = m_nextTime, .number = m_launched++, .time = m_nextTime};
    if (m_settings.recordTemplate.empty()) {
        event.key = static_cast<std::int64_t>(m_random() % static_cast<std::uint64_t>(m_settings.keys));
        event.value = 1 + static_cast<std::int64_t>(m_random() % kLargestValue);
        event.arrival = plus(m_nextTime, std::chrono::floor<std::chrono::milliseconds>(drawDelay()));
        event.time = plus(m_nextTime, event.key == 0 ? m_settings.clockSkew : kZeroDuration);
    }
    m_inFlight.push(event);
    schedule();
}

bool GeneratorSource::hasMoreToLaunch() const {
    return m_settings.count == 0 || m_launched < m_settings.count;
}

void GeneratorSource::deliver(RawBatch& batch) {
    const InFlight event = m_inFlight.top();
    m_inFlight.pop();
    m_text = m_settings.recordTemplate;
    if (m_text.empty() && m_makeRecord) {
        m_text = m_makeRecord(event.number, event.time);
    } else if (m_text.empty()) {
        const auto out = std::back_inserter(m_text);
        fmt::format_to(out, R"({{"ts":{},"key":")", floorToMillis(event.time));
        if (m_settings.keys <= std::ssize(kKeyNames))
            m_text += kKeyNames[static_cast<std::size_t>(event.key)];
        else
            fmt::format_to(out, "device-{}", event.key + 1);
        fmt::format_to(out, R"(","value":{}}})", event.value);
    }
    const Timestamp received = hasMoreToLaunch() ? std::min(event.arrival, m_nextTime) : event.arrival;
    ++m_delivered;
    if (!m_text.empty())
        batch.add({.text = m_text, .input = m_id, .line = m_delivered, .received = received});
}

} // namespace tidemark
