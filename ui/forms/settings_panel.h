#pragma once

#include "forms/form_context.h"

#include <QScrollArea>

#include <vector>

class QVBoxLayout;

namespace tidemark {

class FormNote;
class SettingsGroup;

/// The forms for every setting of a document, which must outlive the panel. A control's object name is its path.
class SettingsPanel : public QScrollArea {
    Q_OBJECT

public:
    explicit SettingsPanel(ScenarioDocument& document, QWidget* parent = nullptr);
    ~SettingsPanel() override;

    /// The largest delay seen: the sliders reach at least this far.
    void setDelayScale(Duration largestDelay);
    /// The names to offer for this input's fields.
    void setKnownColumns(const std::string& table, const QStringList& columns) {
        m_context.knownColumns[table] = columns;
    }
    void setKnownFields(std::size_t inputIndex, const QStringList& fields);

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

private:
    void refresh();
    void matchInputs();
    void chainTabOrder();
    void showStrayErrors();

    FormContext m_context;
    FormNote* m_note;
    QVBoxLayout* m_inputLayout;
    std::vector<SettingsGroup*> m_inputs;
    std::vector<SettingsGroup*> m_sections;
};

} // namespace tidemark
