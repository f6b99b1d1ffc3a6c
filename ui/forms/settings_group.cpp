#include "forms/settings_group.h"

#include "formats/scenario/setting_scope.h"
#include "formats/scenario/setting_table.h"
#include "forms/form_note.h"
#include "forms/form_text.h"
#include "forms/setting_row.h"
#include "panels/term_tips.h"

#include <QBoxLayout>
#include <QToolButton>

#include <QMenu>
#include <QRegularExpression>
#include <algorithm>

namespace tidemark {
namespace {

QWidget* createDivider() {
    auto* line = new QWidget;
    line->setFixedHeight(1);
    line->setBackgroundRole(QPalette::Mid);
    line->setAutoFillBackground(true);
    return line;
}

QToolButton* addButton(QBoxLayout& heading, const QString& text, const QString& purpose, const QString& objectName) {
    auto* button = new QToolButton(heading.parentWidget());
    button->setText(text);
    button->setAutoRaise(true);
    button->setToolTip(purpose);
    button->setAccessibleName(purpose);
    button->setObjectName(objectName);
    heading.addWidget(button);
    return button;
}

/// In the words of the form: "Used only when Time is Event time."
QString explain(const SettingRule& rule) {
    const Setting& governing = *settingsNamed(rule.key).front();
    QStringList labels;
    for (const SettingChoice& choice : governing.choices) {
        if ((std::ranges::find(rule.values, choice.value) != rule.values.end()) != rule.negated)
            labels.append(formText(choice.label).toLower());
    }
    return SettingsGroup::tr("Used only when %1 is %2.").arg(formText(governing.label), labels.join(", "));
}

/// The forms hide the settings that an engine lacks, so this names those of them that the scenario has.
QString describeIgnored(const SettingScope& scope) {
    QStringList labels;
    for (const Setting& setting : allSettings()) {
        if (scope.given(setting) != nullptr && scope.givenText(setting) != scope.defaultOf(setting) &&
            !scope.engineLacking(setting).empty())
            labels.append(formText(setting.label).toLower());
    }
    return labels.isEmpty() ? QString()
                            : SettingsGroup::tr("Kept, but not used by this engine: %1.").arg(labels.join(", "));
}

} // namespace

SettingsGroup::SettingsGroup(FormContext& context, Section section, std::size_t input, QWidget* parent)
    : QWidget(parent), m_context(context), m_section(section), m_input(input),
      m_title(new QLabel(formText(titleOf(section)), this)), m_note(new FormNote(this)) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(5);
    if (section != Section::Inputs)
        layout->addWidget(createDivider());
    auto* heading = new QHBoxLayout;
    layout->addLayout(heading);
    layout->addWidget(m_note);

    QFont bold;
    bold.setBold(true);
    m_title->setFont(bold);
    m_title->setTextFormat(Qt::PlainText);
    m_title->setToolTip(termToolTip(m_title->text()));
    m_title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    heading->setSpacing(0);
    heading->addWidget(m_title, 1);

    ScenarioDocument* document = &context.document;
    const QString name = section == Section::Inputs ? formText(inputPath(input)) : m_title->text();
    if (section == Section::Inputs) {
        if (input == 0) {
            QToolButton* add = addButton(*heading, tr("Add ▾"), tr("Add an input"), "inputs.add");
            auto* sources = new QMenu(add);
            QAction* generator =
                sources->addAction(tr("A Generator"), document, [document] { std::ignore = document->addInput(); });
            connect(sources, &QMenu::aboutToShow, this, [this, sources, generator] {
                sources->insertActions(generator,
                                       window()->findChildren<QAction*>(QRegularExpression("^add(File|Connection)$")));
            });
            connect(add, &QToolButton::clicked, sources,
                    [add, sources] { sources->popup(add->mapToGlobal(add->rect().bottomLeft())); });
        }
        m_remove = addButton(*heading, tr("Remove"), tr("Remove input %1").arg(input + 1), name + ".remove");
        connect(m_remove, &QToolButton::clicked, document, [document, input] { document->removeInput(input); });
    }
    m_more = addButton(*heading, tr("More"), tr("More settings: %1").arg(m_title->text()), name + ".more");
    m_more->setCheckable(true);
    QSizePolicy keepsItsRoom = m_more->sizePolicy();
    keepsItsRoom.setRetainSizeWhenHidden(true);
    m_more->setSizePolicy(keepsItsRoom);
    connect(m_more, &QToolButton::toggled, this, &SettingsGroup::refresh);

    for (const bool common : {true, false}) {
        for (const Setting& setting : allSettings()) {
            // The engine is chosen in the toolbar.
            if (setting.section == section && setting.common == common && setting.key != kEngineKey)
                layout->addWidget(m_rows.emplace_back(new SettingRow(context, setting, input, this)));
        }
    }
}

void SettingsGroup::refresh() {
    for (SettingRow* row : m_rows)
        row->refresh(m_more->isChecked());
    m_more->setText(m_more->isChecked() ? tr("Less ▴") : tr("More ▾"));
    m_more->setVisible(std::ranges::any_of(m_rows, &SettingRow::isExtra));
    const SettingScope scope(m_context.document.json(), m_input);
    const SettingRule* broken = scope.brokenRule(m_rows.front()->setting());
    const bool isIdle = broken != nullptr && std::ranges::none_of(m_rows, &SettingRow::applies);
    const std::string lacking = scope.engineLacking(m_rows.front()->setting());
    const QString reason = !isIdle           ? QString()
                           : lacking.empty() ? explain(*broken)
                                             : tr("%1 takes no late events.").arg(formText(lacking));
    const QString note = m_section == Section::Engine ? describeIgnored(scope) : reason;
    m_note->say(note, FormNote::Tone::Hint);
    setVisible(m_section != Section::Engine || !note.isEmpty() || !std::ranges::all_of(m_rows, &QWidget::isHidden) ||
               !m_more->isHidden());
    if (m_section == Section::Inputs)
        refreshInputHeading();
}

void SettingsGroup::refreshInputHeading() {
    const bool isOneOfSeveral = inputCount(m_context.document.json()) > 1;
    m_remove->setVisible(isOneOfSeveral);
    m_title->setText(isOneOfSeveral ? tr("Input %1").arg(m_input + 1) : formText(titleOf(m_section)));
}

} // namespace tidemark
