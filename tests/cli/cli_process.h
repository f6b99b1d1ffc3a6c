#pragma once

#include <QProcess>

#include <string>
#include <vector>

namespace tidemark {

struct CliOutcome {
    int status = -1;
    std::string out;
    std::string err;
};

/// The real `tidemark-cli`.
class CliProcess : public QProcess {
public:
    explicit CliProcess(const std::vector<std::string>& arguments, const std::string& folder = {});

    /// The first line of standard error, which says where a listener is.
    std::string firstMessage();

    /// Closes its standard input, and waits for it to end.
    CliOutcome finish();
};

inline CliOutcome runCli(const std::vector<std::string>& arguments, const std::string& folder = {}) {
    return CliProcess(arguments, folder).finish();
}

} // namespace tidemark
