#include "forms/quick_settings.h"

#include "formats/scenario/setting_table.h"
#include "forms/setting_row.h"

namespace tidemark {

QuickSettings::QuickSettings(ScenarioDocument& document, QBoxLayout::Direction direction)
    : m_context{.document = document, .isQuick = true, .isInLine = direction == QBoxLayout::LeftToRight} {
    auto* layout = new QBoxLayout(direction, this);
    layout->setContentsMargins({});
    layout->setSpacing(direction == QBoxLayout::LeftToRight ? 32 : 8);
    connect(&document, &ScenarioDocument::edited, this, &QuickSettings::refresh);
}

QuickSettings::~QuickSettings() {
    removeRows();
}

void QuickSettings::setKeys(const std::vector<std::string>& keys) {
    if (std::exchange(m_keys, keys) == keys)
        return;
    removeRows();
    m_context.switcher.forget();
    for (const std::string& key : keys) {
        for (const Setting* setting : settingsNamed(key))
            layout()->addWidget(m_rows.emplace_back(new SettingRow(m_context, *setting, 0, this)));
    }
    refresh();
}

void QuickSettings::setReach(Duration reach) {
    if (std::exchange(m_context.delayScale, reach) != reach)
        refresh();
}

void QuickSettings::removeRows() {
    // A field that loses the focus as it goes must edit nothing.
    for (QWidget* child : findChildren<QWidget*>())
        child->blockSignals(true);
    qDeleteAll(std::exchange(m_rows, {}));
}

void QuickSettings::refresh() {
    for (SettingRow* row : m_rows)
        row->refresh(false);
}

} // namespace tidemark
