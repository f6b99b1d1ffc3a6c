#pragma once

#include <string_view>

namespace tidemark {

enum ExitStatus : int { kDone = 0, kCouldNotRun = 1, kBadUsage = 2 };

/// These go to standard error; standard output is for data.
void printWarning(std::string_view message);
void printError(std::string_view message);

/// From now on, SIGINT and SIGTERM only make `wasInterrupted` true. A second one ends the program.
void catchInterrupts();
bool wasInterrupted();

/// Flushes standard output. False, with an error printed, if it could not be written.
bool flushOutput();

} // namespace tidemark
