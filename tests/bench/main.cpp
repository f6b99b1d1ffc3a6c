#include "bench/bench.h"

#include <QApplication>
#include <QSettings>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>

namespace tidemark::bench {

double bestOf(int runs, const std::function<void()>& work) {
    std::vector<double> times;
    for (int run = 0; run < runs; ++run) {
        const Stopwatch watch;
        work();
        times.push_back(watch.millis());
    }
    return std::ranges::min(times);
}

double percentileOf(std::vector<double> values, double share) {
    std::ranges::sort(values);
    return values.at(static_cast<std::size_t>(std::lround(share * static_cast<double>(values.size() - 1))));
}

double residentMebibytes() {
    double pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * getpagesize() / (1 << 20);
}

double cpuMillis() {
    return 1000.0 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

void report(const std::string& name, double value, const std::string& unit, std::optional<double> atMost) {
    const std::string verdict =
        atMost ? fmt::format("{} (at most {})", value <= *atMost ? "ok" : "MISSED", *atMost) : "";
    fmt::print("{:<62} {:>12.2f} {:<10} {}\n", name, value, unit, verdict);
    std::fflush(stdout);
}

void reportAtLeast(const std::string& name, double value, const std::string& unit, double atLeast) {
    report(name, value, fmt::format("{:<10} {} (at least {})", unit, value >= atLeast ? "ok" : "MISSED", atLeast));
}

const TemporaryFolder& workFolder() {
    static const TemporaryFolder folder;
    return folder;
}

} // namespace tidemark::bench

int main(int argc, char** argv) {
    using namespace tidemark::bench;
    const QApplication application(argc, argv);
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, QString::fromStdString(workFolder().path()));
    const std::vector<std::pair<std::string, void (*)()>> parts{{"cli", commandLine},
                                                                {"jobs", jobs},
                                                                {"flink", wholeJobs},
                                                                {"debugger", jobDebugger},
                                                                {"formats", formats},
                                                                {"backlog", backlog},
                                                                {"shapes", shapes},
                                                                {"denser", denserStreams},
                                                                {"longer", longerStreams},
                                                                {"audits", audits},
                                                                {"studies", studies},
                                                                {"investigation", investigation},
                                                                {"commands", commands},
                                                                {"edits", edits},
                                                                {"keys", framesByKeys},
                                                                {"memory", keyMemory},
                                                                {"live", live},
                                                                {"idle", idle},
                                                                {"start", start},
                                                                {"tumbling", [] { history("tumbling"); }},
                                                                {"session", [] { history("session"); }},
                                                                {"sliding", [] { history("sliding"); }},
                                                                {"engines", engines},
                                                                {"soak", soak}};
    const std::vector<std::string> asked(argv + 1, argv + argc);
    if (asked.size() == 2 && asked[0] == "--first-picture") {
        showFirstPicture(asked[1]);
        return 0;
    }
    int ran = 0;
    for (const auto& [name, run] : parts) {
        if (asked.empty() ? name != "soak" : std::ranges::find(asked, name) != asked.end()) {
            fmt::print("\n{}\n", name);
            run();
            ++ran;
        }
    }
    for (std::size_t index = 0; ran == 0 && index < parts.size(); ++index)
        fmt::print(stderr, "{}{}", index == 0 ? "The parts are:\n" : "", parts[index].first + "\n");
    return ran == 0 ? 2 : 0;
}
