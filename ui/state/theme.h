#pragma once

#include "analysis/explanation.h"

#include <QColor>
#include <QIcon>
#include <QPalette>

namespace tidemark {

enum class ThemeChoice { System, Light, Dark };

/// The colours that carry meaning, fitted to a light or dark palette. They are Okabe and Ito's, which stay distinct
/// under colour blindness.
struct Theme {
    bool isDark;
    QColor card;
    QColor text;
    QColor muted;
    QColor border;
    QColor grid;
    QColor open;
    QColor fired;
    QColor late;
    QColor lost;
    /// It differs from every mark by its lightness alone.
    QColor watermark;

    explicit Theme(const QPalette& palette);

    QColor of(Tone tone) const;
    /// The same, with enough contrast for small text.
    QColor textOf(Tone tone) const;
    /// For telling keys or inputs apart.
    QColor series(std::size_t index) const;
};

QColor withAlpha(QColor color, double alpha);

QPalette lightPalette();
void applyTheme(ThemeChoice choice);

/// An icon from the resources that takes the colour of the text, whatever the palette.
QIcon themedIcon(const QString& name);

} // namespace tidemark
