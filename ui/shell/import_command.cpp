#include "shell/import_command.h"

#include "exchange/import.h"
#include "formats/scenario/scenario_parser.h"
#include "forms/form_text.h"
#include "runtime/session.h"
#include "shell/actions.h"
#include "shell/prompts.h"

#include <QFileDialog>

namespace tidemark {

ImportCommand::ImportCommand(Workspace& workspace, FileCommands& files, QWidget& window, QMenu& menu)
    : QObject(&window), m_workspace(workspace), m_files(files), m_window(window) {
    const QString title = tr("Import ArkFlow YAML or a StreamSQL statement");
    addCommand(menu, {"import", tr("&Import…"), Qt::CTRL | Qt::Key_I, title}, [this, title] {
        const QString path = QFileDialog::getOpenFileName(
            &m_window, title, {}, tr("ArkFlow and StreamSQL (*.yaml *.yml *.sql);;All files (*)"));
        if (!path.isEmpty())
            importFile(path);
    });
    // They are about the scenario that goes.
    connect(&workspace.document, &ScenarioDocument::replaced, this, [this] { delete m_warnings; });
}

bool ImportCommand::importFile(const QString& path) {
    const QFileInfo file(path);
    const std::filesystem::path folder = file.filesystemAbsolutePath();
    const Expected<ImportedScenario> imported =
        readConfiguration(file.filesystemAbsoluteFilePath()).and_then([&](const std::string& bytes) {
            return importConfiguration(bytes, folder).map_error([&](const Error& error) {
                return Error{fmt::format("{}: {}", path.toStdString(), error.message)};
            });
        });
    if (!imported) {
        emit m_files.failed(formText(imported.error().message));
        return false;
    }
    if (!m_files.mayDiscard() || !mayReachOut(m_window, parseScenario(imported->json, folder).value().scenario))
        return false;
    m_workspace.document.replace(imported->json, folder);
    m_workspace.link.post([](Session& session) { session.transport().setPlaying(true); });
    emit m_files.opened(file.fileName());
    if (!imported->warnings.empty())
        m_warnings = showWarningList(m_window, "importWarnings", tr("Imported with warnings"),
                                     tr("How this scenario differs from %1:").arg(file.fileName()),
                                     toStringList(imported->warnings));
    return true;
}

} // namespace tidemark
