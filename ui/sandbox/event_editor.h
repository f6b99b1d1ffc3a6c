#pragma once

#include "state/workspace.h"
#include "teaching/event_edits.h"

namespace tidemark {

/// The editor of the sandbox. While it is on, edits of single events become edits of the document.
class EventEditor : public QObject {
    Q_OBJECT

public:
    EventEditor(Workspace& workspace, QObject* parent);

    bool isOn() const { return m_isOn; }
    /// It goes on only if the document has editable events.
    void setOn(bool isOn);

    std::optional<RecordPlace> selected() const { return m_selected; }
    std::vector<std::pair<std::string, std::string>> selectedFields() const;
    bool isTimeField(const std::string& field) const {
        return hasSelection() && edits().isTimeField(*m_selected, field);
    }
    void select(const EventMark& mark);

    /// Edits merge into one undo step until `finish`.
    void add(Timestamp time, Timestamp arrival);
    void move(std::optional<Timestamp> time, std::optional<Timestamp> arrival);
    void setField(const std::string& field, const std::string& text);
    void finish() { m_workspace.document.finishEdit(); }

    /// Each is an undo step.
    void addBesideSelected();
    void nudge(int right, int up);
    void remove();
    void removeAll();
    void setTime(const std::string& field, const std::string& text);

    /// Keeps the axes still while events move.
    void holdView();
    /// To a round time that suits the zoom.
    Timestamp snapped(Timestamp time) const;
    /// An event's time is its arrival, so the two move together.
    bool isOnDiagonal() const { return m_workspace.document.scenario().policy.time == TimeDomain::Processing; }

signals:
    void switched(bool isOn);
    /// Another event is selected, or its record changed.
    void selectionChanged();
    void failed(const QString& message);

private:
    EventEdits edits() const { return EventEdits(m_workspace.document.scenario()); }
    /// An undo may have taken the selected record away.
    bool hasSelection() const { return m_selected && edits().has(*m_selected); }
    Duration step(double shareOfView) const;
    bool apply(const EventEdit& edit);
    void forgetSelection();
    void setSelected(std::optional<RecordPlace> place);
    void followFrame();
    void fitView(const Picture& picture);

    Workspace& m_workspace;
    bool m_isOn = false;
    std::optional<RecordPlace> m_selected;
    /// The selected event's times, which the picture learns only a little after an edit.
    Timestamp m_time;
    Timestamp m_arrival;
    /// An edit may have given the selected event another number, which the view has yet to learn.
    bool m_isRenumbered = false;
    bool m_wantsFit = false;
};

} // namespace tidemark
