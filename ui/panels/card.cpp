#include "panels/card.h"

#include "state/theme.h"

#include <QFontDatabase>
#include <QLabel>
#include <QPainter>

namespace tidemark {

void Card::paintEvent(QPaintEvent* /*event*/) {
    const Theme theme(palette());
    QPainter painter(this);
    paintCard(painter, rect(), theme.card, theme.border);
}

LinkButton::LinkButton(const QString& text) : QPushButton(text) {
    setCursor(Qt::PointingHandCursor);
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
}

QSize LinkButton::sizeHint() const {
    return {fontMetrics().horizontalAdvance(text()) + 10, fontMetrics().height() + 8};
}

void LinkButton::paintEvent(QPaintEvent* /*event*/) {
    const Theme theme(palette());
    QPainter painter(this);
    if (hasFocus())
        paintCard(painter, rect(), Qt::transparent, theme.open);
    painter.setPen(isEnabled() ? theme.open : theme.muted);
    painter.drawText(rect(), Qt::AlignCenter, text());
}

QPushButton* makePrimaryButton(const QString& text) {
    auto* button = new QPushButton(text);
    button->setStyleSheet("QPushButton { background: #0072b2; color: white; font-weight: bold; padding: 3px 12px; "
                          "border: 2px solid #0072b2; border-radius: 5px }"
                          "QPushButton:hover, QPushButton:focus { border-color: #56b4e9 }"
                          "QPushButton:disabled { background: #8a949e; border-color: #8a949e }");
    return button;
}

void paintCard(QPainter& painter, const QRect& rect, const QColor& fill, const QColor& border) {
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(border);
    painter.setBrush(fill);
    painter.drawRoundedRect(QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
}

QFont codeFont() {
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setPointSizeF(QFont().pointSizeF() * 0.92);
    return font;
}

QLabel* makeHeading(const QString& text) {
    auto* label = new QLabel(text);
    label->setTextFormat(Qt::PlainText);
    QFont bold;
    bold.setBold(true);
    label->setFont(bold);
    return label;
}

QLabel* makeParagraph(const QString& text) {
    auto* label = new QLabel(text);
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    QSizePolicy policy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    policy.setHeightForWidth(true);
    label->setSizePolicy(policy);
    return label;
}

} // namespace tidemark
