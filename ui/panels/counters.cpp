#include "panels/counters.h"

#include "model/text.h"
#include "model/time_text.h"
#include "panels/card.h"
#include "panels/term_tips.h"
#include "timeline/glyphs.h"

#include <QAbstractButton>
#include <QBoxLayout>
#include <QPainter>

namespace tidemark {

/// Its text is the figure, and its accessible name the caption.
class CounterCard : public QAbstractButton {
public:
    CounterCard(const QString& name, const QString& caption, std::optional<Fate> fate = std::nullopt) : m_fate(fate) {
        setObjectName(name);
        setAccessibleName(caption);
        setToolTip(termToolTip(caption));
        setFocusPolicy(Qt::TabFocus);
        setCursor(Qt::PointingHandCursor);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    }

    void showFigure(const std::string& figure) {
        setText(QString::fromStdString(figure));
        setAccessibleDescription(text());
    }

    QSize sizeHint() const override { return {100, fontMetrics().height() * 5 / 2 + 8}; }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        const Theme theme(palette());
        QPainter painter(this);
        paintCard(painter, rect(), theme.card, hasFocus() ? palette().color(QPalette::Highlight) : theme.border);
        const QRect room = rect().adjusted(10, 4, -6, -5);
        painter.setPen(theme.muted);
        painter.drawText(room, Qt::AlignBottom,
                         fontMetrics().elidedText(accessibleName(), Qt::ElideRight, room.width()));
        QFont large = font();
        large.setBold(true);
        large.setPointSizeF(large.pointSizeF() * 1.35);
        if (const int width = QFontMetrics(large).horizontalAdvance(text()); width > room.width())
            large.setPointSizeF(large.pointSizeF() * std::max(room.width(), 20) / width * 0.97);
        painter.setFont(large);
        painter.setPen(theme.text);
        painter.drawText(room, Qt::AlignTop, text());
        if (m_fate && QFontMetrics(large).horizontalAdvance(text()) < room.width() - 20)
            paintFate(painter, theme, *m_fate,
                      QPointF(room.right() - 8, room.top() + QFontMetrics(large).height() / 2.0), 3.4);
    }

private:
    std::optional<Fate> m_fate;
};

Counters::Counters(Workspace& workspace, QWidget* parent)
    : QWidget(parent), m_workspace(workspace), m_onTime(new CounterCard("onTimeCount", tr("on time"), Fate::OnTime)),
      m_late(new CounterCard("lateCount", tr("late, accepted"), Fate::Late)),
      m_lost(new CounterCard("lostCount", tr("dropped"), Fate::Dropped)),
      m_open(new CounterCard("openCount", tr("open windows"))), m_fired(new CounterCard("firedCount", tr("results"))),
      m_lag(new CounterCard("watermarkLag", tr("watermark lag"))) {
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    const std::array tables{std::pair(m_onTime, TableKind::Events), std::pair(m_late, TableKind::Events),
                            std::pair(m_lost, TableKind::Dropped), std::pair(m_open, TableKind::Open),
                            std::pair(m_fired, TableKind::Fired)};
    for (const auto& [card, table] : tables) {
        layout->addWidget(card, 1);
        connect(card, &QAbstractButton::clicked, this,
                [this, kind = table] { m_workspace.view.set(&ViewRequest::table, kind); });
    }
    layout->addWidget(m_lag, 1);
    m_lag->setToolTip(termToolTip(m_lag->accessibleName(), tr("Click to see what holds the watermark back.")));
    connect(m_lag, &QAbstractButton::clicked, this,
            [this] { m_workspace.view.set(&ViewRequest::selection, Selection()); });
    connect(&workspace.link, &SessionLink::detailsChanged, this, &Counters::refresh);
}

void Counters::refresh() {
    const Picture* picture = m_workspace.link.picture();
    if (picture == nullptr)
        return;
    const Counts& counts = picture->found ? *picture->found : picture->counts;
    const bool isUnfinished = m_workspace.link.frame().isUnfinished;
    const auto figureOf = [&](std::int64_t count) { return formatCount(count) + (isUnfinished ? " so far" : ""); };
    m_onTime->showFigure(figureOf(counts.of(Fate::OnTime)));
    m_late->showFigure(figureOf(counts.of(Fate::Late)));
    m_lost->showFigure(figureOf(counts.lost()));
    m_lost->setAccessibleName(counts.of(Fate::Partial) > 0 ? tr("lost") : tr("dropped"));
    m_lost->setToolTip(
        termToolTip(m_lost->accessibleName(),
                    tr("Dropped: %L1. Partial: %L2.").arg(counts.of(Fate::Dropped)).arg(counts.of(Fate::Partial))));
    m_open->showFigure(figureOf(counts.openWindows));
    m_fired->showFigure(figureOf(counts.fired));
    m_lag->setAccessibleName(picture->timeline.taskName.empty() ? tr("watermark lag") : tr("slowest task's lag"));
    if (isUnfinished)
        m_lag->showFigure("–");
    else if (isFinite(picture->watermark))
        m_lag->showFigure(describeDuration(elapsed(picture->watermark, picture->position.clock)));
    else
        m_lag->showFigure(picture->watermark == kPlusInfinity ? "ended" : "–");
}

} // namespace tidemark
