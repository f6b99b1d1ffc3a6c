#include "lessons/lesson_panel.h"

#include "forms/form_text.h"
#include "forms/quick_settings.h"
#include "lessons/blank_sliders.h"
#include "panels/card.h"
#include "panels/term_tips.h"
#include "state/theme.h"

#include <QAction>
#include <QBoxLayout>
#include <QEvent>
#include <QLabel>
#include <QPushButton>
#include <QScrollArea>
#include <QTimer>

namespace tidemark {
namespace {

void say(QLabel* label, const QString& text) {
    label->setText(text);
    label->setVisible(!text.isEmpty());
}

/// The HTML is Tidemark's own, in which the lesson's words are escaped.
void sayInStyle(QLabel* label, const std::string& html, const Theme& theme) {
    const QString style =
        QString("<style>p, pre, ul, ol { margin-top: 0; margin-bottom: 7px } li p { margin-bottom: 4px } ul, ol { "
                "margin-left: -20px } "
                "pre, code { font-family: '%1'; font-size: %2pt; background: %3 } pre { white-space: pre-wrap } "
                "th, .caption { color: %4; font-weight: normal } .caption, .setting { margin-bottom: 2px } "
                "td, th { padding-right: 14px }</style>")
            .arg(codeFont().family())
            .arg(label->font().pointSizeF() * 0.92)
            .arg(theme.grid.name(QColor::HexArgb), theme.muted.name());
    label->setTextFormat(Qt::RichText);
    say(label, html.empty() ? QString() : style + formText(html));
}

void tint(QLabel* label, const QColor& color) {
    QPalette colors;
    colors.setColor(label->foregroundRole(), color);
    label->setPalette(colors);
}

QPushButton* buttonFor(QAction& action) {
    auto* button = new QPushButton;
    const auto follow = [button, &action] {
        button->setText(action.iconText());
        button->setToolTip(action.toolTip());
        button->setEnabled(action.isEnabled());
    };
    follow();
    QObject::connect(&action, &QAction::changed, button, follow);
    QObject::connect(button, &QPushButton::clicked, &action, &QAction::trigger);
    return button;
}

QString listNewWords(const Lesson& lesson) {
    QStringList words;
    for (const LessonStep& step : lesson.steps)
        words += toStringList(step.teaches);
    return words.join(", ");
}

} // namespace

LessonPanel::LessonPanel(LessonGuide& guide, ScenarioDocument& document, QAction& leave, QAction& back, QAction& next)
    : m_guide(guide), m_scroll(new QScrollArea), m_title(makeParagraph()), m_progress(makeParagraph()),
      m_text(makeParagraph()), m_question(makeParagraph()), m_choiceLayout(new QVBoxLayout), m_words(makeParagraph()),
      m_goals(makeParagraph()), m_sliders(new QuickSettings(document, QBoxLayout::TopToBottom)),
      m_verdict(makeParagraph()), m_reason(makeParagraph()), m_exhibits(makeParagraph()), m_edited(makeParagraph()),
      m_restore(new QPushButton(tr("Back to the lesson"))), m_next(buttonFor(next)) {
    setAccessibleName(tr("Lesson"));
    m_text->setObjectName("lessonText");
    m_verdict->setObjectName("lessonVerdict");
    m_goals->setObjectName("lessonGoals");
    m_exhibits->setObjectName("lessonExhibits");
    m_edited->setObjectName("lessonNotice");
    m_sliders->setReach(10 * kSecond);
    m_restore->setObjectName("restoreLesson");
    QFont bold;
    bold.setBold(true);
    for (QLabel* label : {m_title, m_question, m_verdict})
        label->setFont(bold);

    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(12, 10, 12, 10);
    column->setSpacing(8);
    for (QWidget* part : {m_title, m_progress, m_text, m_exhibits, m_question})
        column->addWidget(part);
    m_choiceLayout->setSpacing(4);
    column->addLayout(m_choiceLayout);
    for (QWidget* part : std::initializer_list<QWidget*>{m_words, m_sliders, new BlankSliders(guide), m_goals,
                                                         m_verdict, m_reason, m_edited})
        column->addWidget(part);
    column->addWidget(m_restore, 0, Qt::AlignLeft);
    column->addStretch(1);
    m_scroll->setWidget(content);
    m_scroll->setWidgetResizable(true);
    m_scroll->setFrameShape(QFrame::NoFrame);
    m_scroll->setFocusPolicy(Qt::NoFocus);
    m_scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    content->setBackgroundRole(QPalette::Base);

    auto* buttons = new QHBoxLayout;
    buttons->setContentsMargins(8, 0, 8, 6);
    buttons->addWidget(buttonFor(leave));
    buttons->addWidget(buttonFor(back));
    buttons->addWidget(m_next, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_scroll, 1);
    layout->addLayout(buttons);

    connect(m_restore, &QPushButton::clicked, &guide, &LessonGuide::restore);
    connect(&guide, &LessonGuide::changed, this, &LessonPanel::refresh);
}

void LessonPanel::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange)
        refresh();
}

void LessonPanel::refresh() {
    const std::optional<Lesson>& lesson = m_guide.lesson();
    if (!lesson)
        return;
    const Expected<LessonPage> known = m_guide.page().value_or(LessonPage());
    const LessonPage page = known.value_or(LessonPage());
    const Theme theme(palette());
    say(m_title, formText(lesson->title));
    say(m_progress, formText(lesson->describePlace(m_guide.step())));
    sayInStyle(m_text, page.asking.text, theme);
    sayInStyle(m_exhibits, m_guide.scene() != nullptr ? m_guide.scene()->exhibits : "", theme);
    // What changes with the sliders goes under them, so that they hold still.
    auto* column = static_cast<QBoxLayout*>(m_scroll->widget()->layout());
    column->removeWidget(m_exhibits);
    column->insertWidget(column->indexOf(page.goals.empty() ? m_question : m_edited), m_exhibits);
    say(m_question, formText(page.question));
    const bool isRecap = lesson->steps[m_guide.step()].kind == LessonStep::Kind::Recap && !page.isLeft;
    const QString words = isRecap ? listNewWords(*lesson) : QString();
    say(m_words, words.isEmpty() ? words : tr("New words: %1. Hover here to have them explained again.").arg(words));
    m_words->setToolTip(termToolTip(words));
    showChoices(page);
    showVerdict(page);
    showGoals(page);
    say(m_edited, !known        ? tr("This step has a fault: %1.").arg(formText(known.error().message))
                  : page.isLeft ? tr("You have changed the events or the settings, so you have left the lesson. Its "
                                     "text is hidden, because it may no longer be true.")
                                : QString());
    m_restore->setVisible(page.isLeft);
    tint(m_words, theme.muted);
    tint(m_progress, theme.muted);
    tint(m_edited, theme.textOf(Tone::Late));
}

void LessonPanel::showChoices(const LessonPage& page) {
    while (m_choices.size() < page.choices.size()) {
        QPushButton* button = m_choices.emplace_back(new QPushButton);
        button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        m_choiceLayout->addWidget(button);
        setTabOrder(m_choices.size() > 1 ? m_choices[m_choices.size() - 2] : static_cast<QWidget*>(m_scroll), button);
        connect(button, &QPushButton::clicked, this, [this, button] {
            m_next->setFocus();
            m_guide.predict(button->accessibleName().toStdString());
        });
    }
    for (std::size_t index = 0; index < m_choices.size(); ++index) {
        const QString text = index < page.choices.size() ? formText(page.choices[index]) : QString();
        m_choices[index]->setText(QString(text).replace('&', "&&"));
        m_choices[index]->setAccessibleName(text);
        m_choices[index]->setObjectName("choice." + text);
        m_choices[index]->setVisible(index < page.choices.size() && !m_guide.prediction());
    }
}

void LessonPanel::showGoals(const LessonPage& page) {
    QStringList lines;
    for (const GoalState& goal : page.goals)
        lines << (goal.isMet ? "✓ " : "○ ") + formText(goal.describe());
    const LessonStep& step = m_guide.shownStep();
    if (step.isInDebugger && !page.isSolved() && !page.isLeft)
        lines << "" << tr("Edit the script on the left, or apply a fix under the tab Inspector.");
    say(m_goals, lines.join("\n"));
    m_sliders->setKeys(step.script ? std::vector<std::string>() : step.sliders);
    m_sliders->setVisible(!step.script && !page.goals.empty());
    if (page.isSolved()) {
        say(m_verdict, tr("Solved."));
        tint(m_verdict, Theme(palette()).textOf(Tone::Good));
    }
}

void LessonPanel::showVerdict(const LessonPage& page) {
    const std::optional<std::string>& prediction = m_guide.prediction();
    const bool isRevealed = prediction && !page.question.empty();
    const bool isRight = prediction == page.answer;
    const QString answer = formText(page.answer);
    say(m_verdict, !isRevealed           ? QString()
                   : isRight             ? tr("Right: %1.").arg(answer)
                   : prediction->empty() ? tr("The answer: %1.").arg(answer)
                                         : tr("You said %1. The answer: %2.").arg(formText(*prediction), answer));
    sayInStyle(m_reason, isRevealed ? page.revealing.text : "", Theme(palette()));
    tint(m_verdict, Theme(palette()).textOf(isRight ? Tone::Good : Tone::Open));
    // Later, when the new text has been laid out.
    if (page.goals.empty())
        QTimer::singleShot(0, this,
                           [this, isRevealed] { m_scroll->ensureWidgetVisible(isRevealed ? m_reason : m_title); });
}

} // namespace tidemark
