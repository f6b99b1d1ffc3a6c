#include "state/theme.h"

#include "state/legible_style.h"

#include <QApplication>
#include <QIconEngine>
#include <QPainter>
#include <QSvgRenderer>
#include <QToolTip>

#include <array>
#include <mutex>

namespace tidemark {
namespace {

QColor blend(const QColor& from, const QColor& to, float share) {
    const auto mix = [&](float a, float b) { return a + (b - a) * share; };
    return QColor::fromRgbF(mix(from.redF(), to.redF()), mix(from.greenF(), to.greenF()),
                            mix(from.blueF(), to.blueF()));
}

QPalette makePalette(const QColor& window, const QColor& base, const QColor& button, const QColor& text) {
    QPalette palette(button, window);
    palette.setColor(QPalette::Base, base);
    palette.setColor(QPalette::AlternateBase, blend(base, window, 0.7F));
    palette.setColor(QPalette::ToolTipBase, base);
    palette.setColor(QPalette::Highlight, QColor(0x0072b2));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, QColor(base.lightness() < 128 ? 0x56b4e9 : 0x0072b2));
    palette.setColor(QPalette::PlaceholderText, blend(base, text, 0.55F));
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, blend(window, text, 0.4F));
    }
    return palette;
}

class TintedIconEngine : public QIconEngine {
public:
    explicit TintedIconEngine(QString path) : m_path(std::move(path)) {}

    QIconEngine* clone() const override { return new TintedIconEngine(m_path); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override {
        painter->drawPixmap(rect, pixmap(rect.size() * painter->device()->devicePixelRatioF(), mode, state));
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State /*state*/) override {
        QPixmap pixmap(size);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        QSvgRenderer(m_path).render(&painter);
        painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
        const auto group = mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active;
        painter.fillRect(pixmap.rect(), QApplication::palette().color(group, QPalette::ButtonText));
        return pixmap;
    }

private:
    QString m_path;
};

} // namespace

Theme::Theme(const QPalette& palette)
    : isDark(palette.color(QPalette::Base).lightness() < 128), card(palette.color(QPalette::Base)),
      text(palette.color(QPalette::Active, QPalette::Text)), muted(blend(card, text, 0.65F)),
      border(blend(card, text, 0.16F)), grid(blend(card, text, 0.07F)), open(isDark ? 0x56b4e9 : 0x0072b2),
      fired(isDark ? 0x2fc79b : 0x009e73), late(0xe69f00), lost(isDark ? 0xff7a3d : 0xd55e00), watermark(text) {}

QColor Theme::of(Tone tone) const {
    const std::array colors{muted, open, fired, late, lost};
    return colors.at(static_cast<std::size_t>(tone));
}

QColor Theme::textOf(Tone tone) const {
    if (tone == Tone::Neutral)
        return text;
    return isDark || tone == Tone::Open ? of(tone) : of(tone).darker(tone == Tone::Late ? 150 : 118);
}

QColor Theme::series(std::size_t index) const {
    const std::array colors{open, QColor(0xcc79a7), muted, fired, QColor(isDark ? 0xf0e442 : 0x56b4e9)};
    return colors.at(index % colors.size());
}

QColor withAlpha(QColor color, double alpha) {
    color.setAlphaF(static_cast<float>(alpha));
    return color;
}

QPalette lightPalette() {
    return makePalette(0xf3f4f6, 0xffffff, 0xfafafb, 0x1f2430);
}

void applyTheme(ThemeChoice choice) {
    static const QPalette system = QApplication::palette();
    static std::once_flag styling;
    std::call_once(styling, [] { QApplication::setStyle(new LegibleStyle); });
    const QPalette palette = choice == ThemeChoice::System ? system
                             : choice == ThemeChoice::Dark ? makePalette(0x24282e, 0x1a1d22, 0x30353d, 0xe4e7eb)
                                                           : lightPalette();
    QApplication::setPalette(palette);
    QToolTip::setPalette(palette);
}

QIcon themedIcon(const QString& name) {
    return QIcon(new TintedIconEngine(":/icons/" + name + ".svg"));
}

} // namespace tidemark
