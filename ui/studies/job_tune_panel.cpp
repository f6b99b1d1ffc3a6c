#include "studies/job_tune_panel.h"

#include "analysis/job/job_view.h"
#include "forms/form_text.h"
#include "model/text.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QTableWidget>

namespace tidemark {

JobTunePanel::JobTunePanel(Workspace& workspace) : StudyPanel(workspace, tr("Tune")), m_trials(makeTable("waits")) {
    m_body->addWidget(m_trials, 1);
    connect(&workspace.link, &SessionLink::detailsChanged, this, [this] {
        const Picture* picture = m_workspace.link.picture();
        if (picture != nullptr && picture->job && std::exchange(m_stage, picture->job->stage) != picture->job->stage)
            studyAgain();
    });
}

BackgroundJob::Work JobTunePanel::workFor(const RunCopy& run) {
    if (!run.job || m_stage >= JobView(run).size())
        return nullptr;
    return [this, run, stage = m_stage](const Progress& progress) -> BackgroundJob::Outcome {
        return [this, name = JobView(run).mention(stage), trials = tryWaits(run, stage, progress)] {
            display(name, trials);
        };
    };
}

void JobTunePanel::forget() {
    m_trials->setRowCount(0);
}

void JobTunePanel::display(const std::string& stage, const std::vector<WaitTrial>& trials) {
    m_verdict->setText(
        (trials.empty() ? tr("No table before %1 has records out of order and a watermark whose wait could be changed.")
                        : tr("Each line is a run of the whole job with another wait for a table before %1."))
            .arg(formText(stage)));
    TextTable table{"", {"", "change", "rows written", "dropped", "unmatched", "waiting"}};
    const auto add = [&](const std::string& label, const Counts& counts, std::int64_t waiting) {
        table.rows.push_back({"", label, formatCount(counts.fired), formatCount(counts.of(Fate::Dropped)),
                              formatCount(counts.of(Fate::Unassigned)), formatCount(waiting)});
    };
    for (const WaitTrial& trial : trials) {
        if (table.rows.empty())
            add("The script as it is", trial.effect.before, trial.effect.waitingBefore);
        add(trial.fix.label, trial.effect.after, trial.effect.waitingAfter);
    }
    fill(*m_trials, table);
    for (int row = 1; const WaitTrial& trial : trials) {
        auto* apply = new QPushButton(tr("Apply"));
        apply->setObjectName(QString("applyWait%1").arg(row));
        apply->setAccessibleName(tr("Apply: %1").arg(formText(trial.fix.label)));
        connect(
            apply, &QPushButton::clicked, this, [this, fix = trial.fix] { m_workspace.apply(fix); },
            Qt::QueuedConnection);
        m_trials->setCellWidget(row++, 0, apply);
        m_trials->setColumnWidth(0, fontMetrics().horizontalAdvance(apply->text()) + 20);
    }
}

} // namespace tidemark
