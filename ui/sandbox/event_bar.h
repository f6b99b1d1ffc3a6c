#pragma once

#include "sandbox/event_editor.h"

#include <QWidget>

class QBoxLayout;
class QLabel;
class QLineEdit;

namespace tidemark {

/// Shows while the editor is on: how to use it, and the fields of the selected event.
class EventBar : public QWidget {
    Q_OBJECT

public:
    /// It has a button for each action.
    EventBar(EventEditor& editor, const QList<QAction*>& actions);

    void focusFields();

signals:
    /// The focus should go back to the timeline.
    void left();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Field {
        std::string name;
        QLabel* label;
        QLineEdit* edit;
    };

    void addField(Field& field, QBoxLayout& row);
    void refresh();

    EventEditor& m_editor;
    QLabel* m_hint;
    std::array<Field, 6> m_fields;
};

} // namespace tidemark
