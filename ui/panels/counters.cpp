#include "panels/counters.h"

#include "model/text.h"
#include "model/time_text.h"
#include "panels/card.h"
#include "panels/term_tips.h"
#include "timeline/glyphs.h"

#include <QAbstractButton>
#include <QBoxLayout>
#include <QLabel>
#include <QPainter>

namespace tidemark {

/// Its text is the figure, and its accessible name the caption.
class Counter : public QAbstractButton {
public:
    Counter(const QString& name, const QString& caption, std::optional<Fate> fate = std::nullopt) : m_fate(fate) {
        setObjectName(name);
        setAccessibleName(caption);
        setToolTip(termToolTip(caption));
        setFocusPolicy(Qt::TabFocus);
        setCursor(Qt::PointingHandCursor);
        setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
    }

    void showFigure(const std::string& figure) {
        setText(QString::fromStdString(figure));
        setAccessibleDescription(text());
    }

    /// Digits are equally wide, so the line holds still while they change.
    QSize sizeHint() const override {
        return {captionStart() + fontMetrics().horizontalAdvance(accessibleName()) + 10, fontMetrics().height() + 6};
    }
    QSize minimumSizeHint() const override { return {10, sizeHint().height()}; }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        const Theme theme(palette());
        QPainter painter(this);
        paintCard(painter, rect(), Qt::transparent, hasFocus() ? theme.open : Qt::transparent);
        if (m_fate)
            paintFate(painter, theme, *m_fate, QPointF(8, height() / 2.0), 3);
        painter.setPen(theme.muted);
        const QRect caption = rect().adjusted(captionStart(), 0, 0, 0);
        painter.drawText(caption, Qt::AlignVCenter,
                         fontMetrics().elidedText(accessibleName(), Qt::ElideRight, caption.width()));
        painter.setFont(bold());
        painter.setPen(theme.text);
        painter.drawText(rect().adjusted(figureStart(), 0, 0, 0), Qt::AlignVCenter, text());
    }

private:
    QFont bold() const {
        QFont heavy = font();
        heavy.setBold(true);
        return heavy;
    }
    int figureStart() const { return m_fate ? 16 : 3; }
    int captionStart() const { return figureStart() + QFontMetrics(bold()).horizontalAdvance(text()) + 4; }
    std::optional<Fate> m_fate;
};

Counters::Counters(Workspace& workspace, QWidget* parent)
    : QWidget(parent), m_workspace(workspace), m_unfinished(new QLabel(tr("So far: "))),
      m_onTime(new Counter("onTimeCount", tr("on time"), Fate::OnTime)),
      m_late(new Counter("lateCount", tr("late"), Fate::Late)),
      m_lost(new Counter("lostCount", tr("dropped"), Fate::Dropped)),
      m_open(new Counter("openCount", tr("open windows"))), m_fired(new Counter("firedCount", tr("results"))),
      m_lag(new Counter("watermarkLag", tr("watermark lag"))) {
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_unfinished);
    m_unfinished->hide();
    const std::array tables{std::pair(m_onTime, TableKind::Events), std::pair(m_late, TableKind::Events),
                            std::pair(m_lost, TableKind::Dropped), std::pair(m_open, TableKind::Open),
                            std::pair(m_fired, TableKind::Fired)};
    for (const auto& [card, table] : tables) {
        layout->addWidget(card);
        connect(card, &QAbstractButton::clicked, this, [this, kind = table] { emit tableWanted(kind); });
    }
    layout->addWidget(m_lag);
    m_lag->setToolTip(termToolTip(m_lag->accessibleName(), tr("Click to see what holds the watermark back.")));
    connect(m_lag, &QAbstractButton::clicked, this, &Counters::watermarkWanted);
    connect(&workspace.link, &SessionLink::detailsChanged, this, &Counters::refresh);
}

void Counters::refresh() {
    const Picture* picture = m_workspace.link.picture();
    if (picture == nullptr)
        return;
    const Counts& counts = picture->found ? *picture->found : picture->counts;
    const Frame& frame = m_workspace.link.frame();
    const bool isUnfinished =
        (frame.isUnfinished && !frame.isOutlined) || (frame.progress && !frame.isReplaying && frame.isAtEnd);
    // Until a search has ended, the counts are those of all events.
    const bool isSearching = m_workspace.view.request().isNarrowed() && !picture->found;
    const auto figureOf = [&](std::int64_t count) { return isSearching ? "…" : formatCount(count); };
    m_unfinished->setVisible(isUnfinished && !isSearching);
    m_onTime->showFigure(figureOf(counts.of(Fate::OnTime)));
    m_late->showFigure(figureOf(counts.of(Fate::Late)));
    m_lost->showFigure(figureOf(counts.lost()));
    m_lost->setAccessibleName(counts.of(Fate::Partial) > 0 ? tr("lost") : tr("dropped"));
    m_lost->setToolTip(
        termToolTip(m_lost->accessibleName(),
                    tr("Dropped: %L1. Partial: %L2.").arg(counts.of(Fate::Dropped)).arg(counts.of(Fate::Partial))));
    m_open->setAccessibleName(counts.openWindows == 1 ? tr("open window") : tr("open windows"));
    m_fired->setAccessibleName(counts.fired == 1 ? tr("result") : tr("results"));
    m_open->showFigure(figureOf(counts.openWindows));
    m_fired->showFigure(figureOf(counts.fired));
    m_lag->setVisible(picture->watermark != kPlusInfinity && !isUnfinished);
    m_lag->setAccessibleName(picture->timeline.taskName.empty() ? tr("watermark lag") : tr("slowest task's lag"));
    if (isFinite(picture->watermark))
        m_lag->showFigure(describeDuration(elapsed(picture->watermark, picture->position.clock)));
    else
        m_lag->showFigure("–");
}

} // namespace tidemark
