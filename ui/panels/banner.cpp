#include "panels/banner.h"

#include "panels/card.h"
#include "state/theme.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QToolButton>

namespace tidemark {

Banner::Banner(QWidget* parent) : QWidget(parent), m_text(makeParagraph()) {
    setObjectName("banner");
    auto* dismiss = new QToolButton;
    dismiss->setText(tr("Dismiss"));
    connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(10, 6, 6, 6);
    layout->addWidget(m_text, 1);
    layout->addWidget(dismiss, 0, Qt::AlignTop);
    hide();
}

void Banner::say(const QString& text) {
    constexpr int kMostLines = 6;
    const QString shown = text.section('\n', 0, kMostLines - 1).left(1000);
    m_text->setText(shown.size() < text.size() ? shown + " …" : shown);
    setVisible(!text.isEmpty());
}

void Banner::paintEvent(QPaintEvent* /*event*/) {
    const Theme theme(palette());
    QPainter painter(this);
    paintCard(painter, rect(), withAlpha(theme.lost, 0.12), withAlpha(theme.lost, 0.6));
}

} // namespace tidemark
