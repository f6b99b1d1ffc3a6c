#pragma once

#include "analysis/ticket.h"
#include "state/scenario_document.h"
#include "state/session_link.h"
#include "state/view_state.h"

namespace tidemark {

/// A window on which the real job and the run disagree.
struct MarkedWindow {
    /// As it is interned.
    std::string key;
    TimeSpan extent;
};

/// The state that the parts of one window share. It keeps the worker on the document's scenario.
class Workspace : public QObject {
    Q_OBJECT

public:
    Workspace();
    ~Workspace() override;

    ScenarioDocument document;
    SessionLink link;
    ViewState view{link};
    /// Asks the user for the password of an input. Empty if there is none to be had.
    std::function<std::string(const InputSettings&)> askForPassword;

    /// Asks what to do with so many live records that are in no recording. It gives the file to save them to, an empty
    /// name to discard them, or none to keep working.
    std::function<std::optional<std::string>(Seq records)> askToSaveCapture;

    /// Offers to save a live capture that is in no recording. False if it must stay.
    bool mayDiscardCapture();
    /// The script has an error, so what is shown is of an earlier one.
    bool showsOldJob() const { return document.hasJob() && !document.isValid(); }
    /// One undo step.
    void apply(const Fix& fix);
    void fireNow();
    /// Zooms, selects, and picks the view in which its cause is plain.
    void show(const Finding& finding);
    /// Shows a capture on its totals, with everything in view. Live inputs are followed instead.
    void showOverview();
    void startRecording(const std::string& path);

    /// What an audit of the present scenario has found: the windows to mark, and its part of a report.
    void setAudit(std::vector<MarkedWindow> mismatches, std::optional<Ticket::Section> section);
    const std::vector<MarkedWindow>& mismatches() const { return m_mismatches; }
    const std::optional<Ticket::Section>& auditSection() const { return m_auditSection; }

signals:
    void applied(const QString& change);
    void auditChanged();
    void findingShown(const Finding& finding);
    void firedByHand();

private:
    void noticeEdit();
    void confirmNewSources();
    void followScenario();
    Scenario withPasswords(Scenario scenario);

    /// What the worker was last given.
    Scenario m_running;
    /// The place in the undo history at which the document last meant that.
    int m_runningStep = 0;
    std::vector<MarkedWindow> m_mismatches;
    std::optional<Ticket::Section> m_auditSection;
    bool m_isAsking = false;
    std::int64_t m_incidentCount = 0;
    /// By user and peer, so that no password goes to a peer that it was not given for.
    std::map<std::string, std::string> m_passwords;
};

} // namespace tidemark
