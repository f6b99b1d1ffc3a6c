#pragma once

#include "formats/scenario/json.h"

#include <set>
#include <vector>

namespace tidemark::exporting {

/// How an export differs from its scenario. A setting that a writer neither carries nor names gets a note all the
/// same, so a new row in the table of settings cannot go missing in silence.
///
/// `keys` are separated by spaces. `input` counts only for the keys of an input.
class Notes {
public:
    /// The JSON must outlive it.
    explicit Notes(const Json& scenario) : m_scenario(scenario) {}

    void carry(std::string_view keys, std::size_t input = 0);
    /// Marks the settings of the input's source as carried over. Those that say how its fields are read are not
    /// included.
    void carrySource(std::size_t input);
    /// Names those of the keys that are not at their default.
    void drop(std::string_view keys, std::string_view reason, std::size_t input = 0);
    void add(std::string_view key, std::string_view text, std::size_t input = 0);

    /// Whether the scenario spells the setting out, and it applies.
    bool isGiven(std::string_view key, std::size_t input = 0) const;

    /// The notes so far, without those for the settings that nothing has carried.
    const std::vector<std::string>& added() const { return m_notes; }
    /// Gives all the notes, each as one line.
    const std::vector<std::string>& finish();
    /// The finished notes, each after `marker`. Empty if there are none.
    std::string comments(std::string_view marker);

private:
    bool isSet(std::string_view key, std::size_t input) const;

    const Json& m_scenario;
    std::set<std::string> m_handled;
    std::vector<std::string> m_notes;
};

} // namespace tidemark::exporting
