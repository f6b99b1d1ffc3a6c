#include "cli/console.h"

#include "formats/descriptor.h"
#include "formats/output/escaping.h"

#include <fcntl.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <iostream>
#include <system_error>

namespace tidemark {
namespace {

std::atomic<bool> interrupted = false;

} // namespace

void printProgress(std::string_view message) {
    std::cerr << printable(message) + '\n';
}

std::string askForPassword(std::string_view prompt) {
    // Without a terminal, getpass would read standard input, which may carry events.
    const bool hasTerminal = isatty(STDERR_FILENO) != 0 && Descriptor(open("/dev/tty", O_RDWR | O_CLOEXEC));
    const char* password = hasTerminal ? getpass(printable(prompt).c_str()) : nullptr;
    return password != nullptr ? password : "";
}

void printWarning(std::string_view message) {
    std::cerr << "warning: " << printable(message) << '\n';
}

void printError(std::string_view message) {
    std::cerr << "error: " << printable(message) << '\n';
}

void printErrorLines(std::string_view message) {
    std::size_t end = message.find("\n ");
    printError(message.substr(0, end));
    while (end != std::string_view::npos) {
        message.remove_prefix(end + 1);
        end = message.find('\n');
        printProgress(message.substr(0, end));
    }
}

void catchInterrupts() {
    struct sigaction action = {};
    action.sa_handler = [](int) { interrupted = true; };
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    // A limit on file size is then an error like a full disk.
    std::signal(SIGXFSZ, SIG_IGN);
}

void stopCatchingInterrupts() {
    std::signal(SIGINT, SIG_DFL);
    std::signal(SIGTERM, SIG_DFL);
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

int printWithWarnings(std::string_view text, const std::vector<std::string>& warnings) {
    std::cout << text;
    const bool isWritten = flushOutput();
    for (const std::string& warning : warnings)
        printWarning(warning);
    return isWritten ? kDone : kCouldNotRun;
}

} // namespace tidemark
