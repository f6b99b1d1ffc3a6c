#pragma once

#include "audit/audit.h"
#include "audit/sink_audit.h"
#include "studies/study_panel.h"

class QGridLayout;

namespace tidemark {

/// Holds the output of a real job against the run.
class AuditPanel : public StudyPanel {
public:
    explicit AuditPanel(Workspace& workspace);

    void chooseOutput();
    void openOutput(const QString& path);

private:
    BackgroundJob::Work workFor(const RunCopy& run) override;
    void forget() override;
    void useOutput(const Expected<InputSettings>& input);
    void display(const RunCopy& run, const Audit& audit);
    void display(const SinkAudit& audit);
    void showMapping(const Scenario& scenario, const ColumnMapping& mapping);

    std::optional<InputSettings> m_input;
    /// Null until it has been read.
    std::shared_ptr<const JobOutput> m_output;
    /// The roles that the user has tied to a column.
    ColumnMapping m_given;
    QGridLayout* m_mapping;
    QTableWidget* m_hypotheses;
    QTableWidget* m_mismatches;
    /// For each row of the mismatches.
    std::vector<std::pair<Selection, Timestamp>> m_targets;
};

} // namespace tidemark
