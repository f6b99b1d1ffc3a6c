#pragma once

#include <QList>
#include <QWidget>

class QDockWidget;
class QMainWindow;

namespace tidemark {

/// For as long as it lives, the window has large type and hides the given parts.
class Presentation {
public:
    /// `notes` is a dock that stays, and gets room for the large type.
    Presentation(QMainWindow& window, const QList<QWidget*>& parts, QDockWidget& notes);
    Presentation(const Presentation&) = delete;
    Presentation& operator=(const Presentation&) = delete;
    ~Presentation();

private:
    QMainWindow& m_window;
    QDockWidget& m_notes;
    int m_notesWidth;
    QList<QWidget*> m_hidden;
};

} // namespace tidemark
