#include "runtime/blocking_intake.h"

namespace tidemark {

void BlockingIntake::readToEnd(const ReadHooks& hooks) {
    std::size_t reported = 0;
    std::size_t reportedErrors = 0;
    while (!isComplete()) {
        if (hooks.shouldEnd())
            endInputs();
        if (!takeUpdate()) {
            wait(100 * kMillisecond);
            continue;
        }
        for (; reported < warnings().size(); ++reported)
            hooks.onWarning(warnings()[reported]);
        for (; reportedErrors < errors().size(); ++reportedErrors)
            hooks.onError(errors()[reportedErrors].message);
        if (!hooks.onProgress())
            return;
    }
}

} // namespace tidemark
