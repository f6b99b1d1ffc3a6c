#pragma once

#include "forms/form_context.h"

#include <QBoxLayout>
#include <QWidget>

namespace tidemark {

class SettingRow;

/// A few settings with sliders, for an exercise or a presentation. Each shows while it applies to the document.
class QuickSettings : public QWidget {
public:
    /// The document must outlive it.
    QuickSettings(ScenarioDocument& document, QBoxLayout::Direction direction);
    ~QuickSettings() override;

    /// Takes scenario keys that are not those of an input.
    void setKeys(const std::vector<std::string>& keys);
    /// The sliders reach at least this far.
    void setReach(Duration reach);

private:
    void removeRows();
    void refresh();

    FormContext m_context;
    std::vector<std::string> m_keys;
    std::vector<SettingRow*> m_rows;
};

} // namespace tidemark
