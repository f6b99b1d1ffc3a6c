#include "studies/engines_panel.h"

#include "forms/form_text.h"
#include "model/text.h"
#include "model/time_text.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QTableWidget>

namespace tidemark {

EnginesPanel::EnginesPanel(Workspace& workspace)
    : StudyPanel(workspace, tr("Engines")), m_engines(makeTable("engines")), m_events(makeTable("engineEvents")) {
    m_header->addWidget(new QLabel(tr("Click an engine to see it on the timeline.")));
    m_body->insertWidget(1, m_engines);
    m_body->addWidget(m_events, 1);
    m_engines->setFixedHeight(5 * m_engines->verticalHeader()->defaultSectionSize() + 4);
    m_engines->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    for (const auto signal : {&QTableWidget::cellClicked, &QTableWidget::cellActivated})
        connect(
            m_engines, signal, this,
            [this](int row) {
                const EngineTraits& engine = traitsOf(m_types.at(static_cast<std::size_t>(row)));
                m_workspace.apply(
                    {fmt::format("Follow the rules of {}", engine.label), {{"engine.type", std::string(engine.name)}}});
            },
            Qt::QueuedConnection);
    connect(m_events, &QTableWidget::currentCellChanged, this, [this](int row) {
        if (row >= 0 && row < std::ssize(m_places))
            m_workspace.view.reveal(EventRef{m_places.begin()[row].first}, m_places.begin()[row].second);
    });
}

BackgroundJob::Work EnginesPanel::workFor(const RunCopy& run) {
    return [this, run](const Progress& progress) -> BackgroundJob::Outcome {
        return [this, run, comparison = compareEngines(run, progress)] {
            if (comparison)
                display(run, *comparison);
        };
    };
}

void EnginesPanel::forget() {
    m_places.clear();
    m_engines->setRowCount(0);
    m_events->setRowCount(0);
}

void EnginesPanel::display(const RunCopy& run, const EngineComparison& comparison) {
    constexpr std::size_t kMostEvents = 2000;
    TextTable engines{"", {"engine", "lost", "results", "mean wait", "why it differs"}};
    TextTable events{"", {"event"}};
    QStringList sentences;
    m_types.clear();
    for (const EngineOutcome& outcome : comparison.engines) {
        const std::string label(traitsOf(m_types.emplace_back(outcome.engine)).label);
        events.columns.push_back(label);
        const std::string first = !outcome.timeToFirst                    ? "the end"
                                  : *outcome.timeToFirst == kZeroDuration ? "at once"
                                                                          : describeDuration(*outcome.timeToFirst);
        engines.rows.push_back(outcome.obstacle.empty()
                                   ? std::vector{label, formatCount(outcome.counts.lost()),
                                                 formatCount(outcome.counts.fired), first, outcome.reason}
                                   : std::vector<std::string>{label, "–", "–", "–", outcome.obstacle});
        if (const std::string remarks = outcome.remarks(); !remarks.empty())
            sentences << formText(label + ": " + remarks);
    }
    for (const EngineDifference& event :
         std::span(comparison.events).first(std::min(comparison.events.size(), kMostEvents))) {
        events.rows.push_back({EngineComparison::nameOf(run, event)});
        for (std::size_t engine = 0; engine < event.fates.size(); ++engine)
            events.rows.back().push_back(EngineComparison::fateOf(event, engine));
        m_places.emplace_back(event.seq, run.journal.event(event.seq).time);
    }
    sentences << tr("The engines differ on %1%2.")
                     .arg(formText(countOf(std::ssize(comparison.events), "event")),
                          comparison.events.size() > kMostEvents
                              ? tr(", of which these are the first %L1").arg(kMostEvents)
                              : "");
    m_verdict->setText(sentences.join(' '));
    fill(*m_engines, engines);
    fill(*m_events, events);
    if (const auto own = std::ranges::find(m_types, run.policy().engine.type); own != m_types.end())
        m_engines->selectRow(static_cast<int>(own - m_types.begin()));
}

} // namespace tidemark
