#pragma once

#include "support/temporary_folder.h"

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace tidemark {
class Session;
} // namespace tidemark

namespace tidemark::bench {

class Stopwatch {
public:
    double millis() const { return std::chrono::duration<double, std::milli>(Clock::now() - m_start).count(); }

private:
    using Clock = std::chrono::steady_clock;

    Clock::time_point m_start = Clock::now();
};

/// The least of so many runs, in milliseconds.
double bestOf(int runs, const std::function<void()>& work);
double percentileOf(std::vector<double> values, double share);
double residentMebibytes();
double cpuMillis();

/// Prints a figure, and whether it is within its limit, if it has one.
void report(const std::string& name, double value, const std::string& unit,
            std::optional<double> atMost = std::nullopt);
void reportAtLeast(const std::string& name, double value, const std::string& unit, double atLeast);

/// Builds a frame, and paints its timeline at the size that it has in a window of 1440×900.
double frameMillis(Session& session);
/// As the worker does, it asks for a frame only now and then.
void readToEnd(Session& session);

/// Lasts until the program ends.
const TemporaryFolder& workFolder();

void commandLine();
void jobs();
void wholeJobs();
void jobDebugger();
void formats();
void backlog();
void shapes();
void denserStreams();
void longerStreams();
void audits();
void studies();
void investigation();
void history(const std::string& window);
void edits();
void framesByKeys();
void keyMemory();
void commands();
void engines();
void start();
void live();
void idle();
void soak();
/// The child process of `start`.
void showFirstPicture(const std::string& scenario);

} // namespace tidemark::bench
