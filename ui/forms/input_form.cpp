#include "forms/input_form.h"

#include "formats/scenario/setting_scope.h"
#include "formats/scenario/setting_table.h"
#include "forms/setting_row.h"
#include "sources/scenario_proposal.h"

#include <QBoxLayout>
#include <nlohmann/json.hpp>

namespace tidemark {

InputForm::InputForm(const std::function<bool(const Setting&)>& hasRow, QWidget* parent) : QWidget(parent) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    for (const Setting& setting : allSettings()) {
        if (setting.isPerInput() && hasRow(setting))
            layout->addWidget(m_rows.emplace_back(new SettingRow(m_context, setting, 0, this)));
    }
    connect(&m_document, &ScenarioDocument::edited, this, [this] {
        setShowsAll(m_showsAll);
        emit edited();
    });
}

/// The rows go before the document that they edit.
InputForm::~InputForm() {
    m_document.disconnect(this);
    for (QWidget* child : findChildren<QWidget*>())
        child->blockSignals(true);
    qDeleteAll(m_rows);
}

Json InputForm::input() const {
    // Its paths are absolute, since the scenario that it goes into may be anywhere.
    Json scenario = m_document.json();
    for (const Setting& setting : allSettings()) {
        if (const std::string path = SettingScope(scenario).givenText(setting);
            setting.kind == SettingKind::Path && !path.empty())
            scenario["inputs"][0][setting.key] = (m_document.folder() / path).string();
    }
    return scenario.at("inputs").at(0);
}

void InputForm::setInput(const Json& input) {
    m_document.replace(scenarioForData(input, {.recordsPath = input.value("records", "")}, {}), {});
}

void InputForm::set(const std::string& key, const std::string& text) {
    std::ignore = m_document.set("inputs[0]." + key, text);
}

void InputForm::setShowsAll(bool showsAll) {
    m_showsAll = showsAll;
    for (SettingRow* row : m_rows)
        row->refresh(showsAll);
}

bool InputForm::hasRareSettings() const {
    return std::ranges::any_of(m_rows, &SettingRow::isExtra);
}

} // namespace tidemark
