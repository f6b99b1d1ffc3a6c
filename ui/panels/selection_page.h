#pragma once

#include "state/workspace.h"

#include <QScrollArea>

class QLabel;
class QPlainTextEdit;
class QPushButton;

namespace tidemark {

/// Says what the selection means.
class SelectionPage : public QScrollArea {
    Q_OBJECT

public:
    explicit SelectionPage(Workspace& workspace, QWidget* parent = nullptr);

signals:

    void extractWanted();

protected:
    void changeEvent(QEvent* event) override;

private:
    void refresh();
    QWidget* makeRemedies();
    void display(const Explanation& explanation);

    Workspace& m_workspace;
    Explanation m_shown;
    QLabel* m_title;
    QLabel* m_badge;
    QLabel* m_text;
    QLabel* m_details;
    QWidget* m_remedies = nullptr;
    std::array<std::pair<QLabel*, QPushButton*>, 2> m_remedyRows{};
    QPushButton* m_zoom;
    QPushButton* m_extract;
    QLabel* m_recordHeading;
    QPlainTextEdit* m_record;

    QPushButton* m_onlyRange;
    QLabel* m_fields;
    QPushButton* m_raw;
};

} // namespace tidemark
