#include "panels/tabbed_card.h"

#include "state/theme.h"

#include <QBoxLayout>
#include <QPainter>
#include <QTabBar>

namespace tidemark {
namespace {

/// Words with a line under the current one: framed tabs would fight with the card's own frame.
class FlatTabBar : public QTabBar {
protected:
    QSize tabSizeHint(int index) const override {
        return {fontMetrics().horizontalAdvance(tabText(index)) + 14, fontMetrics().height() + 8};
    }

    QSize minimumTabSizeHint(int index) const override { return tabSizeHint(index); }

    void paintEvent(QPaintEvent* /*event*/) override {
        const Theme theme(palette());
        QPainter painter(this);
        for (int index = 0; index < count(); ++index) {
            const QRect rect = tabRect(index);
            if (!isTabVisible(index))
                continue;
            const bool isCurrent = index == currentIndex();
            if (isCurrent && hasFocus())
                painter.fillRect(rect, withAlpha(theme.open, 0.12));
            if (isCurrent)
                painter.fillRect(rect.left() + 8, rect.bottom() - 2, rect.width() - 16, 2, theme.open);
            painter.setPen(isCurrent ? theme.text : theme.muted);
            painter.drawText(rect, Qt::AlignCenter, tabText(index));
        }
    }
};

} // namespace

TabbedCard::TabbedCard(const QString& name, const QStringList& titles)
    : m_tabs(new FlatTabBar), m_header(new QHBoxLayout) {
    m_tabs->setAccessibleName(name);
    m_tabs->setExpanding(false);
    m_tabs->setUsesScrollButtons(false);
    for (const QString& title : titles)
        m_tabs->addTab(title);
    m_header->addWidget(m_tabs);
    m_header->addStretch(1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 1, 4, 2);
    layout->setSpacing(1);
    layout->addLayout(m_header);
}

void TabbedCard::addContent(QWidget* content, int stretch) {
    static_cast<QBoxLayout*>(layout())->addWidget(content, stretch);
}

/// Qt forgets that the tabs need laying out if it is told what it knows already, and never asks for more room.
void TabbedCard::setTabShown(int index, bool isShown) {
    if (m_tabs->isTabVisible(index) != isShown)
        m_tabs->setTabVisible(index, isShown);
    m_tabs->updateGeometry();
}

void TabbedCard::addControl(QWidget* control) {
    m_header->addWidget(control);
}

} // namespace tidemark
