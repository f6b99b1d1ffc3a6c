#include "docs/example_shell.h"

#include "docs/manual.h"
#include "support/source_path.h"

#include <QDir>
#include <QProcess>
#include <QStandardPaths>

namespace tidemark {

ExampleShell::ExampleShell() {
    namespace fs = std::filesystem;
    fs::copy(sourcePath("tests/docs/samples"), m_folder.path());
    QProcess::execute(QString::fromStdString(sourcePath("docs/rides.sh")), {path("rides")});
    const fs::path programs = m_folder.path("build/bin");
    fs::create_directories(programs);
    for (const char* filter : {"cat", "echo", "grep", "head", "tail"})
        fs::create_symlink(QStandardPaths::findExecutable(filter).toStdString(), programs / filter);
    fs::create_symlink(programPath("tidemark-cli"), programs / "tidemark-cli");
    m_folder.write("build/bin/tidemark", "#!/bin/sh\nexec \"$WINDOW_PROGRAM\" --screenshot window.png \"$@\"\n");
    fs::permissions(programs / "tidemark", fs::perms::owner_all);
}

ShellOutcome ExampleShell::run(const QString& command) const {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("PATH", path("build/bin"));
    environment.insert("QT_QPA_PLATFORM", "offscreen");
    environment.insert("XDG_CONFIG_HOME", path("config"));
    environment.insert("WINDOW_PROGRAM", QString::fromStdString(programPath("tidemark")));
    QProcess shell;
    shell.setProcessEnvironment(environment);
    shell.setWorkingDirectory(path());
    shell.setStandardInputFile(path("events.jsonl"));
    // `timeout` ends the whole pipeline of an example that would run for ever.
    shell.start("timeout", {"--signal=KILL", "120", QStandardPaths::findExecutable("bash"), "--norc", "-eo", "pipefail",
                            "-c", command});
    const bool hasExited = shell.waitForFinished(-1) && shell.exitStatus() == QProcess::NormalExit;
    return {hasExited ? shell.exitCode() : -1, shell.readAllStandardOutput(), shell.readAllStandardError()};
}

void ExampleShell::write(const QString& name, const QString& text) const {
    m_folder.write(name.toStdString(), text.toStdString());
}

bool ExampleShell::mayReachOut(const QString& command) const {
    QString text = command;
    for (const QString& name : QDir(path()).entryList(QDir::Files)) {
        if (command.contains(name))
            text += '\n' + readText(path(name));
    }
    return matches(text, R"(\b(tcp|udp|websocket|mqtt|kafka)\b)");
}

QString ExampleShell::path(const QString& name) const {
    return QString::fromStdString(m_folder.path(name.toStdString()));
}

} // namespace tidemark
