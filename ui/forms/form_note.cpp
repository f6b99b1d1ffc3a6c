#include "forms/form_note.h"

#include <QEvent>
#include <QRegularExpression>

namespace tidemark {

FormNote::FormNote(QWidget* parent) : QLabel(parent) {
    setTextFormat(Qt::PlainText);
    setWordWrap(true);
    setMinimumWidth(1);
    hide();
}

void FormNote::say(const QString& text, Tone tone) {
    constexpr int kMaxLength = 400;
    static const QRegularExpression kLongWord(R"((\S{26})(?=\S))");
    QString shown = text.size() > kMaxLength ? text.left(kMaxLength) + "…" : text;
    // Zero-width spaces let a long word wrap.
    setText(shown.replace(kLongWord, "\\1\u200B"));
    setVisible(!text.isEmpty());
    m_tone = tone;
    recolour();
}

void FormNote::changeEvent(QEvent* event) {
    QLabel::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        recolour();
}

void FormNote::recolour() {
    // A palette has no colour for errors; these two reach 4.5:1 on light and dark windows.
    const bool isDark = palette().color(QPalette::Window).lightnessF() < 0.5F;
    const QColor error = isDark ? QColor(0xFF, 0x9A, 0x62) : QColor(0xB0, 0x3E, 0x00);
    setForegroundRole(m_tone == Tone::Error ? QPalette::BrightText : QPalette::PlaceholderText);
    if (palette().color(QPalette::BrightText) != error) {
        QPalette colours;
        colours.setColor(QPalette::BrightText, error);
        setPalette(colours);
    }
}

} // namespace tidemark
