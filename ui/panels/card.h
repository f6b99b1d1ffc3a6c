#pragma once

#include <QPushButton>

class QLabel;

namespace tidemark {

/// A rounded surface in the colour of a text field, for content that is read rather than edited.
class Card : public QWidget {
public:
    using QWidget::QWidget;

protected:
    void paintEvent(QPaintEvent* event) override;
};

/// A command of lesser rank, which looks like a link.
class LinkButton : public QPushButton {
public:
    explicit LinkButton(const QString& text);

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return sizeHint(); }

protected:
    void paintEvent(QPaintEvent* event) override;
};

/// The one thing to do next.
QPushButton* makePrimaryButton(const QString& text);

void paintCard(QPainter& painter, const QRect& rect, const QColor& fill, const QColor& border);

/// For the lines of a script.
QFont codeFont();
QLabel* makeHeading(const QString& text);

/// Wraps, can be selected, shows markup as it is written, and never widens its parent.
QLabel* makeParagraph(const QString& text = {});

} // namespace tidemark
