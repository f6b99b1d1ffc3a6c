#include "runtime/blocking_intake.h"

namespace tidemark {

void BlockingIntake::readToEnd(const ReadHooks& hooks) {
    for (std::size_t reported = 0; !isComplete();) {
        if (hooks.shouldEnd())
            endInputs();
        if (!takeUpdate()) {
            wait(100 * kMillisecond);
            continue;
        }
        for (; reported < warnings().size(); ++reported)
            hooks.onWarning(warnings()[reported]);
        if (!hooks.onProgress())
            return;
    }
}

} // namespace tidemark
