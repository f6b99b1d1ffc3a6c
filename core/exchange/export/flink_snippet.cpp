#include "exchange/export/snippet.h"
#include "exchange/export/writers.h"

namespace tidemark::exporting {
namespace {

class FlinkSnippetWriter {
public:
    explicit FlinkSnippetWriter(Snippet& snippet)
        : m_snippet(snippet), m_policy(snippet.policy), m_watermark(m_policy.watermark), m_lines(snippet.lines) {}

    std::string write() {
        m_snippet.set("NAME", javaString(m_snippet.input.name));
        m_snippet.set("PARALLELISM",
                      m_snippet.parallelism > 0 ? fmt::format(".setParallelism({})", m_snippet.parallelism) : "");
        writeStrategy();
        const std::string window =
            std::visit([this](const auto& windows) { return this->callFor(windows); }, m_policy.window.geometry());
        m_snippet.set("WINDOW", window);
        m_snippet.set("LATENESS", javaDuration(m_policy.allowedLateness));
        m_lines.enable("lateness", m_snippet.isInEventTime() && m_policy.window.isTimed());
        return m_snippet.finish("flink_snippet", "//");
    }

private:
    /// Only the timestamp assigner sees a record's Kafka timestamp. So it judges the record, and marks one that is to
    /// go with the lowest timestamp, which moves no watermark.
    void writeStrategy() {
        const std::string time = m_snippet.javaTime();
        const std::string filter = m_snippet.javaFilter();
        const bool runsFirst = m_snippet.isInEventTime() && filterRunsFirst(m_snippet.scenario);
        const bool judges = !filter.empty() && (runsFirst || m_snippet.filterReadsArrival());
        const bool guards = m_watermark.maxFutureSkew > kZeroDuration;
        const bool hearsMarked = judges && !runsFirst;
        const bool idles = m_watermark.idleTimeout > kZeroDuration;
        m_snippet.set("TIME", time);
        m_snippet.set("FILTER", filter);
        m_snippet.set("STAMP", judges ? filter + " ? time : Long.MIN_VALUE" : "time");
        m_snippet.set(
            "PLAIN",
            m_snippet.isInEventTime()
                ? fmt::format("forBoundedOutOfOrderness({}){}", javaDuration(m_watermark.maxOutOfOrderness),
                              idles ? fmt::format("\n    .withIdleness({})", javaDuration(m_watermark.idleTimeout))
                                    : "")
                : "noWatermarks()");
        m_lines.enable("short_assigner", !judges && !guards);
        m_lines.enable("marks", judges || m_lines.features.contains("millis_of"));
        m_lines.enable("late_filter", !filter.empty() && !judges);
        m_lines.enable("own_time", guards || hearsMarked);
        m_snippet.set("HEARD", guards ? fmt::format("time <= arrival + {}L ? time : Long.MIN_VALUE",
                                                    m_watermark.maxFutureSkew / kMillisecond)
                                      : "time");
        m_snippet.set("ON_EVENT", fmt::format("{}generator.onEvent(e, {}, output);",
                                              hearsMarked ? "" : "if (time != Long.MIN_VALUE) ",
                                              guards || hearsMarked ? "heard[0]" : "time"));
        writeTicks();
        // A marked record would otherwise keep its partition from going idle.
        m_lines.enable("own_generator",
                       guards || hearsMarked || (judges && idles) || m_lines.features.contains("each_event"));
        if (idles && traitsOf(m_policy.engine.type).hasClockOptions && m_watermark.idleMode == IdleMode::Advance)
            m_snippet.notes.add("watermark.idle_mode",
                                "advance becomes exclude: Flink's watermark never follows the clock");
    }

    void writeTicks() {
        if (!m_snippet.notes.isGiven("watermark.interval"))
            return;
        m_lines.enable(m_watermark.interval == kZeroDuration ? "each_event" : "interval");
        m_snippet.set("INTERVAL", std::to_string(m_watermark.interval / kMillisecond));
    }

    std::string_view domain() const { return m_snippet.isInEventTime() ? "Event" : "Processing"; }

    std::string callFor(const TumblingWindows& windows) { return callFor(SlidingWindows{windows.size, windows.size}); }

    std::string callFor(const SlidingWindows& windows) {
        const WindowSettings& window = m_policy.window;
        const Duration offset(floorMod(window.offset.count(), windows.slide.count()));
        if (!window.timezone.empty() && m_snippet.isInEventTime()) {
            m_snippet.set("GRID", fmt::format("{}L, {}L, {}L", windows.size / kMillisecond,
                                              windows.slide / kMillisecond, offset / kMillisecond));
            m_snippet.set("WINDOW_ZONE", javaString(window.timezone));
            m_lines.enable("local_days");
            return "window(new LocalDays())";
        }
        if (!window.timezone.empty())
            m_snippet.notes.add("window.timezone", "is left out: in processing time, Flink's days are those of UTC");
        const bool slides = windows.slide != windows.size;
        return fmt::format("window({}{}TimeWindows.of({}{}{}))", slides ? "Sliding" : "Tumbling", domain(),
                           javaDuration(windows.size), slides ? ", " + javaDuration(windows.slide) : "",
                           offset == kZeroDuration ? "" : ", " + javaDuration(offset));
    }

    std::string callFor(const CumulatingWindows& windows) {
        m_snippet.notes.add("window.step", "is left out: only Flink SQL has cumulating windows");
        return callFor(TumblingWindows{windows.size});
    }

    std::string callFor(const SessionWindows& windows) const {
        return fmt::format("window({}TimeSessionWindows.withGap({}))", domain(), javaDuration(windows.gap));
    }

    static std::string callFor(const CountingWindows& windows) {
        return windows.slide == windows.count ? fmt::format("countWindow({}L)", windows.count)
                                              : fmt::format("countWindow({}L, {}L)", windows.count, windows.slide);
    }

    static std::string callFor(const GlobalWindows& /*windows*/) { return "window(GlobalWindows.create())"; }

    Snippet& m_snippet;
    const Policy& m_policy;
    const WatermarkSettings& m_watermark;
    JavaTemplate& m_lines;
};

} // namespace

std::string writeFlinkSnippet(Snippet& snippet) {
    return FlinkSnippetWriter(snippet).write();
}

} // namespace tidemark::exporting
