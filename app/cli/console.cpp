#include "cli/console.h"

#include "formats/output/escaping.h"

#include <atomic>
#include <cerrno>
#include <csignal>
#include <iostream>
#include <system_error>

namespace tidemark {
namespace {

std::atomic<bool> interrupted = false;

} // namespace

void printWarning(std::string_view message) {
    std::cerr << "warning: " << printable(message) << '\n';
}

void printError(std::string_view message) {
    std::cerr << "error: " << printable(message) << '\n';
}

void catchInterrupts() {
    struct sigaction action = {};
    action.sa_handler = [](int) { interrupted = true; };
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
}

bool wasInterrupted() {
    return interrupted;
}

bool flushOutput() {
    static bool hasFailed = false;
    if (!std::cout.flush() && !hasFailed) {
        hasFailed = true;
        printError("could not write to standard output: " + std::generic_category().message(errno));
    }
    return !hasFailed;
}

} // namespace tidemark
