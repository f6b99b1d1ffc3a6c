#pragma once

#include "state/workspace.h"

#include <QToolBar>

class QComboBox;
class QLabel;
class QMenu;

namespace tidemark {

class Scrubber;

/// Play, step, speed and the scrubber. It also fills the Run menu, with the same actions and a few more.
class TransportBar : public QToolBar {
    Q_OBJECT

public:
    /// It also shows some of the actions that the window already has.
    TransportBar(Workspace& workspace, QMenu& menu, QWidget& window);

    /// Leaves only what a lesson or a talk needs. Call it after the window's font has changed.
    void arrange(bool isTeaching, bool isPresenting);

private:
    void addPlayhead(QMenu& menu);
    void addEngineChoice();
    void addSpeed(QMenu& menu);
    void addJournal(QMenu& menu);
    /// A seek also makes the view follow the playhead again.
    void seek(Worker::Command command, Worker::Topic topic = Worker::Topic::None);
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
    std::vector<QAction*> m_extras;
    QWidget* m_playButton = nullptr;
    QComboBox* m_speed;
    Scrubber* m_scrubber;
    QLabel* m_clock;
};

} // namespace tidemark
