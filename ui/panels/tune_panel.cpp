#include "panels/tune_panel.h"

#include "charts/delay_chart.h"
#include "forms/form_text.h"
#include "panels/copy_for_engine.h"

#include <QAbstractItemView>
#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QProgressBar>
#include <QPushButton>
#include <QToolButton>

namespace tidemark {

namespace {

Scenario withoutSlack(Scenario scenario) {
    scenario.policy.allowedLateness = scenario.policy.watermark.maxOutOfOrderness = kZeroDuration;
    return scenario;
}

} // namespace

TunePanel::TunePanel(Workspace& workspace, QWidget* parent)
    : QWidget(parent), m_workspace(workspace), m_maxLost(new QLineEdit("0.1%")), m_maxRevised(new QLineEdit("1%")),
      m_sweep(new QPushButton(tr("Sweep"))), m_progress(new QProgressBar), m_verdict(makeParagraph()),
      m_apply(new QPushButton(tr("Apply"))), m_others(new QComboBox),
      m_loss(new TradeOffChart(TradeOffChart::Kind::Loss)),
      m_revision(new TradeOffChart(TradeOffChart::Kind::Revision)) {
    setAccessibleName(tr("Tune"));
    setMinimumHeight(fontMetrics().height() * 18);
    m_verdict->setObjectName("verdict");
    m_apply->setObjectName("applyAdvice");
    m_apply->setAccessibleName(tr("Apply the least policy for the goal"));
    m_others->setAccessibleName(tr("Apply another of the policies tried"));
    m_others->setPlaceholderText(tr("Others"));
    m_others->setFixedWidth(fontMetrics().horizontalAdvance(tr("Others")) + 40);

    auto* verdict = new QHBoxLayout;
    verdict->addWidget(m_verdict, 1);
    verdict->addWidget(m_apply);
    verdict->addWidget(m_others);
    auto* charts = new QHBoxLayout;
    charts->setSpacing(18);
    charts->addWidget(m_loss, 38);
    charts->addWidget(m_revision, 31);
    charts->addWidget(new DelayChart(workspace.link), 31);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(10, 5, 6, 2);
    layout->setSpacing(3);
    layout->addLayout(makeHeader());
    auto* remedy = new QHBoxLayout;
    remedy->addWidget(m_remedy = makeParagraph(), 1);
    remedy->addWidget(m_applyRemedy = new QPushButton(tr("Apply the remedy")));
    remedy->addWidget(m_copy = new CopyForEngine(workspace, [this] { return m_advice.remedy.fix; }));
    m_remedy->setObjectName("remedy");
    m_applyRemedy->setObjectName("applyRemedy");
    m_copy->setObjectName("copyAdvice");
    connect(m_applyRemedy, &QPushButton::clicked, this, [this] { m_workspace.apply(Fix(m_advice.remedy.fix)); });
    layout->addLayout(remedy);
    layout->addLayout(verdict);
    layout->addLayout(charts, 1);

    for (TradeOffChart* chart : {m_loss, m_revision})
        connect(chart, &TradeOffChart::chosen, this,
                [this](const Fix& fix) { m_workspace.apply(m_advice.withCauses(fix)); });
    connect(m_apply, &QPushButton::clicked, this,
            [this] { m_workspace.apply(m_advice.withCauses(fixFor(m_advice.recommended.value()))); });
    connect(m_others, &QComboBox::activated, this, [this](int index) {
        m_workspace.apply(m_advice.withCauses(m_otherFixes.at(static_cast<std::size_t>(index))));
    });
    connect(&workspace.document, &ScenarioDocument::replaced, this, [this] {
        m_swept = {};
        forgetAdvice();
    });
    connect(&workspace.document, &ScenarioDocument::scenarioChanged, this, &TunePanel::followScenario);
    connect(&workspace.link, &SessionLink::detailsChanged, this, &TunePanel::followScenario);
    connect(&m_job, &BackgroundJob::failed, m_verdict, &QLabel::setText);
    connect(&m_job, &BackgroundJob::progressed, m_progress, &QProgressBar::setValue);
    connect(&m_job, &BackgroundJob::runningChanged, this, [this](bool isRunning) {
        m_sweep->setText(isRunning ? tr("Cancel") : tr("Sweep"));
        m_progress->setValue(0);
        m_progress->setVisible(isRunning);
        m_verdict->setText(isRunning ? tr("Trying policies…") : tr("Cancelled."));
        m_apply->setEnabled(false);
    });
}

QLayout* TunePanel::makeHeader() {
    auto* header = new QHBoxLayout;

    for (const auto& [text, edit] :
         {std::pair(tr("Lose at most"), m_maxLost), std::pair(tr("revise at most"), m_maxRevised)}) {
        edit->setAccessibleName(text);
        edit->setFixedWidth(fontMetrics().horizontalAdvance("0.0001%"));
        header->addSpacing(6);
        header->addWidget(new QLabel(text));
        header->addWidget(edit);
        connect(edit, &QLineEdit::textEdited, this, &TunePanel::sweep);
    }
    m_maxLost->setToolTip(tr("The share of events that may be dropped, by all their windows or by some"));
    m_maxRevised->setToolTip(tr("The share of results that a late one may replace"));
    m_progress->setAccessibleName(tr("Progress of the sweep"));
    m_progress->hide();
    auto* close = new QToolButton;
    close->setText(tr("Close"));
    header->addWidget(m_sweep);
    header->addWidget(m_progress, 100);
    header->addStretch(1);
    header->addWidget(close);
    connect(close, &QToolButton::clicked, this, &TunePanel::closeWanted);
    connect(m_sweep, &QPushButton::clicked, this, [this] { m_job.isRunning() ? m_job.cancel() : sweep(); });
    return header;
}

void TunePanel::showEvent(QShowEvent* /*event*/) {
    m_swept = {};
    followScenario();
}

void TunePanel::hideEvent(QHideEvent* /*event*/) {
    m_job.cancel();
}

void TunePanel::followScenario() {
    if (!isVisible())
        return;
    const Frame& frame = m_workspace.link.frame();
    if (withoutSlack(m_workspace.document.scenario()) != m_swept) {
        forgetAdvice();
        // A file is swept once it has been read.
        if (m_workspace.link.isUpToDate() && !frame.isStale && (!frame.progress || frame.isLive))
            sweep();
    } else if (!m_job.isRunning() && m_advice.suggested && m_workspace.link.showsWholeInput() && frame.isAtEnd &&
               !frame.hasOldFindings && !frame.isStale && frame.remedy != m_advice.remedy) {
        // The curves hold for any waits, but the remedy starts from the present ones.
        m_advice.remedy = frame.remedy;
        display();
    } else if (!m_job.isRunning() && sender() == &m_workspace.document) {
        display();
    }
}

/// The curves of other events or settings must not stand while new ones are worked out.
void TunePanel::forgetAdvice() {
    m_job.cancel();
    m_advice = {.verdict = tr("Waiting for the run…").toStdString()};
    display();
}

void TunePanel::sweep() {
    forgetAdvice();
    m_swept = withoutSlack(m_workspace.document.scenario());
    const Expected<double> maxLost = parseShare(m_maxLost->text().toStdString());
    const Expected<double> maxRevised = parseShare(m_maxRevised->text().toStdString());
    if (!maxLost || !maxRevised) {
        m_verdict->setText(formText((maxLost ? maxRevised : maxLost).error().message));
        return;
    }
    m_workspace.link.withWholeRun([this, goal = Goal{*maxLost, *maxRevised}](const RunCopy& run) {
        m_job.start([this, run, goal](const Progress& progress) -> BackgroundJob::Outcome {
            return [this, advice = advise(run, goal, progress)] {
                m_advice = advice.value_or(Advice());
                display();
            };
        });
    });
}

void TunePanel::display() {
    const Policy& present = m_workspace.document.scenario().policy;
    const bool isApplied = m_advice.recommended && m_advice.recommended->lateness == present.allowedLateness &&
                           m_advice.recommended->outOfOrderness == present.watermark.maxOutOfOrderness;
    m_verdict->setText((isApplied ? tr("Applied: ") : QString()) + formText(m_advice.verdict + " " + m_advice.outlook));
    m_apply->setEnabled(m_advice.recommended && !isApplied);
    const bool hasRemedy = !m_advice.remedy.fix.edits.empty();
    m_remedy->setText(!m_advice.suggested ? QString()
                                          : tr("The remedy: %1")
                                                .arg(formText(hasRemedy ? m_advice.remedy.fix.label + "."
                                                                        : m_advice.remedy.describe())));
    m_remedy->setToolTip(hasRemedy ? formToolTip(formText(m_advice.remedy.describeOutcome())) : QString());
    m_applyRemedy->setEnabled(hasRemedy);
    m_copy->setEnabled(hasRemedy && hasLinesFor(m_workspace, m_advice.remedy.fix));
    m_loss->display(m_advice, present);
    m_revision->display(m_advice, present);
    m_revision->setVisible(traitsOf(present.engine.type).hasTriggers);
    m_others->clear();
    m_otherFixes.clear();
    for (const auto* curve : {&m_advice.slackCurve, &m_advice.splitCurve}) {
        for (const PolicyTrial& trial : *curve) {
            m_otherFixes.push_back(fixFor(trial));
            m_others->addItem(describeTrial(trial));
        }
    }
    m_others->view()->setMinimumWidth(m_others->view()->sizeHintForColumn(0) + 30);
}

} // namespace tidemark
