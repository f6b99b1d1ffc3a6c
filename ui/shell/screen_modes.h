#pragma once

#include <QList>
#include <QObject>

#include <optional>

class QActionGroup;
class QDockWidget;
class QMainWindow;
class QWidget;

namespace tidemark {

class JoinPanel;
class QuickSettings;
class ToolBar;

/// Leaves the screen to the timeline in a lesson, a sandbox or a presentation, and brings the rest back afterwards.
class ScreenModes : public QObject {
public:
    struct Parts {
        /// Hidden in each of them.
        QList<QWidget*> tools;
        /// Hidden in a presentation, even if the user has brought them back during a lesson.
        QList<QWidget*> frame;
        QDockWidget* lessons;
        QActionGroup* studies;
        JoinPanel* join;
        QuickSettings* sliders;
        ToolBar* transport;
    };

    ScreenModes(QMainWindow& window, Parts parts);

    void setTeaching(bool isTeaching);
    void setSketching(bool isInSandbox);
    /// A presentation fills the screen, and has large type.
    void setPresenting(bool isPresenting);
    bool isUsual() const { return !m_isTeaching && !m_isPresenting && !m_isSketching; }

private:
    void arrange();
    void setLessonWidth(int width);

    QMainWindow& m_window;
    Parts m_parts;
    bool m_isTeaching = false;
    bool m_isPresenting = false;
    bool m_isSketching = false;
    /// The parts that were on the screen when they were hidden. The tools have no list while they are shown.
    std::optional<QList<QWidget*>> m_hiddenTools;
    QList<QWidget*> m_hiddenFrame;
    int m_usualLessonWidth = 0;
};

} // namespace tidemark
