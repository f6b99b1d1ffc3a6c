#include "shell/policy_export.h"

#include "exchange/export/export.h"
#include "formats/atomic_file.h"
#include "forms/form_text.h"
#include "shell/actions.h"
#include "shell/prompts.h"
#include "state/scenario_document.h"

#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFileInfo>
#include <QLabel>
#include <QPlainTextEdit>

namespace tidemark {
namespace {

void showExportWarnings(QWidget& window, const QString& path, const QStringList& warnings) {
    // Those of the last export are out of date.
    delete window.findChild<QDialog*>("exportDifferences");
    if (warnings.isEmpty())
        return;
    auto* dialog = new QDialog(&window);
    dialog->setObjectName("exportDifferences");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(QObject::tr("Exported with warnings"));
    auto* list = new QPlainTextEdit("• " + warnings.join("\n• "));
    list->setObjectName("exportWarnings");
    list->setReadOnly(true);
    list->setTabChangesFocus(true);
    auto* heading = new QLabel(QObject::tr("How %1 differs from this scenario:").arg(QFileInfo(path).fileName()));
    heading->setTextFormat(Qt::PlainText);
    list->setAccessibleName(heading->text());
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::close);
    auto* layout = new QVBoxLayout(dialog);
    for (QWidget* part : std::initializer_list<QWidget*>{heading, list, buttons})
        layout->addWidget(part);
    dialog->resize(720, 280);
    dialog->show();
}

} // namespace

void addPolicyExports(QMenu& menu, QWidget& window, const ScenarioDocument& document,
                      const std::function<void(const Expected<void>&, const QString& path)>& report) {
    menu.addSeparator();
    for (const ExportTargetInfo& each : kExportTargets) {
        const QString engine = formText(each.title);
        const auto askAndWrite = [&window, &document, report, each, engine] {
            const Expected<ExportedPolicy> exported = exportPolicy(document.json(), document.folder(), {each.target});
            if (!exported)
                return report(failure("Mend the scenario before exporting it: {}", exported.error().message), {});
            const QString proposal = formText(each.fileName);
            const QString path =
                chooseFileToWrite(window, QObject::tr("Export the policy for %1").arg(engine), proposal,
                                  {QString("%1 (*.%2)").arg(engine, QFileInfo(proposal).suffix())});
            if (path.isEmpty())
                return;
            const Expected<void> written = replaceFile(path.toStdString(), exported->text);
            report(written, path);
            if (written)
                showExportWarnings(window, path, toStringList(exported->warnings));
        };
        addCommand(menu, {"export-" + formText(each.name), QObject::tr("Policy for %1…").arg(engine)}, askAndWrite);
    }
}

} // namespace tidemark
