#pragma once

#include "analysis/job/job_doctor.h"
#include "studies/study_panel.h"

namespace tidemark {

/// Tries other waits for the watermarks of the tables before the selected stage.
class JobTunePanel : public StudyPanel {
public:
    explicit JobTunePanel(Workspace& workspace);

private:
    BackgroundJob::Work workFor(const RunCopy& run) override;
    void forget() override;
    void display(const std::string& stage, const std::vector<WaitTrial>& trials);

    QTableWidget* m_trials;
    std::uint32_t m_stage = 0;
};

} // namespace tidemark
