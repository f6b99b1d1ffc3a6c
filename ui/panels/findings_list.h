#pragma once

#include "state/workspace.h"

#include <QScrollArea>

class QLabel;
class QPushButton;
class QVBoxLayout;

namespace tidemark {

class CopyForEngine;
class FindingCard;

/// The doctor's findings, of which one is open, and the remedy for all of them.
class FindingsList : public QScrollArea {
    Q_OBJECT
public:
    explicit FindingsList(Workspace& workspace);

signals:
    void tuningWanted();
    /// A finding has come up while the stream was being watched.
    void arose(const QString& title);

private:
    QWidget* makeRemedy();
    void open(const Finding& finding);
    void refresh();
    void showRemedy(const Frame& frame);
    void showNotes(const Frame& frame);

    Workspace& m_workspace;
    QVBoxLayout* m_cardLayout;
    /// They are kept and refilled, so that a button stays under the pointer while the numbers change.
    std::vector<FindingCard*> m_cards;
    std::vector<Finding> m_shown;
    Finding m_open;
    /// The user has opened it.
    bool m_isChosen = false;
    QWidget* m_remedy = nullptr;
    QLabel* m_remedyText;
    CopyForEngine* m_copyRemedy = nullptr;
    QLabel* m_notes;
};

} // namespace tidemark
