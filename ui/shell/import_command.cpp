#include "shell/import_command.h"

#include "exchange/import.h"
#include "formats/scenario/scenario_parser.h"
#include "forms/form_text.h"
#include "runtime/session.h"
#include "shell/actions.h"
#include "shell/prompts.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QLabel>
#include <QPlainTextEdit>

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
    if (!m_files.mayDiscard() || !mayUseNetwork(m_window, parseScenario(imported->json, folder).value().scenario))
        return false;
    m_workspace.document.replace(imported->json, folder);
    m_workspace.link.post([](Session& session) { session.setPlaying(true); });
    emit m_files.opened(file.fileName());
    if (!imported->warnings.empty())
        showWarnings(file.fileName(), toStringList(imported->warnings));
    return true;
}

void ImportCommand::showWarnings(const QString& fileName, const QStringList& warnings) {
    // Not modal, so that it can stay open while the settings are mended.
    m_warnings = new QDialog(&m_window);
    m_warnings->setAttribute(Qt::WA_DeleteOnClose);
    m_warnings->setWindowTitle(tr("Imported with warnings"));
    auto* heading = new QLabel(tr("How this scenario differs from %1:").arg(fileName));
    heading->setTextFormat(Qt::PlainText);
    auto* list = new QPlainTextEdit("• " + warnings.join("\n• "));
    list->setObjectName("importWarnings");
    list->setReadOnly(true);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    connect(buttons, &QDialogButtonBox::rejected, m_warnings, &QDialog::close);
    auto* layout = new QVBoxLayout(m_warnings);
    layout->addWidget(heading);
    layout->addWidget(list);
    layout->addWidget(buttons);
    m_warnings->resize(720, 280);
    m_warnings->show();
}

} // namespace tidemark
