#pragma once

#include "state/workspace.h"

#include <QScrollArea>

class QLabel;
class QPlainTextEdit;
class QPushButton;

namespace tidemark {

class FindingsList;

/// Says what the selection means.
class Inspector : public QScrollArea {
    Q_OBJECT

public:
    explicit Inspector(Workspace& workspace, QWidget* parent = nullptr);

    QSize sizeHint() const override { return {fontMetrics().averageCharWidth() * 44, 600}; }

signals:
    void tuningWanted();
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
    QLabel* m_notesHeading;
    QLabel* m_notes;
    QPushButton* m_onlyRange;
    QLabel* m_fields;
    QPushButton* m_raw;
    FindingsList* m_findings = nullptr;
};

} // namespace tidemark
