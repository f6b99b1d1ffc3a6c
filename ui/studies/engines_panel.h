#pragma once

#include "audit/engines.h"
#include "studies/study_panel.h"

namespace tidemark {

/// One stream under each engine's rules, and the events on which they differ.
class EnginesPanel : public StudyPanel {
public:
    explicit EnginesPanel(Workspace& workspace);

private:
    BackgroundJob::Work workFor(const RunCopy& run) override;
    void forget() override;
    void display(const RunCopy& run, const EngineComparison& comparison);

    QTableWidget* m_engines;
    QTableWidget* m_events;
    /// For each row of the tables.
    std::vector<EngineType> m_types;
    std::vector<std::pair<Seq, Timestamp>> m_places;
};

} // namespace tidemark
