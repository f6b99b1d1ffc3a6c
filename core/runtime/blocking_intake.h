#pragma once

#include "runtime/intake.h"
#include "runtime/wakeup.h"

#include <functional>
#include <string>

namespace tidemark {

struct ReadHooks {
    /// Called after each addition to the journal. Returning false stops reading.
    std::function<bool()> onProgress = [] { return true; };
    std::function<void(const std::string&)> onWarning = [](const std::string&) {};
    std::function<void(const std::string&)> onError = [](const std::string&) {};
    /// Asked many times a second. Once it says yes, the inputs end as if they had run out.
    std::function<bool()> shouldEnd = [] { return false; };
};

/// An intake for a caller that has nothing else to do meanwhile.
class BlockingIntake : private Wakeup, public Intake {
public:
    explicit BlockingIntake(const Scenario& scenario) : Intake(scenario, [this] { ring(); }) {}

    void readToEnd(const ReadHooks& hooks = {});
};

} // namespace tidemark
