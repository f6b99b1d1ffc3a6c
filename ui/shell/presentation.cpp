#include "shell/presentation.h"

#include <QDockWidget>
#include <QMainWindow>

namespace tidemark {
namespace {

constexpr double kEnlargement = 1.6;

} // namespace

Presentation::Presentation(QMainWindow& window, const QList<QWidget*>& parts, QDockWidget& notes)
    : m_window(window), m_notes(notes), m_notesWidth(notes.width()) {
    for (QWidget* part : parts) {
        if (!part->isHidden())
            m_hidden << part;
        part->hide();
    }
    QFont large;
    large.setPointSizeF(window.font().pointSizeF() * kEnlargement);
    window.setFont(large);
    window.resizeDocks({&notes}, {window.width() * 3 / 10}, Qt::Horizontal);
}

Presentation::~Presentation() {
    m_window.setFont(QFont());
    for (QWidget* part : m_hidden)
        part->show();
    m_window.resizeDocks({&m_notes}, {m_notesWidth}, Qt::Horizontal);
    m_notes.raise();
}

} // namespace tidemark
