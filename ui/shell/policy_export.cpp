#include "shell/policy_export.h"

#include "exchange/export/export.h"
#include "formats/atomic_file.h"
#include "forms/form_text.h"
#include "shell/actions.h"
#include "shell/prompts.h"
#include "state/scenario_document.h"

#include <QDialog>
#include <QFileInfo>

namespace tidemark {
namespace {

void showExportWarnings(QWidget& window, const QString& path, const QStringList& warnings) {
    // Those of the last export are out of date.
    delete window.findChild<QDialog*>("exportDifferences");
    if (warnings.isEmpty())
        return;
    showWarningList(window, "exportWarnings", QObject::tr("Exported with warnings"),
                    QObject::tr("How %1 differs from this scenario:").arg(QFileInfo(path).fileName()), warnings)
        ->setObjectName("exportDifferences");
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
