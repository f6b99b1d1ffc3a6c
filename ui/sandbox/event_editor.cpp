#include "sandbox/event_editor.h"

#include "formats/scenario/setting_scope.h"
#include "runtime/session.h"
#include "teaching/lesson.h"

namespace tidemark {

EventEditor::EventEditor(Workspace& workspace, QObject* parent) : QObject(parent), m_workspace(workspace) {
    connect(&workspace.document, &ScenarioDocument::replaced, this, [this] { setOn(false); });
    connect(&workspace.document, &ScenarioDocument::scenarioChanged, this, [this] {
        if (!hasEditableEvents(m_workspace.document.scenario()))
            setOn(false);
        emit selectionChanged();
    });
    connect(&workspace.link, &SessionLink::frameChanged, this, &EventEditor::followFrame);
}

void EventEditor::setOn(bool isOn) {
    m_isOn = isOn && hasEditableEvents(m_workspace.document.scenario());
    m_isRenumbered = false;
    m_wantsFit = m_isOn && !m_workspace.view.request().heights;
    setSelected(std::nullopt);
    if (m_isOn)
        m_workspace.link.post([](Session& session) { session.transport().seekEnd(); });
    emit switched(m_isOn);
}

std::vector<std::pair<std::string, std::string>> EventEditor::selectedFields() const {
    if (!hasSelection())
        return {};
    return edits().fields(*m_selected);
}

void EventEditor::setSelected(std::optional<RecordPlace> place) {
    if (std::exchange(m_selected, place) != place)
        emit selectionChanged();
}

void EventEditor::select(const EventMark& mark) {
    finish();
    m_isRenumbered = false;
    m_time = mark.time;
    m_arrival = mark.arrival;
    setSelected(placeOf(mark));
    m_workspace.view.set(&ViewRequest::selection, EventRef{mark.seq});
}

void EventEditor::followFrame() {
    if (!m_isOn || !m_workspace.link.showsWholeInput())
        return;
    const Picture& picture = *m_workspace.link.picture();
    if (std::exchange(m_wantsFit, false)) {
        fitView(picture);
    } else if (std::exchange(m_isRenumbered, false)) {
        const auto mark = std::ranges::find(picture.timeline.events, m_selected, placeOf);
        const bool isShown = mark != picture.timeline.events.end();
        m_workspace.view.set(&ViewRequest::selection, isShown ? Selection(EventRef{mark->seq}) : Selection());
    } else if (const std::optional<EventMark>& mark = picture.timeline.selectedEvent) {
        m_time = mark->time;
        m_arrival = mark->arrival;
        setSelected(placeOf(*mark));
    } else {
        setSelected(std::nullopt);
    }
}

void EventEditor::fitView(const Picture& picture) {
    const Duration window = picture.policy.window.size;
    TimeSpan times{picture.extent.start, std::max(picture.extent.end, picture.position.clock)};
    if (!picture.timeline.boxes.empty())
        times.start = std::clamp(picture.timeline.boxes.front().extent.start, minus(times.start, window), times.start);
    times.end = std::max(times.end, plus(times.start, window));
    // Arrivals that are far from their event times would squeeze the events into a corner.
    if (times.length() >= kMillisecond && times.length() / 3 < std::max(picture.extent.length(), window))
        m_workspace.view.holdAround(times);
}

void EventEditor::holdView() {
    const Picture* picture = m_workspace.link.picture();
    if (picture == nullptr || m_workspace.view.request().heights)
        return;
    if (picture->timeline.axis == VerticalAxis::Arrival)
        m_workspace.view.hold(picture->timeline.range, picture->timeline.heights);
    else
        m_workspace.view.holdAround(picture->timeline.range);
}

Duration EventEditor::step(double shareOfView) const {
    const Picture* picture = m_workspace.link.picture();
    return picture != nullptr ? roundStep(scaled(picture->timeline.range.length(), shareOfView)) : kSecond;
}

Timestamp EventEditor::snapped(Timestamp time) const {
    const Duration grain = step(0.003);
    return Timestamp(floorDiv(toMicros(plus(time, grain / 2)), grain.count()) * grain);
}

bool EventEditor::apply(const EventEdit& edit) {
    ScenarioDocument& document = m_workspace.document;
    if (!document.isValid()) {
        emit failed(tr("Mend the setting that has an error before editing events."));
        return false;
    }
    // An empty message takes away the one about an earlier edit.
    emit failed({});
    holdView();
    m_selected = edit.place;
    m_isRenumbered = true;
    // Before the edit, so that the playhead cannot hide what it adds.
    m_workspace.link.post([](Session& session) { session.transport().seekEnd(); });
    return document.set(edit.path, edit.records).has_value();
}

void EventEditor::add(Timestamp time, Timestamp arrival) {
    if (inlineRecordCount(m_workspace.document.scenario()) >= kMostLessonRecords) {
        setSelected(std::nullopt);
        emit failed(tr("A sandbox holds at most %1 events.").arg(kMostLessonRecords));
        return;
    }
    finish();
    m_time = isOnDiagonal() ? arrival : time;
    m_arrival = arrival;
    apply(edits().add(hasSelection() ? m_selected : std::nullopt, m_time, arrival));
}

void EventEditor::move(std::optional<Timestamp> time, std::optional<Timestamp> arrival) {
    if (!hasSelection())
        return;
    m_time = time.value_or(m_time);
    m_arrival = arrival.value_or(m_arrival);
    apply(edits().move(*m_selected, isOnDiagonal() ? std::nullopt : time, arrival));
}

void EventEditor::setField(const std::string& field, const std::string& text) {
    if (hasSelection())
        apply(edits().set(*m_selected, field, text));
}

void EventEditor::addBesideSelected() {
    const Picture* picture = m_workspace.link.picture();
    if (picture == nullptr)
        return;
    const Timestamp now = isFinite(picture->position.clock) ? picture->position.clock : picture->timeline.range.start;
    const Duration apart = step(0.03);
    add(plus(m_selected ? m_time : now, apart), plus(m_selected ? m_arrival : now, apart));
    finish();
}

void EventEditor::nudge(int right, int up) {
    const Duration by = step(0.015);
    finish();
    if (isOnDiagonal() || up != 0)
        move(std::nullopt, plus(m_arrival, (right + up) * by));
    else
        move(plus(m_time, right * by), std::nullopt);
    finish();
}

void EventEditor::remove() {
    finish();
    if (!hasSelection() || !apply(edits().remove(*m_selected)))
        return;
    finish();
    forgetSelection();
}

void EventEditor::removeAll() {
    SettingEdits edits;
    for (std::size_t input = 0; input < m_workspace.document.scenario().inputs.size(); ++input)
        edits.emplace_back(inputPath(input) + ".records", "[]");
    holdView();
    std::ignore = m_workspace.document.setAll(edits, tr("Clear the events"));
    forgetSelection();
}

void EventEditor::setTime(const std::string& field, const std::string& text) {
    if (!hasSelection())
        return;
    finish();
    if (const Expected<EventEdit> edit = edits().setTime(*m_selected, field, text); !edit)
        emit failed(QString::fromStdString(edit.error().message));
    else if (apply(*edit))
        finish();
}

void EventEditor::forgetSelection() {
    m_isRenumbered = false;
    setSelected(std::nullopt);
    m_workspace.view.set(&ViewRequest::selection, Selection());
}

} // namespace tidemark
