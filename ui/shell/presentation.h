#pragma once

#include <QList>
#include <QWidget>
#include <optional>

class QDockWidget;
class QMainWindow;

namespace tidemark {

/// Hides these parts for as long as it lives, and then shows those again that it found on the screen.
class HiddenParts {
public:
    explicit HiddenParts(const QList<QWidget*>& parts);
    HiddenParts(const HiddenParts&) = delete;
    HiddenParts& operator=(const HiddenParts&) = delete;
    ~HiddenParts();

private:
    QList<QWidget*> m_hidden;
};

/// For as long as it lives, the window fills the screen, has large type and hides the given parts.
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
    std::optional<HiddenParts> m_hidden;
};

} // namespace tidemark
