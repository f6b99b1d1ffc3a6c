#include "cli/cli_process.h"

#include "support/source_path.h"

namespace tidemark {

CliProcess::CliProcess(const std::vector<std::string>& arguments, const std::string& folder) {
    QStringList list;
    for (const std::string& argument : arguments)
        list << QString::fromStdString(argument);
    setWorkingDirectory(QString::fromStdString(folder));
    start(QString::fromStdString(programPath("tidemark-cli")), list);
    waitForStarted();
}

std::string CliProcess::firstMessage() {
    setReadChannel(StandardError);
    while (!canReadLine() && waitForReadyRead()) {
    }
    std::string line = readLine().toStdString();
    setReadChannel(StandardOutput);
    return line;
}

CliOutcome CliProcess::finish() {
    closeWriteChannel();
    waitForFinished(120'000);
    return {state() == NotRunning && exitStatus() == NormalExit ? exitCode() : -1,
            readAllStandardOutput().toStdString(), readAllStandardError().toStdString()};
}

} // namespace tidemark
