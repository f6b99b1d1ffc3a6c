#include "exchange/export/notes.h"

#include "exchange/export/quoting.h"
#include "formats/scenario/setting_scope.h"
#include "formats/scenario/setting_table.h"

namespace tidemark::exporting {
namespace {

constexpr std::string_view kFieldKeys =
    "time_field time_unit time_format timezone arrival_field arrival_unit partition_field partitions";

std::string settingPathOf(std::string_view key, std::size_t input) {
    const std::vector<const Setting*> rows = settingsNamed(key);
    return !rows.empty() && rows.front()->isPerInput() ? fmt::format("{}.{}", inputPath(input), key) : std::string(key);
}

} // namespace

void Notes::carry(std::string_view keys, std::size_t input) {
    for (const std::string_view key : wordsOf(keys))
        m_handled.insert(settingPathOf(key, input));
}

void Notes::carrySource(std::size_t input) {
    for (const Setting& setting : allSettings()) {
        if (setting.isPerInput() && !isAmong(setting.key, kFieldKeys))
            carry(setting.key, input);
    }
}

void Notes::drop(std::string_view keys, std::string_view reason, std::size_t input) {
    for (const std::string_view key : wordsOf(keys)) {
        if (isSet(key, input))
            add(key, fmt::format("does not carry over{}{}", reason.empty() ? "" : ": ", reason), input);
    }
}

void Notes::add(std::string_view key, std::string_view text, std::size_t input) {
    carry(key, input);
    std::string note = onOneLine(fmt::format("{} {}", settingPathOf(key, input), text));
    if (std::ranges::find(m_notes, note) == m_notes.end())
        m_notes.push_back(std::move(note));
}

const std::vector<std::string>& Notes::finish() {
    for (std::size_t input = 0; input < inputCount(m_scenario); ++input) {
        for (const Setting& setting : allSettings()) {
            if (!m_handled.contains(settingPathOf(setting.key, input)))
                drop(setting.key, "", input);
        }
    }
    return m_notes;
}

std::string Notes::comments(std::string_view marker) {
    std::string text = finish().empty() ? "" : fmt::format("{0}\n{0} Where it differs from the scenario:\n", marker);
    for (const std::string& note : m_notes)
        text += fmt::format("{} - {}\n", marker, note);
    return text;
}

bool Notes::isGiven(std::string_view key, std::size_t input) const {
    const SettingScope scope(m_scenario, input);
    const Setting* setting = scope.applying(key);
    return setting != nullptr && scope.given(*setting) != nullptr;
}

bool Notes::isSet(std::string_view key, std::size_t input) const {
    const SettingScope scope(m_scenario, input);
    return isGiven(key, input) && scope.effective(key) != scope.defaultOf(*scope.applying(key));
}

} // namespace tidemark::exporting
