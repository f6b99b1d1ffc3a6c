#include "exchange/export/flink_job_inputs.h"
#include "exchange/export/flink_settings.h"
#include "exchange/export/java_condition.h"
#include "exchange/export/writers.h"

namespace tidemark::exporting {
namespace {

std::string javaMillis(Duration span) {
    return fmt::format("{}L", span / kMillisecond);
}

std::string javaAggregate(const Aggregate& aggregate) {
    std::string kind(aggregate.kind == AggregateKind::Percentile ? "percentile" : aggregate.traits().function);
    std::ranges::transform(kind, kind.begin(), [](char c) { return static_cast<char>(std::toupper(c)); });
    return fmt::format("\n        new Aggregate({}, Kind.{}, {}, {})", javaString(aggregate.name), kind,
                       javaString(aggregate.field), aggregate.quantile);
}

class JobWriter {
public:
    JobWriter(const Scenario& scenario, Notes& notes)
        : m_scenario(scenario), m_policy(inWholeMilliseconds(scenario.policy, notes)), m_notes(notes) {}

    std::string write(int parallelism) {
        fillJobInputs(m_scenario, m_job, m_notes);
        m_hasKafka = m_job.features.contains("kafka");
        m_usesWatermarks = m_policy.time == TimeDomain::Event || !m_hasKafka;
        set("PARALLELISM", parallelism);
        writeTime();
        writeWindow();
        writeTrigger();
        writeResults();
        noteSubtasks(m_scenario, parallelism, m_notes);
        set("NOTES", javaComments(m_notes.comments("//")));
        return m_job.expand("job");
    }

private:
    template <typename Value>
    void set(const std::string& name, const Value& value) {
        m_job.values[name] = fmt::format("{}", value);
    }

    void writeTime() {
        const WatermarkSettings& watermark = m_policy.watermark;
        set("EVENT_TIME", m_policy.time == TimeDomain::Event);
        set("USES_WATERMARKS", m_usesWatermarks);
        set("MAX_OUT_OF_ORDERNESS", javaMillis(watermark.maxOutOfOrderness));
        set("ALLOWED_LATENESS", javaMillis(m_policy.allowedLateness));
        set("WATERMARK_INTERVAL", javaMillis(watermark.interval));
        set("IDLE_TIMEOUT", javaMillis(watermark.idleTimeout));
        set("IDLE_FOLLOWS_CLOCK",
            traitsOf(m_policy.engine.type).hasClockOptions && watermark.idleMode == IdleMode::Advance);
        set("MAX_FUTURE_SKEW", javaMillis(watermark.maxFutureSkew));
        set("WATERMARK_FIELD", watermark.explicitField.empty() ? "null" : javaString(watermark.explicitField));
        set("FLUSHES_AT_END", m_policy.onEnd == OnEnd::Flush);
        set("WAITS_AT_END", m_policy.onEnd == OnEnd::Wait);
        set("SKIP_FILTERED", filterRunsFirst(m_scenario));
        m_notes.carry("watermark.skip_filtered");
        m_notes.carry("time allowed_lateness on_end watermark.max_out_of_orderness watermark.interval watermark.field "
                      "watermark.idle_timeout watermark.idle_mode watermark.max_future_skew watermark.strategy");
        if (m_policy.engine.type == EngineType::Flink)
            m_notes.carry("engine.type");
        if (m_policy.time == TimeDomain::Processing && m_job.features.contains("replay"))
            m_notes.add("time", m_hasKafka ? "processing is the wall clock, also for the stored inputs"
                                           : "processing is replayed: the arrival times are Flink's event times, "
                                             "because by the wall clock a file is over at once");
    }

    void writeWindow() {
        const WindowSettings& window = m_policy.window;
        m_notes.carry("window.type window.size window.slide window.gap window.count window.align window.offset "
                      "window.timezone");
        std::visit([this](const auto& windows) { writeWindow(windows); }, window.geometry());
        if (window.isTimed() && m_policy.time == TimeDomain::Event)
            m_calls.emplace_back("allowedLateness(Duration.ofMillis(ALLOWED_LATENESS))");
        set("WINDOW_CONSTANTS", joined(m_constants, "\n"));
    }

    void writeWindow(const TumblingWindows& windows) { writeAlignedWindow(windows.size, windows.size, "Tumbling"); }
    void writeWindow(const SlidingWindows& windows) { writeAlignedWindow(windows.size, windows.slide, "Sliding"); }
    void writeWindow(const GlobalWindows& /*windows*/) { m_calls.emplace_back("window(GlobalWindows.create())"); }

    void writeWindow(const CumulatingWindows& windows) {
        m_notes.add("window.step",
                    "does not carry over: only Flink SQL has cumulating windows, so the job has the longest of them");
        writeWindow(TumblingWindows{windows.size});
    }

    void writeWindow(const SessionWindows& windows) {
        addConstant("GAP", javaMillis(windows.gap));
        m_calls.push_back(fmt::format("window({}TimeSessionWindows.withGap(Duration.ofMillis(GAP)))", domain()));
    }

    void writeWindow(const CountingWindows& windows) {
        writeWindow(GlobalWindows{});
        m_job.enable("counting");
        addConstant("COUNT", fmt::format("{}L", windows.count));
        addConstant("COUNT_SLIDE", fmt::format("{}L", windows.slide));
        if (windows.slide != windows.count)
            m_calls.emplace_back("evictor(CountEvictor.of(COUNT))");
    }

    void writeAlignedWindow(Duration size, Duration slide, std::string_view assigner) {
        const WindowSettings& window = m_policy.window;
        const bool startsAtFirstEvent = window.align == Alignment::FirstEvent && !m_hasKafka;
        if (window.align == Alignment::FirstEvent && m_hasKafka)
            m_notes.add("window.align", "first_event becomes epoch: Flink's tasks share no first event");
        addConstant("SIZE", javaMillis(size));
        addConstant("SLIDE", javaMillis(slide));
        addConstant("OFFSET", javaMillis(Duration(floorMod(window.offset.count(), slide.count()))));
        m_job.enable("hops", slide > size && window.timezone.empty() && m_usesWatermarks);
        m_job.enable("first_event", startsAtFirstEvent);
        if (startsAtFirstEvent || !window.timezone.empty()) {
            m_job.enable("grid");
            set("WINDOW_ZONE", javaString(window.timezone.empty() ? "UTC" : window.timezone));
            m_calls.emplace_back("window(new Grid())");
        } else {
            const bool slides = assigner == "Sliding";
            m_calls.push_back(
                fmt::format("window({}{}TimeWindows.of(Duration.ofMillis(SIZE), {}Duration.ofMillis(OFFSET)))",
                            assigner, domain(), slides ? "Duration.ofMillis(SLIDE), " : ""));
        }
        if (slide < size && m_policy.time == TimeDomain::Event)
            m_notes.add("window.slide", "makes windows overlap, and Flink reports no partial events: only one that "
                                        "all its windows refuse is a dropped line");
    }

    void writeTrigger() {
        TriggerSettings& trigger = m_policy.trigger;
        const WindowSettings& window = m_policy.window;
        const bool discards = trigger.accumulation == Accumulation::Discarding;
        m_notes.carry("trigger.count trigger.when trigger.late trigger.accumulation");
        if (window.countSlide != window.count) {
            m_notes.drop("trigger.when", "a trigger cannot see which events a sliding count has let go");
            trigger.when.reset();
        }
        if (trigger.delay > kZeroDuration)
            m_notes.add("trigger.delay", "counts Flink's wall clock, not the arrival times of a replay");
        if (trigger.accumulation == Accumulation::Retracting)
            m_notes.add("trigger.accumulation", "retracting becomes accumulating: the job prints no retract lines");
        if (discards && window.isTimed() && trigger.firesEarly())
            m_notes.add("trigger.accumulation", "discarding differs: Flink skips an on-time firing with nothing new");
        set("EARLY_COUNT", fmt::format("{}L", trigger.count));
        set("EARLY_DELAY", javaMillis(trigger.delay));
        set("DISCARDING", discards);
        set("FIRES_EACH_LATE_EVENT", trigger.late == LateFiring::Each);
        if (!window.isTimed() || trigger.firesEarly() || discards || trigger.late == LateFiring::OnClose ||
            m_policy.onEnd != OnEnd::Flush) {
            m_job.enable("trigger");
            m_calls.emplace_back("trigger(new Firing<>())");
        }
        set("WINDOW", "." + joined(m_calls, "\n            ."));
    }

    void writeResults() {
        std::vector<std::string> keys;
        std::ranges::transform(m_scenario.groupBy, std::back_inserter(keys), javaString);
        set("GROUP_BY", joined(keys, ", "));
        std::vector<std::string> aggregates;
        std::ranges::transform(m_policy.aggregates, std::back_inserter(aggregates), javaAggregate);
        set("REPORTED", aggregates.size());
        writeCondition("filter", "FILTER", m_scenario.filter, Condition::Subject::Fields,
                       [](std::string_view name) { return fmt::format("Sql.field(fields, {})", javaString(name)); });
        writeCondition("when", "WHEN", m_policy.trigger.when, Condition::Subject::Aggregates,
                       [&](std::string_view name) {
                           aggregates.push_back(javaAggregate(parseAggregate(name).value()));
                           return fmt::format("Sql.aggregate(totals, {})", aggregates.size() - 1);
                       });
        set("AGGREGATES", joined(aggregates, ","));
        m_notes.carry("group_by filter aggregates");
        m_notes.drop("join.query", "the inputs share their windows, and no rows are joined");
        const auto goesByArrival = [](const Aggregate& each) { return each.traits().isPositional; };
        if (m_hasKafka && std::ranges::any_of(m_policy.aggregates, goesByArrival))
            m_notes.add("aggregates",
                        "have first or last, which hold only for a key that stays in one Kafka partition");
    }

    void writeCondition(std::string_view feature, const std::string& name, const std::optional<Condition>& condition,
                        Condition::Subject subject, const Speller& variable) {
        if (!condition)
            return;
        m_job.enable("conditions");
        m_job.enable(feature);
        set(name, javaCondition(*condition, subject, variable));
        set(name + "_TEXT", javaComments(onOneLine(condition->text())));
    }

    void addConstant(std::string_view name, std::string_view value) {
        m_constants.push_back(fmt::format("    static final long {} = {};", name, value));
    }

    std::string_view domain() const { return m_usesWatermarks ? "Event" : "Processing"; }

    const Scenario& m_scenario;
    Policy m_policy;
    Notes& m_notes;
    JavaTemplate m_job;
    std::vector<std::string> m_constants;
    /// The calls on the keyed stream.
    std::vector<std::string> m_calls;
    bool m_hasKafka = false;
    bool m_usesWatermarks = true;
};

} // namespace

std::string writeFlinkJob(const Scenario& scenario, int parallelism, Notes& notes) {
    return JobWriter(scenario, notes).write(parallelism);
}

} // namespace tidemark::exporting
