#include "panels/findings_list.h"

#include "analysis/fix_trial.h"
#include "forms/form_text.h"
#include "panels/card.h"
#include "panels/copy_for_engine.h"
#include "state/theme.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QPushButton>

namespace tidemark {

class FindingsList::Entry : public QWidget {
public:
    Entry(Workspace& workspace, FindingsList& list)
        : m_workspace(workspace), m_title(makeParagraph()), m_text(makeParagraph()),
          m_show(new QPushButton(FindingsList::tr("Show me"))), m_tune(new QPushButton(FindingsList::tr("Tune…"))),
          m_fix(new QPushButton), m_effect(makeParagraph()) {
        QFont bold;
        bold.setBold(true);
        m_title->setFont(bold);
        m_fix->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        auto* buttons = new QHBoxLayout;
        buttons->addWidget(m_show);
        buttons->addWidget(m_tune);
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins(9, 7, 9, 8);
        layout->setSpacing(4);
        layout->addWidget(m_title);
        layout->addWidget(m_text);
        layout->addLayout(buttons);
        layout->addWidget(m_longLabel);
        layout->addWidget(m_fix);
        layout->addWidget(m_effect);
        layout->addWidget(m_copy = new CopyForEngine(workspace, [this] { return m_finding.fix.value(); }));
        connect(m_show, &QPushButton::clicked, this, [this, &workspace] { workspace.show(m_finding); });
        connect(m_fix, &QPushButton::clicked, this, [this, &workspace] { workspace.apply(m_finding.fix.value()); });
        connect(m_tune, &QPushButton::clicked, &list, &FindingsList::tuningWanted);
    }

    /// The remedy has no number.
    void display(const Finding& finding, std::size_t number) {
        m_finding = finding;
        m_title->setText(number == 0 ? formText(finding.title)
                                     : QString::number(number) + ". " + formText(finding.title));
        m_text->setVisible(!finding.text.empty());
        m_show->setVisible(finding.target != Selection() || finding.moment);
        m_text->setText(formText(finding.describe()));
        m_show->setObjectName(formText(finding.code + ".show"));
        m_fix->setObjectName(formText(finding.code + ".fix"));
        // A button cannot wrap, so a long label is written out above it.
        const QString label = finding.fix ? formText(finding.fix->label) : QString();
        const bool fits = fontMetrics().horizontalAdvance(label) < fontMetrics().averageCharWidth() * 27;
        m_fix->setText(fits ? QString(label).replace('&', "&&") : FindingsList::tr("Apply the fix"));
        m_longLabel->setText(label + ".");
        m_longLabel->setVisible(!fits);
        m_fix->setVisible(finding.fix.has_value());
        m_fix->setToolTip(finding.fix ? formToolTip(label) : QString());
        m_copy->setObjectName(formText(finding.code + ".copy"));
        // How Tidemark reads its input is nothing to set in a job.
        m_copy->setVisible(finding.fix && hasLinesFor(m_workspace, *finding.fix));
        m_effect->setObjectName(formText(finding.code + ".effect"));
        m_effect->setText(finding.effect ? formText(describeEffect(*finding.effect)) : QString());
        m_effect->setFont(finding.effect && finding.effect->hasCost() ? m_title->font() : font());
        m_effect->setVisible(finding.effect.has_value());
        m_tune->setVisible(finding.code == "dropped_events" || finding.code == "late_group");
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        const Theme theme(palette());
        QPainter painter(this);
        paintCard(painter, rect(), withAlpha(theme.late, 0.1), withAlpha(theme.late, 0.6));
    }

private:
    const Workspace& m_workspace;
    Finding m_finding;
    QLabel* m_title;
    QLabel* m_text;
    QPushButton* m_show;
    QPushButton* m_tune;
    QPushButton* m_fix;
    QLabel* m_effect;
    QPushButton* m_copy = nullptr;
    QLabel* m_longLabel = makeParagraph();
};

FindingsList::FindingsList(Workspace& workspace, QWidget* parent)
    : QWidget(parent), m_workspace(workspace), m_layout(new QVBoxLayout(this)), m_heading(makeHeading({})) {
    m_layout->setContentsMargins(0, 6, 0, 0);
    m_layout->addWidget(m_heading);
    m_layout->addWidget(m_remedy = new Entry(workspace, *this));
    hide();
    connect(&workspace.link, &SessionLink::detailsChanged, this, &FindingsList::refresh);
}

void FindingsList::refresh() {
    const Frame& frame = m_workspace.link.frame();
    const std::vector<Finding>& findings = frame.findings;
    const bool areOld = frame.hasOldFindings || frame.isStale;
    m_heading->setText(areOld ? tr("Findings, being updated…") : tr("Findings"));
    // A remedy that the first finding has whole is not shown twice.
    const Remedy& remedy = frame.remedy;
    m_remedy->setVisible(!findings.empty() && !remedy.fix.edits.empty() && findings.front().fix != remedy.fix);
    m_remedy->setEnabled(!areOld);
    m_remedy->display({.code = "remedy",
                       .title = tr("One remedy for all findings").toStdString(),
                       .text = remedy.describeLeft(),
                       .fix = remedy.fix,
                       .effect = remedy.effect},
                      0);
    while (m_entries.size() < findings.size())
        m_layout->addWidget(m_entries.emplace_back(new Entry(m_workspace, *this)));
    for (std::size_t index = 0; index < m_entries.size(); ++index) {
        m_entries[index]->setVisible(index < findings.size());
        m_entries[index]->setEnabled(!areOld);
        if (index < findings.size())
            m_entries[index]->display(findings[index], index + 1);
    }
    setVisible(!findings.empty());
}

} // namespace tidemark
