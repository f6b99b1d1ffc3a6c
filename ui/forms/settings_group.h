#pragma once

#include "forms/form_context.h"

#include <QWidget>

#include <vector>

class QLabel;
class QToolButton;

namespace tidemark {

class FormNote;
class SettingRow;

/// A section of the panel, or one input: a heading, the common rows, and the rare ones behind "More".
class SettingsGroup : public QWidget {
    Q_OBJECT

public:
    SettingsGroup(FormContext& context, Section section, std::size_t input, QWidget* parent);

    void refresh();

private:
    void refreshInputHeading();

    FormContext& m_context;
    Section m_section;
    std::size_t m_input;
    QLabel* m_title;
    QToolButton* m_remove = nullptr;
    QToolButton* m_more = nullptr;
    FormNote* m_note;
    std::vector<SettingRow*> m_rows;
};

} // namespace tidemark
