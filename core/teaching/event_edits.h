#pragma once

#include "formats/scenario/json.h"
#include "model/scenario.h"
#include "view/picture.h"

#include <optional>

namespace tidemark {

/// A record of an `inline` input.
struct RecordPlace {
    InputId input = 0;
    std::size_t index = 0;

    bool operator==(const RecordPlace&) const = default;
};

inline RecordPlace placeOf(const EventMark& mark) {
    return {mark.input, mark.inlineNumber - std::size_t{1}};
}

/// An input's new records, as `--set` takes them, and where the edited one now is.
struct EventEdit {
    std::string path;
    std::string records;
    RecordPlace place;
};

/// Its records are inline and few, and have times that can be written back.
bool hasEditableEvents(const Scenario& scenario);

/// Works out the sandbox's edits. Records stay in order of arrival, and keep the style of their times.
class EventEdits {
public:
    /// The scenario outlives this. Only reading works unless it has editable events.
    explicit EventEdits(const Scenario& scenario) : m_scenario(scenario) {}

    bool has(RecordPlace place) const;
    /// Empty if the record lacks the field.
    std::string text(RecordPlace place, const std::string& field) const;
    /// The fields worth editing, with their texts: the label, the times, and those that the scenario reads.
    std::vector<std::pair<std::string, std::string>> fields(RecordPlace place) const;

    /// It has the input and fields of `model`, or of the last record, and a label of its own.
    EventEdit add(std::optional<RecordPlace> model, Timestamp time, Timestamp arrival) const;
    EventEdit move(RecordPlace place, std::optional<Timestamp> time, std::optional<Timestamp> arrival) const;
    /// Text that is a JSON number becomes one; empty text removes the field.
    EventEdit set(RecordPlace place, const std::string& field, const std::string& text) const;
    bool isTimeField(RecordPlace place, const std::string& field) const;
    /// Takes a time as a record would have it, or one like `4.5s`.
    Expected<EventEdit> setTime(RecordPlace place, const std::string& field, const std::string& text) const;
    EventEdit remove(RecordPlace place) const;

private:
    const std::vector<std::string>& textsOf(InputId input) const {
        return m_scenario.inputs[input].source.inlineRecords;
    }
    std::vector<std::string> fieldNames(InputId input) const;
    std::string freeLabel() const;
    void writeTimes(Json& record, InputId input, std::optional<Timestamp> time, std::optional<Timestamp> arrival) const;
    /// Replaces the record at `place`, or adds one if that is beyond the last.
    EventEdit put(RecordPlace place, const Json& record) const;

    const Scenario& m_scenario;
};

} // namespace tidemark
