#include "shell/screen_modes.h"

#include "forms/quick_settings.h"
#include "panels/join_panel.h"
#include "shell/tool_bar.h"

#include <QActionGroup>
#include <QDockWidget>
#include <QMainWindow>

namespace tidemark {
namespace {

/// Returns those that were on the screen.
QList<QWidget*> hideParts(QList<QWidget*> parts) {
    parts.removeIf([](const QWidget* part) { return part->isHidden(); });
    std::ranges::for_each(parts, &QWidget::hide);
    return parts;
}

} // namespace

ScreenModes::ScreenModes(QMainWindow& window, Parts parts)
    : QObject(&window), m_window(window), m_parts(std::move(parts)) {}

void ScreenModes::setTeaching(bool isTeaching) {
    if (std::exchange(m_isTeaching, isTeaching) == isTeaching)
        return;
    arrange();
    if (!m_isPresenting)
        setLessonWidth(m_window.fontMetrics().averageCharWidth() * (isTeaching ? 62 : 44));
}

void ScreenModes::setSketching(bool isInSandbox) {
    if (std::exchange(m_isSketching, isInSandbox) != isInSandbox)
        arrange();
}

void ScreenModes::setPresenting(bool isPresenting) {
    constexpr double kEnlargement = 1.6;
    m_isPresenting = isPresenting;
    m_window.setWindowState(m_window.windowState().setFlag(Qt::WindowFullScreen, isPresenting));
    if (isPresenting) {
        m_usualLessonWidth = m_parts.lessons->width();
        m_hiddenFrame = hideParts(m_isTeaching ? m_parts.frame : m_parts.frame + QList<QWidget*>{m_parts.lessons});
        QFont large;
        large.setPointSizeF(m_window.font().pointSizeF() * kEnlargement);
        m_window.setFont(large);
        setLessonWidth(m_window.width() * 3 / 10);
    } else {
        m_window.setFont(QFont());
        std::ranges::for_each(m_hiddenFrame, &QWidget::show);
        setLessonWidth(m_usualLessonWidth);
        m_parts.lessons->raise();
    }
    arrange();
}

void ScreenModes::arrange() {
    static const std::vector<std::string> kSliders{"window.size",
                                                   "window.slide",
                                                   "window.step",
                                                   "window.gap",
                                                   "window.count",
                                                   "engine.batch_interval",
                                                   "watermark.max_out_of_orderness",
                                                   "allowed_lateness"};
    if (isUsual())
        std::ranges::for_each(std::exchange(m_hiddenTools, std::nullopt).value_or(QList<QWidget*>()), &QWidget::show);
    else if (!m_hiddenTools)
        m_hiddenTools = hideParts(m_parts.tools);
    m_parts.studies->setEnabled(!m_isTeaching && !m_isPresenting);
    // The lesson on joins points at its tables, and an exercise has sliders of its own.
    using enum JoinPanel::Showing;
    m_parts.join->setShowing(m_isTeaching ? OnlyTables : m_isPresenting ? Nothing : Everything);
    std::vector<std::string> sliders = isUsual() || m_isTeaching ? std::vector<std::string>() : kSliders;
    if (!sliders.empty() && !m_isPresenting)
        sliders.insert(sliders.begin(), "window.type");
    m_parts.sliders->setVisible(!sliders.empty());
    m_parts.sliders->setKeys(sliders);
    m_parts.transport->arrange(m_isTeaching || m_isSketching, m_isPresenting);
}

void ScreenModes::setLessonWidth(int width) {
    m_window.resizeDocks({m_parts.lessons}, {width}, Qt::Horizontal);
}

} // namespace tidemark
