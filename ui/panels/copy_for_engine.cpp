#include "panels/copy_for_engine.h"

#include "formats/scenario/job_script.h"
#include "formats/scenario/setting_path.h"
#include "forms/form_text.h"
#include "plan/job_plan.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>
#include <QToolTip>
#include <nlohmann/json.hpp>

namespace tidemark {

CopyForEngine::CopyForEngine(const Workspace& workspace, std::function<Fix()> fix)
    : LinkButton(tr("Copy")), m_workspace(workspace), m_fix(std::move(fix)) {
    setAccessibleName(tr("Copy for my engine"));
    setToolTip(tr("Copy the lines that make this change in your own job"));
    connect(this, &QPushButton::clicked, this, [this] {
        if (m_workspace.document.hasJob())
            return copyScript();
        const std::string_view engine = traitsOf(m_workspace.document.scenario().policy.engine.type).name;
        if (const auto* own = std::ranges::find(kExportTargets, engine, &ExportTargetInfo::name);
            own != kExportTargets.end()) {
            copy(own->target);
            return;
        }
        auto* menu = new QMenu(this);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        for (const ExportTargetInfo& each : kExportTargets) {
            if (each.hasSnippet)
                menu->addAction(formText(each.title), this, [this, target = each.target] { copy(target); });
        }
        menu->popup(mapToGlobal(rect().bottomLeft()));
    });
}

void CopyForEngine::copyScript() {
    const auto job = JobScript{.text = m_fix().edits.front().second}.plan();
    const std::string script = job ? scriptWithoutSecrets(**job) : "";
    QApplication::clipboard()->setText(formText(script));
    QToolTip::showText(mapToGlobal(rect().bottomLeft()),
                       job && script == (*job)->script
                           ? tr("Copied the whole script with this change.")
                           : tr("Copied the whole script with this change. Its passwords are left out."));
}

void CopyForEngine::copy(ExportTarget target) {
    Json json = m_workspace.document.json();
    for (const auto& [path, value] : m_fix().edits)
        std::ignore = setSetting(json, path, value);
    const Expected<ExportedPolicy> lines =
        exportPolicy(json, m_workspace.document.folder(), {.target = target, .isSnippet = true});
    if (lines)
        QApplication::clipboard()->setText(formText(lines->text));
    const QString note = lines ? tr("Copied:") + "\n" + formText(lines->text) : formText(lines.error().message);
    QToolTip::showText(mapToGlobal(rect().bottomLeft()), "<pre>" + note.toHtmlEscaped() + "</pre>");
}

bool hasLinesFor(const Workspace& workspace, const Fix& fix) {
    return workspace.document.hasJob() ||
           changesSnippet(workspace.document.json(), workspace.document.folder(), fix.edits);
}

} // namespace tidemark
