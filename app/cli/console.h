#pragma once

#include <string>
#include <vector>

namespace tidemark {

enum ExitStatus : int { kDone = 0, kCouldNotRun = 1, kBadUsage = 2, kFoundTrouble = 3 };

/// These go to standard error; standard output is for data.
void printProgress(std::string_view message);
void printWarning(std::string_view message);
void printError(std::string_view message);
/// For a message that shows a place in a script on its further lines.
void printErrorLines(std::string_view message);

/// Asks on the terminal, without echo. Empty if there is none.
std::string askForPassword(std::string_view prompt);

/// From now on, SIGINT and SIGTERM only make `wasInterrupted` true. A second one ends the program.
void catchInterrupts();
bool wasInterrupted();
/// From now on, they end the program again.
void stopCatchingInterrupts();

/// Flushes standard output. False, with an error printed, if it could not be written.
bool flushOutput();

/// Prints the text, and then its warnings, so that a long text does not hide them. Returns the exit status.
int printWithWarnings(std::string_view text, const std::vector<std::string>& warnings);

} // namespace tidemark
