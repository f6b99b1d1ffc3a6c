#include "bench/bench.h"
#include "bench/load.h"
#include "runtime/driven_session.h"
#include "runtime/printed_run.h"
#include "timeline/painters.h"

#include <QApplication>
#include <QPainter>
#include <malloc.h>

namespace tidemark::bench {
namespace {

/// Builds a frame, and paints its timeline at the size that it has in a window of 1440×900.
double frameMillis(Session& session) {
    static QImage image(880, 490, QImage::Format_RGB32);
    const Stopwatch watch;
    const Frame frame = session.frame();
    image.fill(Qt::white);
    QPainter painter(&image);
    paintTimeline(painter, Scene(*frame.picture, image.rect(), QApplication::font(), QApplication::palette()), {});
    return watch.millis();
}

/// As the worker does, it asks for a frame only now and then.
void readToEnd(DrivenSession& session) {
    session.transport().seekEnd();
    do {
        for (const Stopwatch watch; watch.millis() < 200;) {
            if (!session.work())
                std::this_thread::sleep_for(std::chrono::microseconds(200));
        }
    } while (!session.frame().isSettled);
}

/// From a millisecond to the whole run, at places all over it.
std::vector<double> frameTimes(DrivenSession& session) {
    const TimeSpan extent = session.settle().extent;
    std::mt19937 random(1);
    std::vector<double> times;
    for (int frame = 0; frame < 400; ++frame) {
        const double share = std::uniform_real_distribution()(random);
        const Duration width = toDuration(1000 * std::pow(toSeconds(extent.length()) * 1000, frame % 20 / 19.0));
        session.setView(
            {.left = extent.start + scaled(extent.length() - width, share), .width = width, .rows = {0, 10}});
        times.push_back(frameMillis(session));
    }
    session.setView({.rows = {0, 10}});
    return times;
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

void measureEdit(Seq events, const std::string& window, DrivenSession& session, const std::string& path) {
    int lateness = 0;
    const double millis = bestOf(3, [&] {
        session.change(scenarioOf(
            referenceScenario(path, window, {{"allowed_lateness", fmt::format("{}ms", 1000 + ++lateness)}}).dump()));
        while (session.work()) {
        }
        frameMillis(session);
    });
    if (events == 1'000'000)
        report(window + ": from an edit to the screen, 1M events", millis, "ms", 150);
    else
        reportAtLeast(window + ": replay after an edit, 10M events", static_cast<double>(events) / millis / 1000, "M/s",
                      10);
    session.settle();
}

/// The whole run with its log and checkpoints, as after an edit.
double replayMillis(const Scenario& scenario, const Journal& journal) {
    return bestOf(3, [&] { Run(scenario, journal).advance(journal); });
}

} // namespace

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

void history(const std::string& window) {
    double smallFrame = 0;
    for (const Seq events : {100'000, 1'000'000, 10'000'000}) {
        const std::string path = referenceFile(events);
        malloc_trim(0);
        const double before = residentMebibytes();
        DrivenSession session(scenarioOf(referenceScenario(path, window).dump()));
        session.setView({.rows = {0, 10}});
        readToEnd(session);
        const double bytes =
            (residentMebibytes() - before) * (1 << 20) - static_cast<double>(std::filesystem::file_size(path));
        if (events == 100'000) {
            smallFrame = percentileOf(frameTimes(session), 0.99);
            continue;
        }
        measureEdit(events, window, session, path);
        if (events == 10'000'000) {
            report(window + ": memory per event, beyond its text", bytes / static_cast<double>(events), "bytes", 100);
            measureScrubbing(session, window);
            const double frame = percentileOf(frameTimes(session), 0.99);
            report(window + ": a frame at any zoom, 10M events, p99", frame, "ms", 33);
            report(window + ": the same, against 100k events", frame / smallFrame, "times", 2);
        }
        if (window == "tumbling")
            measureTables(session, events);
    }
}

} // namespace tidemark::bench
