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
    report(window + ": scrubbing in 10M events, the slowest of 100", std::ranges::max(times), "ms", 50);
    readToEnd(session);
}

void measureTables(DrivenSession& session, Seq rows) {
    session.setView({.width = kMillisecond, .table = TableKind::Events, .rows = {rows / 2, 40}});
    report(fmt::format("a frame in the middle of a table of {} rows", rows), bestOf(5, [&] { session.frame(); }), "ms");
}

Scenario withLateness(const std::string& path, const std::string& window, int step) {
    return scenarioOf(referenceScenario(path, window, {{"allowed_lateness", fmt::format("{}ms", 1000 + step)}}).dump());
}

/// On the real worker thread: a slider moves every 20 ms for half a second, and then rests.
void measureDrag(const std::string& path, const std::string& window) {
    Wakeup wakeup;
    Worker worker([&] { wakeup.ring(); });
    std::int64_t posted = worker.post([&](Session& session) {
        session.open(withLateness(path, window, 0));
        session.setView({.showsAll = true, .rows = {0, 10}});
        session.transport().seekEnd();
    });
    const auto nextFrame = [&](Duration patience) {
        wakeup.wait(patience);
        return worker.takeFrame();
    };
    for (std::shared_ptr<const Frame> frame; !frame || !frame->isSettled;)
        frame = nextFrame(kSecond);
    constexpr int kSteps = 25;
    const Stopwatch drag;
    Stopwatch sinceEdit;
    Stopwatch sinceProgress;
    double longestSilence = 0;
    for (int step = 0;;) {
        if (step < kSteps && drag.millis() >= 20 * step) {
            posted = worker.post(
                [scenario = withLateness(path, window, ++step)](Session& session) { session.change(scenario); });
            sinceEdit = {};
        }
        const std::shared_ptr<const Frame> frame = nextFrame(2 * kMillisecond);
        if (frame && frame->isUnfinished)
            longestSilence = std::max(longestSilence, std::exchange(sinceProgress, {}).millis());
        if (frame && step == kSteps && frame->commandCount == posted && !frame->isStale)
            break;
    }
    report(window + ": dragging over 10M events, longest without progress", longestSilence, "ms", 100);
    report(window + ": the same, until it has settled", sinceEdit.millis(), "ms", 1500);
}

/// The whole run with its log and checkpoints, as after an edit.
double replayMillis(const Scenario& scenario, const Journal& journal) {
    return bestOf(3, [&] { Run(scenario, journal).advance(journal); });
}

} // namespace

double frameMillis(Session& session) {
    static QImage image(880, 490, QImage::Format_RGB32);
    const Stopwatch watch;
    const Frame frame = session.frame();
    image.fill(Qt::white);
    QPainter painter(&image);
    paintTimeline(painter, Scene(*frame.picture, image.rect(), QApplication::font(), QApplication::palette()), {});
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
        DrivenSession session(withLateness(path, window, 0));
        session.setView({.rows = {0, 10}});
        readToEnd(session);
        std::vector<double> times;
        for (int step = 1; step <= 5; ++step) {
            const Stopwatch watch;
            session.change(withLateness(path, window, step));
            while (session.work()) {
            }
            frameMillis(session);
            times.push_back(watch.millis());
            session.settle();
        }
        report(window + ": from an edit to the screen, 1M events", percentileOf(times, 0.5), "ms", 100);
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
    measureDrag(path, window);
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
