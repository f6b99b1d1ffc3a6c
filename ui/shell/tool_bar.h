#pragma once

#include "state/workspace.h"

#include <QToolBar>

class QComboBox;
class QLabel;
class QMenu;

namespace tidemark {

/// The one toolbar: opening, playing, the search, the engine and the studies. It also fills the Run menu, with the same
/// actions and a few more.
class ToolBar : public QToolBar {
    Q_OBJECT

public:
    /// It also shows some of the actions that the window already has.
    ToolBar(Workspace& workspace, QMenu& menu, QWidget& search, QWidget& window);

    /// Leaves only what a lesson or a talk needs. Call it after the window's font has changed.
    void arrange(bool isTeaching, bool isPresenting);

private:
    void addPlayhead(QMenu& menu);
    void addEngineChoice();
    void addReport(const QWidget& window);
    void addSpeed(QMenu& menu);
    void addJournal(QMenu& menu);
    /// A seek also makes the view follow the playhead again.
    void seek(Worker::Command command);
    void startRecording();
    void chooseSpeed(double speed);
    /// Returns what shows and hides the button, without disabling its action.
    QAction* addButton(QAction* action, Qt::ToolButtonStyle style);
    void refresh();

    Workspace& m_workspace;
    QAction* m_play = nullptr;
    QAction* m_fire = nullptr;
    QAction* m_record = nullptr;
    QAction* m_stopReading = nullptr;
    QAction* m_backToLive = nullptr;
    QAction* m_leave = nullptr;
    /// These buttons show only when they are of use.
    QAction* m_recordButton = nullptr;
    QAction* m_liveButton = nullptr;
    bool m_isTeaching = false;
    bool m_isPresenting = false;
    std::vector<QAction*> m_extras;
    QWidget* m_playButton = nullptr;
    QComboBox* m_speed;

    QLabel* m_clock;
};

} // namespace tidemark
