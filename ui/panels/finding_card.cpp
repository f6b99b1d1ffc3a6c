#include "panels/finding_card.h"

#include "analysis/fix_trial.h"
#include "forms/form_text.h"
#include "panels/copy_for_engine.h"
#include "panels/rich_text.h"
#include "timeline/glyphs.h"

#include <QBoxLayout>
#include <QEvent>
#include <QLabel>
#include <QPainter>

namespace tidemark {
namespace {

/// Its text is the finding's number. It lets the keyboard open the card.
class Badge : public QAbstractButton {
public:
    Badge() { setFixedSize(fontMetrics().height() + 4, fontMetrics().height() + 4); }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        const Theme theme(palette());
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        if (hasFocus())
            paintCard(painter, rect(), Qt::transparent, theme.open);
        paintBadge(painter, theme, rect().adjusted(1, 1, -1, -1), text().toUInt());
    }
};

} // namespace

FindingCard::FindingCard(Workspace& workspace)
    : m_workspace(workspace), m_badge(new Badge), m_title(makeParagraph()), m_text(makeParagraph()),
      m_change(makeParagraph()), m_effect(makeParagraph()), m_fix(makePrimaryButton(tr("Apply"))),
      m_show(new LinkButton(tr("Show me"))),
      m_copy(new CopyForEngine(workspace, [this] { return m_finding.fix.value(); })),
      m_tune(new LinkButton(tr("Tune"))) {
    QFont bold;
    bold.setBold(true);
    m_title->setFont(bold);
    m_title->setTextInteractionFlags(Qt::NoTextInteraction);
    auto* header = new QHBoxLayout;
    header->addWidget(m_badge, 0, Qt::AlignTop);
    header->addWidget(m_title, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 5, 6, 5);
    layout->setSpacing(4);
    layout->addLayout(header);
    layout->addWidget(m_body = makeBody());
    connect(m_badge, &QAbstractButton::clicked, this, [this] { emit chosen(Finding(m_finding)); });
    connect(m_show, &QPushButton::clicked, this, [this] { m_workspace.show(Finding(m_finding)); });
    connect(m_fix, &QPushButton::clicked, this, [this] { m_workspace.apply(Fix(m_finding.fix.value())); });
    connect(m_tune, &QPushButton::clicked, this, &FindingCard::tuningWanted);
}

QWidget* FindingCard::makeBody() {
    m_effect->setTextFormat(Qt::RichText);
    m_change->setStyleSheet("background: rgba(0, 158, 115, 40); border-radius: 4px; padding: 3px");
    auto* buttons = new QHBoxLayout;
    buttons->setSpacing(0);
    for (QPushButton* button : {m_fix, m_show, m_copy, m_tune})
        buttons->addWidget(button);
    buttons->addStretch(1);
    auto* body = new QWidget;
    auto* layout = new QVBoxLayout(body);
    layout->setContentsMargins(2, 0, 0, 2);
    layout->setSpacing(4);
    for (QLabel* label : {m_text, m_change, m_effect})
        layout->addWidget(label);
    layout->addLayout(buttons);
    return body;
}

void FindingCard::display(const Finding& finding, std::size_t number, bool isOpen) {
    m_badge->setText(QString::number(number));
    if (m_body->isHidden() == isOpen)
        update();
    m_body->setVisible(isOpen);
    setCursor(isOpen ? Qt::ArrowCursor : Qt::PointingHandCursor);
    if (std::exchange(m_finding, finding) != finding)
        fillBody();
}

void FindingCard::fillBody() {
    const Finding& finding = m_finding;
    m_title->setText(formText(finding.title));
    m_badge->setAccessibleName(tr("Open the finding: %1").arg(m_title->text()));
    m_text->setText(formText(finding.describe()));
    const bool hasLines = finding.fix && !finding.fix->difference.empty();
    m_change->setTextFormat(hasLines ? Qt::RichText : Qt::PlainText);
    m_change->setText(hasLines ? differenceHtml(finding.fix->difference, Theme(palette()))
                               : formText(finding.fix.value_or(Fix()).label));
    m_change->setFont(hasLines ? codeFont() : QFont());
    m_effect->setText(finding.effect ? effectHtml(effectTable(*finding.effect), Theme(palette())) : QString());
    m_effect->setAccessibleName(finding.effect ? formText(describeEffect(*finding.effect)) : QString());
    m_fix->setAccessibleName(tr("Apply: %1").arg(finding.fix ? formText(finding.fix->label) : QString()));
    for (const auto& [part, name, isShown] : std::initializer_list<std::tuple<QWidget*, const char*, bool>>{
             {m_badge, "open", true},
             {m_change, "change", finding.fix.has_value()},
             {m_effect, "effect", finding.effect.has_value()},
             {m_fix, "fix", finding.fix.has_value()},
             {m_show, "show", finding.target != Selection() || finding.stage || isAboutWatermark(finding)},
             // How Tidemark reads its input is nothing to set in a job.
             {m_copy, "copy", finding.fix && hasLinesFor(m_workspace, *finding.fix)},
             {m_tune, "tune", finding.code == "dropped_events" || finding.code == "late_group"}}) {
        part->setObjectName(formText(finding.code + "." + name));
        part->setVisible(isShown);
    }
}

void FindingCard::paintEvent(QPaintEvent* /*event*/) {
    const Theme theme(palette());
    QPainter painter(this);
    const bool isOpen = !m_body->isHidden();
    paintCard(painter, rect(), withAlpha(theme.late, isOpen ? 0.08 : 0),
              isOpen ? withAlpha(theme.late, 0.6) : theme.border);
}

void FindingCard::mousePressEvent(QMouseEvent* /*event*/) {
    emit chosen(Finding(m_finding));
}

void FindingCard::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange && m_body != nullptr)
        fillBody();
}

} // namespace tidemark
