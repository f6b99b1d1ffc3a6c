#include "job/stage_map.h"

#include "forms/form_text.h"
#include "model/text.h"
#include "panels/card.h"
#include "state/theme.h"
#include "timeline/glyphs.h"

#include <QAbstractButton>
#include <QPainter>
#include <QPainterPath>
#include <QScrollBar>

namespace tidemark {
namespace {

QFont smallFontOf(const QWidget& widget, bool isBold = false) {
    QFont font = widget.font();
    font.setPointSizeF(font.pointSizeF() * 0.9);
    font.setBold(isBold);
    return font;
}

} // namespace

class StageMap::StageButton : public QAbstractButton {
public:
    using QAbstractButton::QAbstractButton;

    /// The numbers are those of the findings about it.
    void display(const StageCard& card, const std::vector<std::size_t>& findings) {
        if (m_card == card && m_findings == findings)
            return;
        if (m_card.title != card.title)
            m_widest = 0;
        m_card = card;
        m_findings = findings;
        QStringList lines;
        m_widest = std::max(m_widest, QFontMetrics(smallFontOf(*this, true)).horizontalAdvance(formText(card.title)) +
                                          static_cast<int>(findings.size()) * (lineHeight() + 2));
        for (const StageCard::Line& line : card.lines) {
            lines << formText(line.text);
            m_widest = std::max(m_widest, QFontMetrics(smallFontOf(*this)).horizontalAdvance(lines.back()));
        }
        setAccessibleName(formText(card.title));
        setAccessibleDescription(lines.join(", "));
        update();
    }

    /// It only widens, so that the row holds still while the figures change.
    QSize sizeHint() const override {
        return {m_widest + 13, (1 + static_cast<int>(m_card.lines.size())) * lineHeight() + 7};
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        const Theme theme(palette());
        QPainter painter(this);
        painter.setOpacity(isEnabled() ? 1 : 0.5);
        paintCard(painter, rect(), theme.card, theme.border);
        if (isChecked() || hasFocus()) {
            paintCard(painter, rect(), withAlpha(theme.open, isChecked() ? 0.12 : 0), theme.open);
            paintCard(painter, rect().adjusted(1, 1, -1, -1), Qt::transparent,
                      isChecked() ? theme.open : Qt::transparent);
        }
        QRect line(6, 3, width() - 9, lineHeight());
        for (std::size_t index = 0; index < m_findings.size(); ++index) {
            const int right = line.right() - static_cast<int>(m_findings.size() - index) * (lineHeight() + 1);
            paintBadge(painter, theme, QRectF(right + 1, line.top(), lineHeight(), lineHeight()), m_findings[index]);
        }
        painter.setFont(smallFontOf(*this, true));
        painter.setPen(theme.text);
        painter.drawText(line, Qt::AlignVCenter, formText(m_card.title));
        painter.setFont(smallFontOf(*this));
        for (const StageCard::Line& each : m_card.lines) {
            line.translate(0, lineHeight());
            painter.setPen(each.tone == Tone::Neutral ? theme.muted : theme.textOf(each.tone));
            painter.drawText(line, Qt::AlignVCenter, formText(each.text));
        }
    }

private:
    int lineHeight() const { return QFontMetrics(smallFontOf(*this)).height(); }

    StageCard m_card;
    std::vector<std::size_t> m_findings;
    int m_widest = 0;
};

StageMap::StageMap(Workspace& workspace) : m_workspace(workspace) {
    setObjectName("stages");
    setAccessibleName(tr("Stages"));
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setBackgroundRole(QPalette::Base);
    setWidget(new QWidget);
    widget()->installEventFilter(this);
    setAlignment(Qt::AlignCenter);
    hide();
    connect(&workspace.link, &SessionLink::detailsChanged, this, &StageMap::refresh);
    connect(&workspace.document, &ScenarioDocument::edited, this, [this] { setEnabled(!m_workspace.showsOldJob()); });
}

void StageMap::refresh() {
    const Frame& frame = m_workspace.link.frame();
    setVisible(frame.picture && frame.picture->job);
    if (isHidden())
        return;
    const JobPicture& job = *frame.picture->job;
    m_cards = job.stages;
    while (m_buttons.size() < m_cards.size()) {
        const auto stage = static_cast<std::uint32_t>(m_buttons.size());
        StageButton* button = m_buttons.emplace_back(new StageButton(widget()));
        button->setObjectName(QString("stage%1").arg(stage));
        button->setCheckable(true);
        button->setAutoExclusive(true);
        button->setCursor(Qt::PointingHandCursor);
        connect(button, &QAbstractButton::clicked, this, [this, stage] { m_workspace.view.chooseStage(stage); });
    }
    for (std::size_t stage = 0; stage < m_buttons.size(); ++stage) {
        m_buttons[stage]->setVisible(stage < m_cards.size());
        std::vector<std::size_t> findings;
        for (std::size_t index = 0; index < frame.findings.size() && !frame.hasOldFindings; ++index) {
            if (frame.findings[index].stage == stage)
                findings.push_back(index + 1);
        }
        if (stage < m_cards.size())
            m_buttons[stage]->display(m_cards[stage], findings);
    }
    layOut();
    if (StageButton* selected = m_buttons[job.stage]; !selected->isChecked() && m_workspace.link.isUpToDate()) {
        selected->setChecked(true);
        ensureWidgetVisible(selected, 20, 4);
    }
}

/// A stage stands to the right of all its inputs, level with them where there is room.
void StageMap::layOut() {
    constexpr int kGap = 4;
    const QFontMetrics metrics(smallFontOf(*this));
    std::vector<std::size_t> columnOf;
    std::vector<int> widths(m_cards.size());
    std::vector<int> gaps(m_cards.size());
    for (const StageCard& card : m_cards) {
        std::size_t column = 0;
        for (const StageId input : card.inputs) {
            column = std::max(column, columnOf[input] + 1);
            gaps[columnOf[input]] = std::max(
                gaps[columnOf[input]], metrics.horizontalAdvance(formText(formatCount(m_cards[input].given))) + 10);
        }
        widths[column] = std::max(widths[column], m_buttons[columnOf.size()]->sizeHint().width());
        columnOf.push_back(column);
    }
    std::vector<int> bottoms(m_cards.size(), kGap);
    QRect all;
    for (std::size_t stage = 0; stage < m_cards.size(); ++stage) {
        const std::size_t column = columnOf[stage];
        const QSize size(widths[column], m_buttons[stage]->sizeHint().height());
        int left = kGap;
        for (std::size_t before = 0; before < column; ++before)
            left += widths[before] + gaps[before];
        int middle = 0;
        for (const StageId input : m_cards[stage].inputs)
            middle += m_buttons[input]->geometry().center().y() / static_cast<int>(m_cards[stage].inputs.size());
        const QRect place(QPoint(left, std::max(bottoms[column], middle - size.height() / 2)), size);
        m_buttons[stage]->setGeometry(place);
        bottoms[column] = place.bottom() + 1 + kGap;
        all |= place;
    }
    widget()->resize(all.right() + kGap, all.bottom() + kGap);
    widget()->update();
    const int bar = widget()->width() > width() ? horizontalScrollBar()->sizeHint().height() : 0;
    // It does not shrink for a line that comes and goes, since the plot would jump.
    const int needed = std::min(widget()->height(), metrics.height() * 12) + bar + 2;
    if (needed > maximumHeight() || needed < maximumHeight() - 2 * metrics.height() - bar)
        setFixedHeight(needed);
}

void StageMap::paintEdges() {
    const Theme theme(palette());
    QPainter painter(widget());
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(smallFontOf(*this));
    for (std::size_t stage = 0; stage < m_cards.size(); ++stage) {
        const std::vector<StageId>& inputs = m_cards[stage].inputs;
        const QRectF target = m_buttons[stage]->geometry();
        for (const StageId input : inputs) {
            const QRectF source = m_buttons[input]->geometry();
            const QPointF from(source.right(), source.center().y());
            const QPointF to(target.left() - 1, std::clamp(from.y(), target.top() + 8, target.bottom() - 8));
            const double bend = std::max(from.x(), to.x() - 14);
            QPainterPath path(from);
            path.lineTo(bend, from.y());
            path.cubicTo({bend + 7, from.y()}, {to.x() - 10, to.y()}, to);
            painter.strokePath(path, QPen(theme.muted, 1.1));
            paintEdgeArrow(painter, theme.muted, to, {1, 0}, 2.6);
            painter.setPen(theme.muted);
            const double baseline = to.y() < from.y() - 2 ? painter.fontMetrics().ascent() + 1 : -4;
            painter.drawText(from + QPointF(3, baseline), formText(formatCount(m_cards[input].given)));
        }
    }
}

bool StageMap::eventFilter(QObject* watched, QEvent* event) {
    if (watched == widget() && event->type() == QEvent::Paint)
        paintEdges();
    return QScrollArea::eventFilter(watched, event);
}

} // namespace tidemark
