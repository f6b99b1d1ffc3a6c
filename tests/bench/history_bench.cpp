#include "bench/bench.h"
#include "bench/load.h"
#include "model/text.h"
#include "runtime/driven_session.h"
#include "runtime/printed_run.h"
#include "runtime/worker.h"
#include "timeline/painters.h"

#include <QApplication>
#include <QPainter>
#include <malloc.h>

namespace tidemark::bench {
namespace {

/// From a millisecond to the whole run, at places all over it.
std::vector<double> frameTimes(DrivenSession& session, TimelineKind kind) {
    const TimeSpan extent = session.settle().extent;
    std::mt19937 random(1);
    std::vector<double> times;
    for (int frame = 0; frame < 400; ++frame) {
        const double share = std::uniform_real_distribution()(random);
        const Duration width = toDuration(1000 * std::pow(toSeconds(extent.length()) * 1000, frame % 20 / 19.0));
        session.setView({.left = extent.start + scaled(extent.length() - width, share),
                         .width = width,
                         .kind = kind,
                         .rows = {0, 10}});
        times.push_back(frameMillis(session));
    }
    session.setView({.rows = {0, 10}});
    return times;
}

void measureFrames(DrivenSession& session, const std::string& name) {
    for (const auto& [kind, label] : {std::pair(TimelineKind::EventByArrival, "Event by arrival"),
                                      {TimelineKind::Delay, "Delay"},
                                      {TimelineKind::Windows, "Windows"}})
        report(fmt::format("{}: a frame of {}, p99", name, label), percentileOf(frameTimes(session, kind), 0.99), "ms",
               16);
}

void measureScrubbing(DrivenSession& session, const std::string& window) {
    std::mt19937 random(1);
    std::vector<double> times;
    for (int jump = 0; jump < 100; ++jump) {
        session.transport().seekShare(std::uniform_real_distribution()(random));
        times.push_back(frameMillis(session));
    }
    report(window + ": scrubbing in 10M events, the slowest of 100", std::ranges::max(times), "ms", 30);
    readToEnd(session);
}

void measureTables(DrivenSession& session, Seq rows) {
    session.setView({.width = kMillisecond, .table = TableKind::Events, .rows = {rows / 2, 40}});
    report(fmt::format("a frame in the middle of a table of {} rows", rows), bestOf(5, [&] { session.frame(); }), "ms");
}

Scenario withLateness(const std::string& path, const std::string& window, int step) {
    return scenarioOf(referenceScenario(path, window, {{"allowed_lateness", fmt::format("{}ms", 1000 + step)}}).dump());
}

/// A session on the real worker thread, which has read its input and shows all of it.
class OpenSession {
public:
    explicit OpenSession(const Scenario& scenario) {
        m_posted = m_worker.post([scenario](Session& session) {
            session.open(scenario);
            session.setView({.showsAll = true, .rows = {0, 10}});
            session.transport().seekEnd();
        });
        waitFor([](const Frame& frame) { return frame.isSettled; });
    }

    void change(const Scenario& scenario) {
        m_posted = m_worker.post([scenario](Session& session) { session.change(scenario); });
    }
    std::shared_ptr<const Frame> nextFrame(Duration patience) {
        m_wakeup.wait(patience);
        return m_worker.takeFrame();
    }
    /// The first such frame that has seen the last change. It may be the one that was given before.
    const Frame& waitFor(bool (*isWanted)(const Frame&)) {
        while (!m_frame || m_frame->commandCount != m_posted || !isWanted(*m_frame))
            m_frame = nextFrame(kSecond);
        return *m_frame;
    }

private:
    Wakeup m_wakeup;
    Worker m_worker{[this] { m_wakeup.ring(); }};
    std::int64_t m_posted = 0;
    std::shared_ptr<const Frame> m_frame;
};

void paint(const Frame& frame) {
    static QImage image(880, 490, QImage::Format_RGB32);
    image.fill(Qt::white);
    QPainter painter(&image);
    paintTimeline(painter, Scene(*frame.picture, image.rect(), QApplication::font(), QApplication::palette()), {});
}

void measureEdits(OpenSession& session, const std::string& path, const std::string& window, const std::string& size,
                  double limit) {
    std::vector<double> views;
    std::vector<double> wholes;
    for (int step = 1; step <= 5; ++step) {
        const Scenario edited = withLateness(path, window, step);
        const Stopwatch watch;
        session.change(edited);
        paint(session.waitFor([](const Frame& frame) { return frame.isOutlined || !frame.isStale; }));
        views.push_back(watch.millis());
        session.waitFor([](const Frame& frame) { return !frame.isStale; });
        wholes.push_back(watch.millis());
        session.waitFor([](const Frame& frame) { return frame.isSettled; });
    }
    report(fmt::format("{}: from an edit to final counters and view, {}", window, size), percentileOf(views, 0.5), "ms",
           limit);
    report(window + ": the same, until the tables are final too", percentileOf(wholes, 0.5), "ms");
}

/// A slider moves every 20 ms for half a second.
void measureDrag(OpenSession& session, const std::string& path, const std::string& window) {
    constexpr int kSteps = 25;
    const Stopwatch drag;
    Stopwatch sinceProgress;
    double longestSilence = 0;
    for (int step = 0; step < kSteps;) {
        if (drag.millis() >= 20 * step)
            session.change(withLateness(path, window, 10 + ++step));
        if (const auto frame = session.nextFrame(2 * kMillisecond); frame && frame->isUnfinished)
            longestSilence = std::max(longestSilence, std::exchange(sinceProgress, {}).millis());
    }
    report(window + ": dragging over 10M events, longest without progress",
           std::max(longestSilence, sinceProgress.millis()), "ms", 100);
}

/// The whole run with its log and checkpoints, as after an edit.
double replayMillis(const Scenario& scenario, const Journal& journal) {
    return bestOf(3, [&] { Run(scenario, journal).advance(journal); });
}

} // namespace

double frameMillis(Session& session) {
    const Stopwatch watch;
    paint(session.frame());
    return watch.millis();
}

void readToEnd(Session& session) {
    session.transport().seekEnd();
    do {
        for (const Stopwatch watch; watch.millis() < 200;) {
            if (!session.work())
                std::this_thread::sleep_for(std::chrono::microseconds(200));
        }
    } while (!session.frame().isSettled);
}

void engines() {
    constexpr Seq kEvents = 5'000'000;
    const std::string path = referenceFile(kEvents);
    const auto scenario = [&](const std::string& window, const Edits& edits) {
        return scenarioOf(referenceScenario(path, window, edits).dump());
    };
    const Journal journal = readJournal(scenario("tumbling", {}));
    for (const std::string window : {"tumbling", "session", "sliding"}) {
        const double ours = replayMillis(scenario(window, {}), journal);
        reportAtLeast(window + ": replay of 5M events", kEvents / ours / 1000, "M/s", 10);
        for (const auto& [engine, mode] : {std::pair<std::string, std::string>("flink", ""),
                                           {"flink-sql", ""},
                                           {"spark", "append"},
                                           {"kafka-streams", "append"},
                                           {"spark", "update"},
                                           {"kafka-streams", "update"}}) {
            // Spark cannot update sessions, and the updates of sliding windows are thirty results an event.
            if (mode == "update" && (window == "sliding" || (window == "session" && engine == "spark")))
                continue;
            const Edits edits{{"engine.type", engine}, {"engine.output_mode", mode}, {"engine.repartition", "12"}};
            report(fmt::format("{}: {} {}, against ours", window, engine, mode),
                   replayMillis(scenario(window, edits), journal) / ours, "times", 1.5);
        }
    }
}

void edits() {
    const std::string path = referenceFile(1'000'000);
    for (const std::string window : {"tumbling", "session", "sliding"}) {
        OpenSession session(withLateness(path, window, 0));
        measureEdits(session, path, window, "1M", 50);
    }
}

void history(const std::string& window) {
    constexpr Seq kEvents = 10'000'000;
    const std::string path = referenceFile(kEvents);
    malloc_trim(0);
    const double before = residentMebibytes();
    auto session = std::make_unique<DrivenSession>(withLateness(path, window, 0));
    session->setView({.rows = {0, 10}});
    readToEnd(*session);
    malloc_trim(0);
    const double bytes =
        (residentMebibytes() - before) * (1 << 20) - static_cast<double>(std::filesystem::file_size(path));
    report(window + ": memory per event, beyond its text", bytes / kEvents, "bytes", 100);
    measureScrubbing(*session, window);
    measureFrames(*session, window);
    if (window == "tumbling")
        measureTables(*session, kEvents);
    session.reset();
    OpenSession open(withLateness(path, window, 0));
    measureEdits(open, path, window, "10M", window == "session" ? 1000 : 300);
    measureDrag(open, path, window);
}

void framesByKeys() {
    constexpr Seq kEvents = 10'000'000;
    for (const std::int64_t keys : {1, 1'000'000}) {
        const std::string path = referenceFile(kEvents, keys);
        DrivenSession session(withLateness(path, "tumbling", 0));
        readToEnd(session);
        measureFrames(session, countOf(keys, "key"));
        std::filesystem::remove(path);
    }
}

} // namespace tidemark::bench
