#pragma once

#include "support/temporary_folder.h"

#include <QString>

namespace tidemark {

struct ShellOutcome {
    int status = -1;
    QString out;
    QString err;
};

/// Runs commands in a copy of `tests/docs/samples`, with `events.jsonl` as standard input. Its path holds only the two
/// programs and a few text filters, and the window saves a screenshot instead of staying open.
class ExampleShell {
public:
    ExampleShell();

    ShellOutcome run(const QString& command) const;
    void write(const QString& name, const QString& text) const;
    /// Whether the command, or a file that it names, speaks of a network input.
    bool mayReachOut(const QString& command) const;

private:
    QString path(const QString& name = {}) const;

    TemporaryFolder m_folder;
};

} // namespace tidemark
