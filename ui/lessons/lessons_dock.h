#pragma once

#include "lessons/lesson_guide.h"

#include <QDockWidget>

class QMenu;
class QStackedWidget;

namespace tidemark {

class FileCommands;
class StartPage;
class TimelineCanvas;

/// Holds the start page, or the lesson that is open. It also fills the Lessons menu.
class LessonsDock : public QDockWidget {
    Q_OBJECT

public:
    /// The start page also offers some of the actions that the window already has.
    LessonsDock(Workspace& workspace, FileCommands& files, TimelineCanvas& canvas, QMenu& menu, QWidget& window);

    LessonGuide& guide() { return *m_guide; }
    void showStartPage();

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    void fillMenu(QMenu& menu);
    void noteProgress();
    void goOn();
    void refresh();

    FileCommands& m_files;
    TimelineCanvas& m_canvas;
    LessonGuide* m_guide;
    QStackedWidget* m_pages;
    StartPage* m_startPage;
    QAction* m_back = nullptr;
    QAction* m_next = nullptr;
    bool m_wasSolved = false;
};

} // namespace tidemark
