#include "shell/presentation.h"

#include <QDockWidget>
#include <QMainWindow>

namespace tidemark {
namespace {

constexpr double kEnlargement = 1.6;

} // namespace

HiddenParts::HiddenParts(const QList<QWidget*>& parts) {
    for (QWidget* part : parts) {
        if (!part->isHidden())
            m_hidden << part;
        part->hide();
    }
}

HiddenParts::~HiddenParts() {
    for (QWidget* part : m_hidden)
        part->show();
}

Presentation::Presentation(QMainWindow& window, const QList<QWidget*>& parts, QDockWidget& notes)
    : m_window(window), m_notes(notes), m_notesWidth(notes.width()), m_hidden(parts) {
    window.setWindowState(window.windowState() | Qt::WindowFullScreen);
    QFont large;
    large.setPointSizeF(window.font().pointSizeF() * kEnlargement);
    window.setFont(large);
    window.resizeDocks({&notes}, {window.width() * 3 / 10}, Qt::Horizontal);
}

Presentation::~Presentation() {
    m_window.setFont(QFont());
    m_window.setWindowState(m_window.windowState() & ~Qt::WindowFullScreen);
    m_hidden.reset();
    m_window.resizeDocks({&m_notes}, {m_notesWidth}, Qt::Horizontal);
    m_notes.raise();
}

} // namespace tidemark
