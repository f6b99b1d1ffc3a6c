#include "forms/form_note.h"

#include <QPainter>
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
    update();
}

void FormNote::paintEvent(QPaintEvent* /*event*/) {
    // A palette has no colour for errors; these two reach 4.5:1 on light and dark windows.
    const bool isDark = palette().color(QPalette::Window).lightnessF() < 0.5F;
    const QColor error = isDark ? QColor(0xFF, 0x9A, 0x62) : QColor(0xB0, 0x3E, 0x00);
    QColor hint = palette().color(QPalette::WindowText);
    hint.setAlphaF(0.7F);
    QPainter painter(this);
    painter.setPen(m_tone == Tone::Error ? error : hint);
    painter.drawText(contentsRect(), Qt::AlignVCenter | Qt::TextWordWrap, text());
}

} // namespace tidemark
