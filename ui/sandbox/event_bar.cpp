#include "sandbox/event_bar.h"

#include "analysis/phrases.h"
#include "forms/form_text.h"
#include "panels/card.h"
#include "state/theme.h"

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPainter>
#include <QToolButton>

namespace tidemark {

EventBar::EventBar(EventEditor& editor, const QList<QAction*>& actions)
    : m_editor(editor), m_hint(new QLabel(tr("Select an event to type its exact times and fields."))) {
    setAccessibleName(tr("Edit events"));
    auto* layout = new QHBoxLayout;
    auto* fields = new QHBoxLayout;
    auto* rows = new QVBoxLayout(this);
    rows->setContentsMargins(10, 6, 6, 6);
    rows->setSpacing(4);
    rows->addLayout(layout);
    rows->addLayout(fields);
    for (const auto& [row, label] : {std::pair(layout, new QLabel(tr("Click to add an event. Drag one to move it."))),
                                     std::pair(fields, m_hint)}) {
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        row->addWidget(label, 100);
    }
    for (Field& field : m_fields)
        addField(field, *fields);
    fields->addStretch(1);
    // The plot must not jump under the pointer when a press selects an event.
    m_hint->setMinimumHeight(m_fields.front().edit->sizeHint().height());
    for (QAction* action : actions) {
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        button->setFocusPolicy(Qt::TabFocus);
        layout->addWidget(button);
    }
    connect(&editor, &EventEditor::switched, this, &QWidget::setVisible);
    connect(&editor, &EventEditor::selectionChanged, this, &EventBar::refresh);
    refresh();
    hide();
}

void EventBar::addField(Field& field, QBoxLayout& row) {
    field = {"", new QLabel, new QLineEdit};
    field.label->setTextFormat(Qt::PlainText);
    field.edit->setAccessibleName(tr("Field"));
    row.addWidget(field.label);
    row.addWidget(field.edit, 10);
    connect(field.edit, &QLineEdit::textEdited, this, [this, &field](const QString& text) {
        if (!m_editor.isTimeField(field.name))
            m_editor.setField(std::string(field.name), text.toStdString());
    });
    // Half a time is another time, so a time waits until it is typed in full.
    connect(field.edit, &QLineEdit::editingFinished, this, [this, &field] {
        if (m_editor.isTimeField(field.name) && field.edit->isModified()) {
            field.edit->setModified(false);
            m_editor.setTime(std::string(field.name), field.edit->text().toStdString());
            refresh();
        }
        m_editor.finish();
    });
    connect(field.edit, &QLineEdit::returnPressed, this, &EventBar::left);
}

void EventBar::focusFields() {
    m_fields.front().edit->setFocus(Qt::TabFocusReason);
}

void EventBar::refresh() {
    const std::vector<std::pair<std::string, std::string>> shown = m_editor.selectedFields();
    if (shown.empty() && isAncestorOf(window()->focusWidget()))
        emit left();
    m_hint->setVisible(shown.empty());
    for (std::size_t index = 0; index < m_fields.size(); ++index) {
        Field& field = m_fields.at(index);
        // Emptying a field may take it off the list, which must not shift the others under the cursor.
        if (field.edit->hasFocus() && field.edit->text().isEmpty() && !shown.empty())
            return;
        field.label->setVisible(index < shown.size());
        field.edit->setVisible(index < shown.size());
        if (index >= shown.size())
            continue;
        field.name = shown[index].first;
        field.label->setText(formText(abridged(field.name, 14)));
        field.edit->setObjectName("event." + formText(field.name));
        field.edit->setAccessibleName(formText(field.name));
        if (const QString text = formText(shown[index].second); text != field.edit->text())
            field.edit->setText(text);
        field.edit->setMaximumWidth(
            std::max(fontMetrics().averageCharWidth() * 12, fontMetrics().horizontalAdvance(field.edit->text()) + 16));
    }
}

void EventBar::paintEvent(QPaintEvent* /*event*/) {
    const Theme theme(palette());
    QPainter painter(this);
    paintCard(painter, rect().adjusted(2, 2, -2, -2), withAlpha(theme.open, 0.1), withAlpha(theme.open, 0.4));
}

} // namespace tidemark
