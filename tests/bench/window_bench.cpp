#include "bench/bench.h"
#include "bench/load.h"
#include "model/text.h"
#include "runtime/session.h"
#include "shell/main_window.h"
#include "support/loopback_client.h"

#include <QApplication>
#include <QProcess>
#include <QTimer>

#include <atomic>
#include <thread>

namespace tidemark::bench {
namespace {

void waitUntil(const std::function<bool()>& isDone) {
    QTimer ticker;
    ticker.start(500);
    while (!isDone())
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

void waitFor(double millis) {
    waitUntil([&, watch = Stopwatch()] { return watch.millis() >= millis; });
}

void reportIdle(const std::string& name) {
    const double before = cpuMillis();
    const Stopwatch watch;
    waitFor(20'000);
    report(name, 100 * (cpuMillis() - before) / watch.millis(), "% of a core", 1);
}

/// The real main window, listening on loopback, with windows of 100 ms in event time.
class LiveWindow : public MainWindow {
public:
    explicit LiveWindow(std::int64_t keys) : m_keys(keys) {
        const Edits edits{{"inputs[0]", R"({"type": "tcp", "listen": "0", "time_field": "ts", "time_unit": "ms"})"},
                          {"window.size", "100ms"},
                          {"watermark", "{}"},
                          {"allowed_lateness", "0s"}};
        workspace().document.replace(referenceScenario("", "tumbling", edits), {});
        resize(1440, 900);
        show();
        waitUntil([this] { return !frame().inputs.empty() && frame().inputs[0].hasBeenLive; });
    }

    const Frame& frame() { return workspace().link.frame(); }

    /// Sends events dated now, every millisecond, until the thread is stopped.
    std::jthread send(std::int64_t perMillisecond) {
        return std::jthread([this, perMillisecond, address = frame().inputs[0].detail](const std::stop_token& stop) {
            const LoopbackClient client(address);
            ReferenceLoad load(m_keys);
            std::string text;
            const Timestamp start = systemTime();
            for (std::int64_t millis = 0; !stop.stop_requested(); ++millis) {
                const Timestamp due = start + millis * kMillisecond;
                std::this_thread::sleep_until(due);
                text.clear();
                for (std::int64_t line = 0; line < perMillisecond; ++line)
                    load.appendLine(text, toMicros(due) / 1000, toMicros(due) / 1000);
                client.send(text);
                sent += perMillisecond;
            }
        });
    }

    std::atomic<std::int64_t> sent = 0;
    std::vector<double> latencies;
    std::int64_t framesPainted = 0;

protected:
    /// A window fires with the first record that is dated at its end, and that is sent at that very time.
    bool event(QEvent* event) override {
        const bool handled = MainWindow::event(event);
        const std::shared_ptr<const Picture>& picture = frame().picture;
        if (event->type() != QEvent::UpdateRequest || !picture || std::exchange(m_painted, picture) == picture)
            return handled;
        ++framesPainted;
        if (isFinite(picture->watermark)) {
            const std::int64_t lastEnd = floorDiv(toMicros(picture->watermark), 100'000);
            for (m_shownEnd = m_shownEnd == 0 ? lastEnd : m_shownEnd; m_shownEnd < lastEnd;)
                latencies.push_back(toSeconds(systemTime() - fromMillis(++m_shownEnd * 100)) * 1000);
        }
        return handled;
    }

private:
    std::int64_t m_keys;
    std::shared_ptr<const Picture> m_painted;
    std::int64_t m_shownEnd = 0;
};

void measureLoad(LiveWindow& window, const std::string& name, double longestDelay) {
    constexpr double kMillis = 15'000;
    double longestBlock = 0;
    QTimer pulse;
    QObject::connect(&pulse, &QTimer::timeout, [&, watch = Stopwatch()]() mutable {
        longestBlock = std::max(longestBlock, std::exchange(watch, {}).millis());
    });
    pulse.start(5);
    const Stopwatch watch;
    std::jthread sender = window.send(500);
    waitFor(kMillis);
    sender = {};
    pulse.stop();
    const double seconds = watch.millis() / 1000;
    reportAtLeast(name + ": events taken", static_cast<double>(window.sent) / seconds / 1000, "k/s", 499);
    reportAtLeast(name + ": frames painted", static_cast<double>(window.framesPainted) / seconds, "a second", 30);
    report(name + ": the longest that the GUI thread was busy", longestBlock, "ms", 50);
    report(name + ": from the record that fires a window to the screen, p99", percentileOf(window.latencies, 0.99),
           "ms", longestDelay);
    waitUntil([&] { return window.frame().picture->counts.records == window.sent || watch.millis() > 4 * kMillis; });
    report(name + ": events lost", static_cast<double>(window.sent - window.frame().picture->counts.of(Fate::OnTime)),
           "events", 0);
}

} // namespace

void live() {
    for (const std::int64_t keys : {1, 1000, 1'000'000}) {
        LiveWindow window(keys);
        measureLoad(window, countOf(keys, "key"), keys > 1000 ? 200 : 50);
    }
}

void idle() {
    LiveWindow window(1);
    {
        const std::jthread sender = window.send(1);
        waitFor(1000);
    }
    waitFor(20'000);
    reportIdle("a live input, silent for 20 s and more");
    window.files().openExample();
    window.workspace().link.post([](Session& session) { session.transport().setPlaying(false); });
    waitFor(1000);
    reportIdle("paused");
}

void soak() {
    LiveWindow window(1);
    const std::jthread sender = window.send(50);
    for (int minute = 1; minute <= 20; ++minute) {
        waitFor(60'000);
        const Frame& frame = window.frame();
        report(fmt::format("minute {}: {} events, {} retained", minute, frame.records,
                           frame.records - frame.forgottenRecords),
               residentMebibytes(), "MiB");
    }
}

void showFirstPicture(const std::string& scenario) {
    MainWindow window;
    window.files().openExample();
    window.show();
    const bool isOpen = scenario.empty() || window.files().open(QString::fromStdString(scenario));
    const SessionLink& link = window.workspace().link;
    waitUntil([&] { return !isOpen || (link.isUpToDate() && !link.frame().isStale && link.picture() != nullptr); });
    window.repaint();
    fmt::print("{}\n", isOpen ? "shown" : "failed");
    std::fflush(stdout);
}

void start() {
    const std::string large =
        workFolder().write("large.json", referenceScenario(referenceFile(11'000'000), "tumbling").dump());
    for (const auto& [name, scenario] : {std::pair("the example", std::string()), std::pair("a 1 GB file", large)}) {
        std::vector<double> times;
        for (int run = 0; run < 5; ++run) {
            QProcess child;
            const Stopwatch watch;
            child.start(QApplication::applicationFilePath(), {"--first-picture", QString::fromStdString(scenario)});
            if (!child.waitForReadyRead() || child.readLine() != "shown\n")
                throw std::runtime_error("no picture was shown");
            times.push_back(watch.millis());
            child.waitForFinished();
        }
        report(fmt::format("from starting the program to the first picture of {}", name), percentileOf(times, 0.5),
               "ms", 500);
    }
    std::filesystem::remove(referenceFile(11'000'000));
}

} // namespace tidemark::bench
