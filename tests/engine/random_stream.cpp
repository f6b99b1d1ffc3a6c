#include "engine/random_stream.h"

#include "model/decode_plan.h"

#include <algorithm>

namespace tidemark {
namespace {

class StreamMaker {
public:
    StreamMaker(std::uint64_t seed, WindowType type) : m_dice(seed) {
        m_stream.seed = seed;
        m_stream.policy.window.type = type;
        m_stream.trackMembers = m_dice.oneIn(2);
        m_stream.resolution = m_unit = m_dice.oneIn(4) ? kMillisecond : Duration(1);
        m_clock = Timestamp(units(-30, 10));
    }

    RandomStream make() {
        Policy& policy = m_stream.policy;
        policy.time = m_dice.oneIn(5) ? TimeDomain::Processing : TimeDomain::Event;
        chooseWindow(policy.window);
        chooseWatermark(policy.watermark);
        // Without triggers the engine may share state between windows, so that needs as many cases.
        if (m_dice.oneIn(2))
            chooseEarlyTriggers(policy.trigger);
        policy.trigger.accumulation = static_cast<Accumulation>(std::max(0, m_dice.between(-1, 2)));
        policy.trigger.late = m_dice.oneIn(3) ? LateFiring::OnClose : LateFiring::Each;
        policy.allowedLateness = sometimes(2, 10);
        policy.onEnd = m_dice.oneIn(4) ? OnEnd::Hold : OnEnd::Flush;
        chooseAggregates(policy.aggregates);
        chooseInputs();
        writeJournal();
        return m_stream;
    }

private:
    Duration units(int low, int high) { return m_dice.between(low, high) * m_unit; }
    Duration sometimes(int chances, int high) { return m_dice.oneIn(chances) ? units(1, high) : kZeroDuration; }

    void chooseWindow(WindowSettings& window) {
        const bool cumulates = window.type == WindowType::Cumulating;
        const bool isAligned = cumulates || window.type == WindowType::Tumbling || window.type == WindowType::Sliding;
        if (isAligned && m_dice.oneIn(12)) {
            chooseLocalDays(window);
        } else if (isAligned) {
            window.size = units(1, 10);
            window.slide = window.type == WindowType::Sliding ? units(1, 6) : window.size;
            window.align = m_dice.oneIn(3) ? Alignment::FirstEvent : Alignment::Epoch;
            window.offset = window.align == Alignment::Epoch && m_dice.oneIn(2) ? units(-12, 12) : kZeroDuration;
        } else if (window.type == WindowType::Session) {
            window.gap = units(1, 6);
        } else if (window.type == WindowType::Counting) {
            window.count = m_dice.between(1, 6);
            window.countSlide = m_dice.oneIn(2) ? window.count : m_dice.between(1, 6);
        }
        if (cumulates) {
            window.step = window.size;
            window.size *= m_dice.between(1, 4);
        }
    }

    /// Around the days on which these zones change their clocks.
    void chooseLocalDays(WindowSettings& window) {
        using namespace std::chrono;
        const bool spring = m_dice.oneIn(2);
        window.timezone = spring ? "America/New_York" : "Europe/Berlin";
        window.size = m_dice.between(1, 3) * kDay;
        window.slide = window.type == WindowType::Sliding ? m_dice.between(1, 2) * kDay : window.size;
        m_stream.resolution = kHour;
        m_unit = 5 * kHour;
        m_clock = sys_days(spring ? 2026y / March / 5 : 2026y / October / 22) + m_dice.between(0, 48) * kHour;
    }

    void chooseWatermark(WatermarkSettings& watermark) {
        watermark.maxOutOfOrderness = sometimes(2, 6);
        watermark.interval = sometimes(3, 7);
        watermark.idleTimeout = sometimes(2, 9);
        watermark.idleMode = m_dice.oneIn(2) ? IdleMode::Advance : IdleMode::Exclude;
        watermark.maxFutureSkew = sometimes(3, 5);
        watermark.explicitField = m_dice.oneIn(5) ? "mark" : "";
    }

    void chooseEarlyTriggers(TriggerSettings& trigger) {
        trigger.count = m_dice.oneIn(2) ? m_dice.between(1, 4) : 0;
        trigger.delay = sometimes(2, 8);
        if (m_dice.oneIn(3)) {
            const std::string text = m_dice.pick<std::string>(
                {"count = 2", "sum(v) > 6 AND count >= 2", "max(u) >= 7", "median(v) < 0 OR count_distinct(w) = 3"});
            trigger.when = Condition::parse(text, Condition::Subject::Aggregates).value();
        }
    }

    void chooseAggregates(std::vector<Aggregate>& aggregates) {
        for (const char* name : {"count", "count(w)", "sum(v)", "avg(v)", "min(v)", "max(u)", "stddev(v)", "median(v)",
                                 "p90(u)", "first(w)", "last(w)", "count_distinct(w)"}) {
            if (m_dice.oneIn(5))
                aggregates.push_back(parseAggregate(name).value());
        }
    }

    void chooseInputs() {
        for (int left = std::max(1, m_dice.between(0, 3)); left > 0; --left) {
            m_running.push_back(static_cast<InputId>(m_stream.inputs.size()));
            InputSettings& input = m_stream.inputs.emplace_back(InputSettings{fmt::format("input{}", left)});
            if (m_dice.oneIn(3)) {
                input.fields.partitionField = "$partition";
                input.fields.partitions = m_dice.pick<std::vector<std::string>>({{}, {"a"}, {"a", "b"}});
            }
        }
        for (const PartitionName& partition : initialPartitions(m_stream.inputs))
            m_inputOfPartition.push_back(partition.input);
    }

    void writeJournal() {
        const ValueColumns columns(m_stream.policy);
        const int keys = m_dice.between(1, 3);
        const bool firesByHand = m_dice.oneIn(3);
        for (int left = m_dice.between(1, 30); left > 0; --left) {
            const InputId input = m_dice.pick(m_running);
            writeRecord(input, static_cast<KeyId>(m_dice.between(0, keys - 1)), columns);
            if (m_running.size() > 1 && m_dice.oneIn(12))
                endInput(input);
            else if (hasPartitionField(input) && m_dice.oneIn(20))
                writeMark({.at = m_clock,
                           .kind = MarkKind::PartitionAnnounced,
                           .input = input,
                           .partition = newPartition(input)});
            if (firesByHand && m_dice.oneIn(6))
                writeMark({.at = tick(), .kind = MarkKind::ManualTrigger});
            if (m_dice.oneIn(15))
                writeMark({.at = tick(), .kind = MarkKind::ClockRan});
        }
        while (!m_running.empty())
            endInput(m_dice.pick(m_running));
    }

    Timestamp tick() { return m_clock += m_dice.oneIn(12) ? units(4, 20) : units(0, 2); }

    void writeMark(const Mark& mark) { m_stream.steps.push_back({mark}); }

    void endInput(InputId input) {
        std::erase(m_running, input);
        writeMark({.kind = MarkKind::InputEnded, .input = input});
    }

    bool hasPartitionField(InputId input) const { return !m_stream.inputs[input].fields.partitionField.empty(); }

    PartitionId newPartition(InputId input) {
        m_inputOfPartition.push_back(input);
        return static_cast<PartitionId>(m_inputOfPartition.size() - 1);
    }

    PartitionId partitionOf(InputId input) {
        std::vector<PartitionId> known;
        for (PartitionId id = 0; id < m_inputOfPartition.size(); ++id) {
            if (m_inputOfPartition[id] == input)
                known.push_back(id);
        }
        const bool isNew = known.empty() || (hasPartitionField(input) && m_dice.oneIn(8));
        return isNew ? newPartition(input) : m_dice.pick(known);
    }

    void writeRecord(InputId input, KeyId key, const ValueColumns& columns) {
        const bool isExplicit = !columns.watermarkField.empty();
        Event event{.time = tick(), .arrival = m_clock, .key = key, .input = input};
        if (m_dice.oneIn(7))
            event.kind = m_dice.oneIn(2) ? EventKind::Filtered : EventKind::Rejected;
        else if (isExplicit && m_dice.oneIn(5))
            event.kind = EventKind::Control;
        if (event.kind != EventKind::Rejected)
            event.partition = partitionOf(input);
        const bool hasTime = event.kind == EventKind::Data || event.kind == EventKind::Filtered;
        if (hasTime && m_stream.policy.time == TimeDomain::Event)
            event.time += m_dice.oneIn(3) ? units(-18, 8) : units(-4, 1);

        std::vector<Cell> cells;
        for (const ValueColumn& column : columns.values) {
            if (m_dice.oneIn(5))
                cells.emplace_back();
            else if (!column.numbersOnly && m_dice.oneIn(2))
                cells.push_back(Cell::ofText(static_cast<TextId>(m_dice.between(0, 2))));
            else
                cells.push_back(Cell::ofNumber(m_dice.between(-4, 9)));
        }
        if (isExplicit) {
            const bool hasWatermark = event.kind == EventKind::Control || m_dice.oneIn(2);
            cells.push_back(Cell::ofTime(hasWatermark ? m_clock + units(-8, 2) : kMinusInfinity));
        }
        m_stream.steps.push_back({std::nullopt, event, cells});
    }

    Dice m_dice;
    RandomStream m_stream;
    Duration m_unit{};
    Timestamp m_clock;
    std::vector<InputId> m_running;
    std::vector<InputId> m_inputOfPartition;
};

template <typename Enum>
const char* nameAmong(Enum value, std::initializer_list<const char*> names) {
    return std::data(names)[static_cast<std::size_t>(value)];
}

std::string describePolicy(const Policy& policy) {
    const WindowSettings& window = policy.window;
    const WatermarkSettings& watermark = policy.watermark;
    const TriggerSettings& trigger = policy.trigger;
    std::string text = fmt::format(
        "{} time, lateness {}, {}\n"
        "{}: size {} slide {} offset {} align {} zone '{}' gap {} count {} by {}\n"
        "watermark: out of order {} interval {} idle {} {} skew {} field '{}'\n"
        "trigger: count {} delay {} when '{}' {} late {}\naggregates:",
        nameAmong(policy.time, {"processing", "event"}), policy.allowedLateness.count(),
        nameAmong(policy.onEnd, {"flush", "hold"}),
        nameAmong(window.type, {"tumbling", "sliding", "session", "counting", "global", "cumulating"}),
        window.size.count(), (window.type == WindowType::Cumulating ? window.step : window.slide).count(),
        window.offset.count(), nameAmong(window.align, {"epoch", "first_event"}), window.timezone, window.gap.count(),
        window.count, window.countSlide, watermark.maxOutOfOrderness.count(), watermark.interval.count(),
        watermark.idleTimeout.count(), nameAmong(watermark.idleMode, {"advance", "exclude"}),
        watermark.maxFutureSkew.count(), watermark.explicitField, trigger.count, trigger.delay.count(),
        trigger.when ? trigger.when->text() : "",
        nameAmong(trigger.accumulation, {"accumulating", "discarding", "retracting"}),
        nameAmong(trigger.late, {"each", "on_close"}));
    for (const Aggregate& aggregate : policy.aggregates)
        text += " " + aggregate.name;
    return text;
}

std::string describeStep(const StreamStep& step, bool isExplicit) {
    if (step.mark)
        return fmt::format("at {} {} input {} partition {}", describe(step.at()),
                           nameAmong(step.mark->kind, {"ended", "manual", "announced", "clock"}), step.mark->input,
                           step.mark->partition);
    const Event& event = step.event;
    return fmt::format("at {} {} time {} key {} input {} partition {} {} {}", describe(step.at()),
                       nameAmong(event.kind, {"data", "filtered", "control", "rejected"}), describe(event.time),
                       event.key, event.input, event.partition,
                       describe(std::vector(step.cells.begin(), step.cells.end() - (isExplicit ? 1 : 0))),
                       isExplicit ? describe(step.cells.back().time()) : "");
}

} // namespace

RandomStream randomStream(std::uint64_t seed, WindowType type) {
    return StreamMaker(seed, type).make();
}

std::string describe(const RandomStream& stream) {
    std::string text =
        fmt::format("seed {}, members {}, {} initial partitions, times in microseconds\n{}\n", stream.seed,
                    stream.trackMembers, initialPartitions(stream.inputs).size(), describePolicy(stream.policy));
    const bool isExplicit = !ValueColumns(stream.policy).watermarkField.empty();
    for (std::size_t i = 0; i < stream.steps.size(); ++i)
        text += fmt::format("step {}: {}\n", i, describeStep(stream.steps[i], isExplicit));
    return text;
}

std::string describe(Timestamp time) {
    if (isFinite(time))
        return std::to_string(toMicros(time));
    return time == kPlusInfinity ? "inf" : "-inf";
}

std::string describe(const std::vector<Cell>& cells) {
    std::string text = "(";
    for (const Cell cell : cells) {
        if (cell.isNumber())
            text += fmt::format(" {:.9g}", cell.number());
        else
            text += cell.isText() ? fmt::format(" text{}", cell.text()) : " null";
    }
    return text + " )";
}

} // namespace tidemark
