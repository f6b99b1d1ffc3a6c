#include "panels/selection_page.h"

#include "panels/card.h"

#include "panels/rich_text.h"

#include <QBoxLayout>
#include <QEvent>
#include <QFontDatabase>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>

namespace tidemark {

SelectionPage::SelectionPage(Workspace& workspace, QWidget* parent)
    : QScrollArea(parent), m_workspace(workspace), m_title(makeParagraph()), m_badge(makeHeading({})),
      m_text(makeParagraph()), m_details(makeParagraph()), m_zoom(new QPushButton(tr("Zoom to this range"))),
      m_extract(new QPushButton(tr("Save as a small scenario…"))), m_recordHeading(makeHeading(tr("Record"))),
      m_record(new QPlainTextEdit), m_onlyRange(new QPushButton(tr("Show only this range"))), m_fields(makeParagraph()),
      m_raw(new QPushButton(tr("Show the raw text"))) {
    setAccessibleName(tr("Selection"));
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    m_title->setObjectName("inspectorTitle");
    m_title->setFont(m_badge->font());
    m_badge->setObjectName("inspectorBadge");
    m_text->setObjectName("inspectorText");
    m_details->setTextFormat(Qt::RichText);
    m_record->setAccessibleName(tr("Record"));
    m_record->setReadOnly(true);
    m_record->setWordWrapMode(QTextOption::WrapAnywhere);
    m_record->setTabChangesFocus(true);
    m_record->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    m_record->setFixedHeight(m_record->fontMetrics().lineSpacing() * 4 + 12);

    m_fields->setTextFormat(Qt::RichText);
    m_raw->setCheckable(true);
    m_raw->setObjectName("rawRecord");
    connect(m_raw, &QPushButton::toggled, this, [this] { display(Explanation(m_shown)); });
    connect(m_onlyRange, &QPushButton::clicked, this, [this] {
        if (const auto* range = std::get_if<TimeSpan>(&m_workspace.view.request().selection))
            m_workspace.view.narrow(chipForTimes(*range, m_workspace.link.picture()->times));
    });
    connect(m_extract, &QPushButton::clicked, this, &SelectionPage::extractWanted);
    m_extract->setToolTip(tr("A scenario that stands alone and shows the same outcome, for a bug report"));

    auto* content = new QWidget;
    auto* header = new QHBoxLayout;
    header->addWidget(m_title, 1);
    header->addWidget(m_badge, 0, Qt::AlignTop);
    auto* layout = new QVBoxLayout(content);
    layout->setContentsMargins(6, 4, 6, 4);
    layout->setSpacing(8);
    layout->addLayout(header);
    for (QWidget* part : std::initializer_list<QWidget*>{m_text, makeRemedies(), m_details, m_zoom, m_onlyRange,
                                                         m_recordHeading, m_fields, m_raw, m_record, m_extract})
        layout->addWidget(part);
    layout->addStretch(1);
    setWidget(content);
    content->setBackgroundRole(QPalette::Base);

    connect(m_zoom, &QPushButton::clicked, this, [this] {
        if (const auto* range = std::get_if<TimeSpan>(&m_workspace.view.request().selection))
            m_workspace.view.showRange(TimeSpan(*range));
    });
    connect(&workspace.link, &SessionLink::detailsChanged, this, &SelectionPage::refresh);
    display({});
    refresh();
}

QWidget* SelectionPage::makeRemedies() {
    m_remedies = new QWidget;
    auto* grid = new QGridLayout(m_remedies);
    grid->setContentsMargins({});
    grid->setVerticalSpacing(4);
    grid->setColumnStretch(0, 1);
    grid->addWidget(makeHeading(tr("What would keep it")), 0, 0, 1, 2);
    for (std::size_t index = 0; index < m_remedyRows.size(); ++index) {
        auto& [label, apply] = m_remedyRows[index] = {makeParagraph(), new QPushButton(tr("Apply"))};
        apply->setObjectName(QString("keepWith%1").arg(index));
        apply->setFixedWidth(fontMetrics().horizontalAdvance(apply->text()) + 24);
        grid->addWidget(label, static_cast<int>(index) + 1, 0);
        grid->addWidget(apply, static_cast<int>(index) + 1, 1);
        connect(apply, &QPushButton::clicked, this, [this, index] { m_workspace.apply(m_shown.remedies.at(index)); });
    }
    return m_remedies;
}

void SelectionPage::changeEvent(QEvent* event) {
    QScrollArea::changeEvent(event);
    if (event->type() == QEvent::PaletteChange && widget() != nullptr)
        display(Explanation(m_shown));
}

void SelectionPage::refresh() {
    const Frame& frame = m_workspace.link.frame();
    if (frame.picture && frame.picture->explanation != m_shown)
        display(frame.picture->explanation);
    m_zoom->setVisible(std::holds_alternative<TimeSpan>(m_workspace.view.request().selection));

    m_onlyRange->setVisible(!m_zoom->isHidden());
    const bool hasSelection = !std::holds_alternative<std::monostate>(m_workspace.view.request().selection);
    m_extract->setVisible(hasSelection);
}

void SelectionPage::display(const Explanation& explanation) {
    const Theme theme(palette());
    m_title->setText(QString::fromStdString(explanation.title));
    m_badge->setText(QString::fromStdString(explanation.badge));
    m_badge->setVisible(!explanation.badge.empty());
    const QString style = QString("color: %1; background: %2; border-radius: 8px; padding: 1px 8px; font-weight: bold")
                              .arg(theme.textOf(explanation.tone).name(),
                                   withAlpha(theme.of(explanation.tone), 0.16).name(QColor::HexArgb));
    if (m_badge->styleSheet() != style)
        m_badge->setStyleSheet(style);
    m_text->setText(QString::fromStdString(explanation.text));

    m_remedies->setVisible(!explanation.remedies.empty());
    for (std::size_t index = 0; const auto& [label, apply] : m_remedyRows) {
        const bool isKnown = index < explanation.remedies.size();
        label->setText(isKnown ? QString::fromStdString(explanation.remedies[index].label) : QString());
        apply->setAccessibleName(tr("Apply: %1").arg(label->text()));
        label->setVisible(isKnown);
        apply->setVisible(isKnown);
        ++index;
    }
    QString details = factsHtml(explanation.facts, theme);
    for (const TextTable& table : explanation.tables)
        details += tableHtml(table, theme);
    m_details->setText(details);
    if (explanation.record != m_shown.record)
        m_record->setPlainText(QString::fromStdString(explanation.record));
    const bool showsFields = !explanation.fields.empty() && !m_raw->isChecked();
    m_fields->setText(factsHtml(explanation.fields, theme));
    m_fields->setVisible(showsFields);
    m_raw->setVisible(!explanation.fields.empty());
    m_record->setVisible(!explanation.record.empty() && !showsFields);
    m_recordHeading->setVisible(!explanation.record.empty());
    m_shown = explanation;
}

} // namespace tidemark
