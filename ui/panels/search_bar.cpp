#include "panels/search_bar.h"

#include "forms/form_text.h"
#include "model/condition.h"
#include "model/text.h"
#include "panels/card.h"

#include <QAbstractItemView>
#include <QBoxLayout>
#include <QCompleter>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QRegularExpression>
#include <QStringListModel>
#include <QToolButton>

namespace tidemark {

SearchBar::SearchBar(Workspace& workspace, QWidget* parent)
    : QWidget(parent), m_workspace(workspace), m_text(new QLineEdit), m_offers(new QStringListModel(this)),
      m_completer(new QCompleter(m_offers, this)), m_chips(new QHBoxLayout), m_status(new QLabel) {
    m_text->setObjectName("search");
    m_text->setAccessibleName(tr("Search"));
    m_text->setPlaceholderText(tr("Find an id, a key, a time or a condition"));
    m_text->setToolTip(tr("Such as dev-017, #42, 12:30, or $fate = 'dropped'"));
    m_completer->setCaseSensitivity(Qt::CaseInsensitive);
    m_text->setCompleter(m_completer);
    m_text->installEventFilter(this);
    m_status->setObjectName("searchStatus");
    m_text->setMinimumWidth(fontMetrics().averageCharWidth() * 16);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(4, 0, 4, 0);
    row->addWidget(m_text, 1);
    row->addLayout(m_chips);
    row->addWidget(m_status);

    connect(m_text, &QLineEdit::returnPressed, this, &SearchBar::submit);
    connect(m_text, &QLineEdit::textEdited, this, &SearchBar::offerFields);
    connect(&workspace.view, &ViewState::changed, this, &SearchBar::showChips);
    connect(&workspace.link, &SessionLink::detailsChanged, this, &SearchBar::refresh);
}

/// With nothing typed, Undo and Redo are meant for the scenario, so they are left to the window's shortcuts.
bool SearchBar::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() != QEvent::ShortcutOverride || !m_text->text().isEmpty())
        return false;
    const auto* key = static_cast<QKeyEvent*>(event);
    return key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo);
}

void SearchBar::focusText() {
    m_text->setFocus();
    m_text->selectAll();
}

void SearchBar::sayError(const QString& message) {
    if (std::exchange(m_hasFailed, !message.isEmpty()) || m_hasFailed)
        emit failed(message);
}

void SearchBar::submit() {
    const Picture* picture = m_workspace.link.picture();
    const bool isCompleting = m_completer->popup()->isVisible() && m_completer->popup()->currentIndex().isValid();
    if (picture == nullptr || m_text->text().trimmed().isEmpty() || isCompleting)
        return;
    const Expected<Chip> chip = interpretSearch(m_text->text().toStdString(), picture->times);
    sayError(chip ? QString() : formText(chip.error().message));
    if (!chip)
        return;
    m_text->clear();
    // A second id takes the place of the first, since both together would match nothing.
    std::vector<Chip> kept = m_workspace.view.request().chips;
    std::erase_if(kept,
                  [&](const Chip& other) { return other.kind != Chip::Kind::Condition && other.kind == chip->kind; });
    m_workspace.view.set(&ViewRequest::selection, Selection());
    m_hit.reset();
    m_workspace.view.set(&ViewRequest::chips, kept);
    m_workspace.view.narrow(*chip);
}

/// Completes the word that is being typed, and leaves what stands before it.
void SearchBar::offerFields() {
    sayError({});
    const QString before = m_text->text().left(m_text->text().lastIndexOf(QRegularExpression("[ (]")) + 1);
    QStringList offers;
    for (const InputProgress& input : m_workspace.link.frame().inputs) {
        for (const std::string& field : input.fields)
            offers << before + formText(Condition::nameOf(field));
    }
    for (const char* own : {"$fate", "$delay", "$time", "$arrival", "$seq"})
        offers << before + own;
    offers.removeDuplicates();
    m_offers->setStringList(before == m_text->text() ? QStringList() : offers);
}

void SearchBar::showChips() {
    ViewState& view = m_workspace.view;
    const Picture* picture = m_workspace.link.picture();
    const std::optional<std::string> key =
        view.request().focusKey && picture != nullptr ? std::optional(picture->focusLabel) : std::nullopt;
    if (view.request().chips == m_shownChips && key == m_shownKey)
        return;
    m_shownChips = view.request().chips;
    m_shownKey = key;
    while (const std::unique_ptr<QLayoutItem> item{m_chips->takeAt(0)}) {
        item->widget()->hide();
        item->widget()->deleteLater();
    }
    if (m_shownKey)
        addChip(tr("key %1").arg(formText(*m_shownKey)), [&view] { view.set(&ViewRequest::focusKey, std::nullopt); });
    for (const Chip& chip : m_shownChips) {
        addChip(formText(chip.shown()), [&view, chip] {
            std::vector<Chip> rest = view.request().chips;
            std::erase(rest, chip);
            view.set(&ViewRequest::chips, rest);
        });
    }
}

void SearchBar::addChip(const QString& label, const std::function<void()>& remove) {
    auto* chip = new QToolButton;
    chip->setObjectName("chip");
    chip->setText(
        fontMetrics().elidedText(label, Qt::ElideMiddle, fontMetrics().averageCharWidth() * 20).replace('&', "&&") +
        "  ×");
    chip->setAccessibleName(tr("Remove %1").arg(label));
    chip->setToolTip(formToolTip(tr("Only %1 is shown. Click to remove this.").arg(label)));
    chip->setMinimumWidth(40);
    connect(chip, &QToolButton::clicked, this, remove);
    m_chips->addWidget(chip);
}

void SearchBar::refresh() {
    showChips();
    const Picture* picture = m_workspace.link.picture();
    if (picture == nullptr || !m_workspace.view.request().isNarrowed()) {
        m_status->clear();
        m_hit.reset();
    } else if (!picture->found) {
        m_status->setText(tr("Searching…"));
    } else {
        const std::int64_t hits = picture->found->records;
        const QString count = hits == 0 ? tr("No record") : formText(countOf(hits, "record"));
        m_status->setText(m_workspace.link.frame().isAtEnd ? count : tr("%1 so far").arg(count));
        selectOnlyHit(*picture);
    }
}

void SearchBar::selectOnlyHit(const Picture& picture) {
    if (!m_workspace.link.isUpToDate() || m_shownChips.empty())
        return;
    const std::optional<EventMark>& selected = picture.timeline.selectedEvent;
    if (std::exchange(m_hit, picture.onlyFound) != picture.onlyFound && m_hit) {
        m_isRevealing = true;
        m_workspace.view.set(&ViewRequest::selection, EventRef{*m_hit});
    } else if (std::exchange(m_isRevealing, false) && selected) {
        m_workspace.view.reveal(EventRef{selected->seq}, selected->time);
    }
}

} // namespace tidemark
