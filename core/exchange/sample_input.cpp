#include "exchange/sample_input.h"

#include "exchange/record_fitter.h"
#include "model/text.h"
#include "model/time_text.h"

namespace tidemark::importing {
namespace {

constexpr int kSampleKeys = 3;
constexpr std::size_t kMostSampleFields = 100;
constexpr std::int64_t kMostInlineRecords = 600;
/// Events in a window, or in a session between two pauses.
constexpr std::int64_t kEventsPerWindow = 15;
constexpr std::int64_t kSampleWindows = 6;
/// 2026-01-01T12:00:00Z, as for a generator.
constexpr Timestamp kSampleStart = fromMillis(1'767'268'800'000);

struct Pace {
    Duration step = 200 * kMillisecond;
    /// After each `kEventsPerWindow` events.
    Duration pause{};
    std::int64_t count = kSampleWindows * kEventsPerWindow;
};

Pace paceOf(const WindowSettings& window, int keys) {
    constexpr Duration kLongestStep = 10 * kDay;
    Pace pace;
    if (window.isAligned())
        pace.step = window.size / kEventsPerWindow;
    if (window.traits().merges) {
        pace.step = window.gap / 10;
        pace.pause = 2 * std::min(window.gap, 365 * kDay);
    }
    if (window.traits().eventsPerFiring > 0)
        pace.count = std::max(pace.count, 2 * keys * std::min<std::int64_t>(window.count, 100'000));
    pace.step = std::clamp(pace.step, Duration(1), kLongestStep);
    if (pace.step > kMillisecond)
        pace.step -= pace.step % kMillisecond;
    return pace;
}

Json timeInUnit(Timestamp time, const std::string& unit) {
    const std::int64_t micros = toMicros(time);
    if (unit == "ns")
        return micros * 1000;
    const std::int64_t size = unit == "s" ? kSecond.count() : unit == "ms" ? kMillisecond.count() : 1;
    return micros % size == 0 ? Json(micros / size) : Json(static_cast<double>(micros) / static_cast<double>(size));
}

class SampleMaker {
public:
    SampleMaker(const SampleStream& stream, Draft& draft)
        : m_stream(stream), m_draft(draft), m_scenario(draft.scenario()),
          m_fitter(m_scenario.filter ? m_scenario.filter->text() : ""),
          m_keys(m_scenario.groupBy.empty() ? 1 : kSampleKeys) {
        std::vector<Aggregate> aggregates = m_scenario.policy.aggregates;
        if (const std::optional<Condition>& when = m_scenario.policy.trigger.when) {
            for (const std::string& name : when->variables())
                aggregates.push_back(parseAggregate(name).value());
        }
        for (const Aggregate& aggregate : aggregates) {
            if (!aggregate.field.empty())
                m_measures.push_back(aggregate.field);
        }
    }

    void add() {
        if (suitsPlainGenerator())
            addPlainGenerator();
        else if (m_stream.timeField.empty())
            addTemplates();
        else
            addRecords();
        if (!m_passes)
            m_draft.warn(0, "no values were found that pass the filter, so it removes the made-up records");
    }

private:
    bool suitsPlainGenerator() const {
        const auto areAll = [](const std::vector<std::string>& fields, std::string_view name) {
            return std::ranges::count(fields, name) == std::ssize(fields);
        };
        const bool passes =
            !m_scenario.filter || (areAll(m_scenario.filter->variables(), "value") && m_fitter.fits({{"value", 5}}));
        const bool hasItsTime = m_stream.timeField.empty() || (m_stream.timeField == "ts" && m_stream.timeUnit == "ms");
        return passes && hasItsTime && areAll(m_scenario.groupBy, "key") && areAll(m_measures, "value");
    }

    void addPlainGenerator() {
        Json input = {{"name", m_stream.name}};
        input.update(pacedGenerator(m_scenario.policy.window, m_keys));
        if (!m_stream.timeField.empty())
            input.update({{"time_field", "ts"}, {"time_unit", "ms"}});
        m_draft.addInput(std::move(input), {0, "input"});
        m_draft.warn(0, "the statement has no input, so a generator of ts, key and value stands in");
    }

    void addTemplates() {
        for (int key = 0; key < m_keys; ++key) {
            Json input = {{"name", key == 0 ? m_stream.name : fmt::format("{}_{}", m_stream.name, key + 1)}};
            input.update(pacedGenerator(m_scenario.policy.window, 1));
            input["template"] = recordOfKey(key);
            m_draft.addInput(std::move(input), {0, "input"});
        }
        m_draft.warn(0, "the statement has no input, so {} stands in, and repeats a made-up record with its fields",
                     m_keys == 1 ? "a generator" : "one generator per key");
    }

    /// A template cannot have a time that moves.
    void addRecords() {
        const WindowSettings& window = m_scenario.policy.window;
        const Pace pace = paceOf(window, m_keys);
        const Timestamp start =
            kSampleStart -
            (window.isAligned() ? kSampleStart.time_since_epoch() % window.traits().grid.step : kZeroDuration);
        std::vector<Json> bases;
        for (int key = 0; key < m_keys; ++key)
            bases.push_back(recordOfKey(key));
        std::string arrivalField = "arrival";
        while (bases.front().contains(arrivalField))
            arrivalField += '_';
        // Out of order, but never by enough to be late.
        const Duration delay = std::min(m_scenario.policy.watermark.maxOutOfOrderness, 2 * pace.step);
        Json records = Json::array();
        for (std::int64_t i = 0; i < std::min(pace.count, kMostInlineRecords); ++i) {
            const Timestamp arrival = start + i * pace.step + i / kEventsPerWindow * pace.pause;
            Json record = varied(bases.begin()[i % m_keys], i);
            record[m_stream.timeField] = timeInUnit(arrival - (i % 4 == 3 ? delay : kZeroDuration), m_stream.timeUnit);
            record[arrivalField] = timeInUnit(arrival, m_stream.timeUnit);
            records.push_back(std::move(record));
        }
        m_draft.warn(0,
                     "the statement has no input, and a generator cannot make its fields in event time, so {} "
                     "made-up inline records stand in",
                     records.size());
        m_draft.addInput({{"name", m_stream.name},
                          {"type", "inline"},
                          {"time_field", m_stream.timeField},
                          {"time_unit", m_stream.timeUnit},
                          {"arrival_field", arrivalField},
                          {"records", records}},
                         {0, "input"});
    }

    /// A path such as `a.b` is a plain key, since a name is first tried as it stands.
    Json recordOfKey(int key) {
        Json record = Json::object();
        for (const std::string& field : m_scenario.groupBy)
            record[field] = fmt::format("{}-{}", field, key + 1);
        for (const std::string& field : m_measures)
            record[field] = 10 * (key + 1);
        for (const std::string& field : m_scenario.filter ? m_scenario.filter->variables() : std::vector<std::string>())
            record.emplace(field, 10 * (key + 1));
        if (record.size() > kMostSampleFields)
            refuse(0, "the statement reads more than {} fields", kMostSampleFields);
        if (!m_stream.timeField.empty())
            record[m_stream.timeField] = timeInUnit(kSampleStart, m_stream.timeUnit);
        m_fitter.fit(record, m_stream.timeField);
        m_passes = m_passes && m_fitter.fits(record);
        return record;
    }

    /// With other measurements, if the filter allows them.
    Json varied(const Json& base, std::int64_t index) const {
        constexpr std::array<std::int64_t, 7> kChanges{0, 3, -1, 4, 1, -2, 2};
        Json record = base;
        for (const std::string& field : m_measures) {
            const Json& value = base[field];
            const bool isKey = std::ranges::find(m_scenario.groupBy, field) != m_scenario.groupBy.end();
            const std::int64_t change = isKey ? 0 : kChanges.begin()[index % std::ssize(kChanges)];
            if (value.is_number_integer())
                record[field] = value.get<std::int64_t>() + change;
            else if (value.is_number())
                record[field] = value.get<double>() + static_cast<double>(change);
        }
        return m_fitter.fits(record) ? record : base;
    }

    const SampleStream& m_stream;
    Draft& m_draft;
    Scenario m_scenario;
    RecordFitter m_fitter;
    int m_keys;
    /// The fields that are aggregated.
    std::vector<std::string> m_measures;
    bool m_passes = true;
};

} // namespace

Json pacedGenerator(const WindowSettings& window, int keys) {
    const Pace pace = paceOf(window, keys);
    const double rate = static_cast<double>(kSecond.count()) / static_cast<double>(pace.step.count());
    Json input = {
        {"type", "generator"}, {"rate", parseNumber(fmt::format("{:.2g}", rate)).value()}, {"count", pace.count}};
    if (pace.pause > kZeroDuration)
        input.update({{"pause_every", formatDuration(kEventsPerWindow * pace.step)},
                      {"pause_length", formatDuration(pace.pause)}});
    return input;
}

void addSampleInput(const SampleStream& stream, Draft& draft) {
    SampleMaker(stream, draft).add();
}

} // namespace tidemark::importing
