#include "panels/findings_list.h"

#include "forms/form_text.h"
#include "panels/copy_for_engine.h"
#include "panels/finding_card.h"

#include <QLabel>
#include <QVBoxLayout>

namespace tidemark {

FindingsList::FindingsList(Workspace& workspace)
    : m_workspace(workspace), m_cardLayout(new QVBoxLayout), m_remedyText(makeParagraph()), m_notes(makeParagraph()) {
    setAccessibleName(tr("Findings"));
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_notes->setContentsMargins(4, 2, 4, 0);
    auto* content = new QWidget;
    auto* layout = new QVBoxLayout(content);
    layout->setContentsMargins(2, 2, 2, 2);
    layout->setSpacing(4);
    layout->addLayout(m_cardLayout);
    layout->addWidget(makeRemedy());
    layout->addWidget(m_notes);
    layout->addStretch(1);
    setWidget(content);
    content->setBackgroundRole(QPalette::Base);
    connect(&workspace.link, &SessionLink::detailsChanged, this, &FindingsList::refresh);
    connect(&workspace.document, &ScenarioDocument::edited, this, &FindingsList::refresh);
    connect(&workspace, &Workspace::findingShown, this, &FindingsList::open);
    connect(&workspace.document, &ScenarioDocument::replaced, this, [this] { m_open = {}; });
}

QWidget* FindingsList::makeRemedy() {
    m_remedy = new Card;
    m_remedyText->setObjectName("remedy.effect");
    auto* apply = new LinkButton(tr("Apply the remedy"));
    apply->setObjectName("remedy.fix");
    m_copyRemedy = new CopyForEngine(m_workspace, [this] { return m_workspace.link.frame().remedy.fix; });
    m_copyRemedy->setObjectName("remedy.copy");
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(apply);
    buttons->addWidget(m_copyRemedy);
    buttons->addStretch(1);
    auto* layout = new QVBoxLayout(m_remedy);
    layout->setContentsMargins(3, 3, 6, 5);
    layout->setSpacing(0);
    m_remedyText->setContentsMargins(5, 0, 0, 0);
    layout->addLayout(buttons);
    layout->addWidget(m_remedyText);
    m_remedy->hide();
    connect(apply, &QPushButton::clicked, this,
            [this] { m_workspace.apply(Fix(m_workspace.link.frame().remedy.fix)); });
    return m_remedy;
}

void FindingsList::open(const Finding& finding) {
    m_open = finding;
    m_isChosen = true;
    refresh();
}

void FindingsList::refresh() {
    const Frame& frame = m_workspace.link.frame();
    const std::vector<Finding>& findings = frame.findings;
    const auto isAmong = [](const Finding& finding, const std::vector<Finding>& list) {
        return std::ranges::any_of(list, [&](const Finding& other) { return other.isSameAs(finding); });
    };
    // While a file is read, a lesser finding may come first for a moment.
    if (!findings.empty() && (!isAmong(m_open, findings) || (!m_isChosen && !frame.isLive && !frame.isPlaying))) {
        m_open = findings.front();
        m_isChosen = false;
    }
    while (m_cards.size() < findings.size()) {
        auto* card = m_cards.emplace_back(new FindingCard(m_workspace));
        m_cardLayout->addWidget(card);
        connect(card, &FindingCard::chosen, this, &FindingsList::open);
        connect(card, &FindingCard::tuningWanted, this, &FindingsList::tuningWanted);
    }
    for (std::size_t index = 0; index < m_cards.size(); ++index) {
        m_cards[index]->setVisible(index < findings.size());
        if (index >= findings.size())
            continue;
        m_cards[index]->display(findings[index], index + 1, findings[index].isSameAs(m_open));
        m_cards[index]->setEnabled(!frame.hasOldFindings && !frame.isStale && !m_workspace.showsOldJob());
        if (frame.isLive && frame.isAtEnd && !isAmong(findings[index], m_shown))
            emit arose(formText(findings[index].title));
    }
    m_shown = findings;
    showRemedy(frame);
    showNotes(frame);
}

void FindingsList::showRemedy(const Frame& frame) {
    const Remedy& remedy = frame.remedy;
    // A remedy that the first finding has whole is not shown twice.
    m_remedy->setVisible(!frame.findings.empty() && !remedy.fix.edits.empty() &&
                         frame.findings.front().fix != remedy.fix);
    m_remedy->setEnabled(!frame.hasOldFindings && !frame.isStale && !m_workspace.showsOldJob());
    const QString text = formText(remedy.describe());
    if (m_remedyText->text() == text)
        return;
    m_remedyText->setText(text);
    m_copyRemedy->setVisible(hasLinesFor(m_workspace, remedy.fix));
}

void FindingsList::showNotes(const Frame& frame) {
    QStringList notes = toStringList(frame.warnings);
    if (frame.picture && frame.picture->hasMadeUpClock)
        notes.prepend(
            tr("The input has no arrival times, so the clock is made up. Set an arrival field if there is one."));
    m_notes->setText(notes.join("\n\n"));
    m_notes->setVisible(!notes.isEmpty());
}

} // namespace tidemark
