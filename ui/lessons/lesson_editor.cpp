#include "lessons/lesson_editor.h"

#include "analysis/record_labels.h"
#include "formats/scenario/setting_text.h"
#include "forms/form_note.h"
#include "forms/form_text.h"
#include "lessons/lesson_catalog.h"
#include "panels/card.h"
#include "shell/file_commands.h"
#include "teaching/lesson_draft.h"
#include "teaching/lesson_facts.h"

#include <QBoxLayout>
#include <QCloseEvent>
#include <QFileInfo>
#include <QListWidget>
#include <QMessageBox>
#include <QPushButton>
#include <QSettings>
#include <QUndoStack>
#include <nlohmann/json.hpp>

namespace tidemark {
namespace {

constexpr std::chrono::milliseconds kTypingPause(250);
constexpr const char* kUnsavedKey = "unsavedLesson";

QStringList labelsOf(const Scenario& scenario) {
    QStringList labels;
    for (const InputSettings& input : scenario.inputs) {
        for (const std::string& text : input.source.inlineRecords) {
            if (const Json record = Json::parse(text, nullptr, false); record.contains(kLabelField))
                labels << formText(plainText(record[kLabelField]));
        }
    }
    labels.sort();
    return labels;
}

/// Whatever a faulty file has in the place of a step stays in sight, as that step's text.
void makeEditable(Json& source) {
    Json& steps = source["steps"];
    steps = steps.is_array() && !steps.empty() ? steps : Json::array({steps.empty() ? Json::object() : steps});
    const auto asPage = [](Json& page) { page = page.is_object() ? page : Json{{"say", plainText(page)}}; };
    std::for_each(steps.begin(), steps.end(), asPage);
    if (source.contains("exercise"))
        asPage(source["exercise"]);
}

} // namespace

LessonEditor::LessonEditor(Workspace& workspace, LessonGuide& guide, FileCommands& files, QWidget& window)
    : QDockWidget(tr("Lesson editor"), &window), m_workspace(workspace), m_guide(guide), m_files(files),
      m_pages(new QListWidget), m_form(new LessonForm), m_note(new FormNote) {
    setWidget(makeContent());
    m_pause.setSingleShot(true);
    connect(&m_pause, &QTimer::timeout, this, &LessonEditor::preview);
    connect(m_form, &LessonForm::edited, this, &LessonEditor::editField);
    connect(m_pages, &QListWidget::currentRowChanged, this, [this] {
        m_revealsAnswer = false;
        showPage();
        preview();
    });
    connect(&workspace.document, &ScenarioDocument::edited, this, &LessonEditor::followDocument);
    connect(&guide, &LessonGuide::changed, this, &LessonEditor::followGuide);
    connect(&guide, &LessonGuide::checked, this, [this](const QString& fault) {
        if (!isEditing() && !fault.isEmpty())
            emit m_files.failed(fault);
        else if (isEditing() && parseLesson(*m_source))
            m_note->say(fault, FormNote::Tone::Error);
    });
}

QWidget* LessonEditor::makeContent() {
    auto* content = new QWidget;
    content->setMinimumWidth(fontMetrics().averageCharWidth() * 52);
    m_pages->setObjectName("lessonPages");
    m_pages->setAccessibleName(tr("Pages of the lesson"));
    m_pages->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_note->setObjectName("lessonFault");
    auto* buttons = new QGridLayout;
    const auto addButton = [&](const char* name, const QString& text, std::function<void()> run) {
        auto* button = new QPushButton(text);
        button->setObjectName(name);
        connect(button, &QPushButton::clicked, this, std::move(run));
        buttons->addWidget(button, buttons->count() / 3, buttons->count() % 3);
    };
    const auto moveBy = [this](int places) {
        changeSteps([places](Json& steps, int index) {
            const int other = std::clamp(index + places, 0, static_cast<int>(steps.size()) - 1);
            std::swap(steps.begin()[index], steps.begin()[other]);
            return other;
        });
    };
    addButton("addStep", tr("Add a step"), [this] {
        changeSteps([](Json& steps, int index) {
            steps.insert(steps.begin() + index + 1, Json{{"stop", "end"}});
            return index + 1;
        });
    });
    addButton("moveStepUp", tr("Move up"), [=] { moveBy(-1); });
    addButton("moveStepDown", tr("Move down"), [=] { moveBy(1); });
    addButton("removeStep", tr("Remove"), [this] {
        changeSteps([](Json& steps, int index) {
            if (steps.size() > 1)
                steps.erase(steps.begin() + index);
            return std::max(index - 1, 0);
        });
    });
    addButton("undoLesson", tr("Undo"), [this] { travel(m_history, m_undone); });
    addButton("redoLesson", tr("Redo"), [this] { travel(m_undone, m_history); });
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(6, 4, 4, 4);
    m_pages->setFixedHeight(fontMetrics().height() * 8);
    column->addWidget(m_pages);
    column->addLayout(buttons);
    column->addWidget(m_note);
    column->addWidget(m_form, 1);
    QPushButton* saving = makePrimaryButton(tr("Save the lesson"));
    connect(saving, &QPushButton::clicked, this, [this] { save(false); });
    column->addWidget(saving);
    return content;
}

void LessonEditor::withSource(const QString& title, const std::function<void(Json)>& use) {
    const ScenarioDocument& document = m_workspace.document;
    if (!document.isValid() || !isSmallAndInline(document.scenario())) {
        emit m_files.failed(
            document.isValid()
                ? tr("A lesson holds its own events. Copy some into a sandbox first, with Edit > Edit Events.")
                : tr("Mend the setting that has an error before writing a lesson."));
    } else if (m_guide.lesson()) {
        Json source = *m_guide.lesson()->source;
        const std::size_t step = std::min(m_guide.step(), source["steps"].size() - 1);
        if (m_guide.isLeft() && !document.hasJob())
            adoptEdit(source, m_guide.shownStep().goals.empty() ? fmt::format("/steps/{}", step) : "/exercise",
                      *m_guide.shownStep().json, document.json());
        use(source);
    } else {
        m_workspace.link.withSnapshot([this, title, use, json = document.sharedJson()](const Snapshot& snapshot) {
            LessonRun run(snapshot, json, TimeBase::Seconds);
            if (const Expected<void> used = draftLesson(run, title.toStdString()).map(use); !used)
                emit m_files.failed(formText(used.error().message));
        });
    }
}

void LessonEditor::begin() {
    if (!isEditing() && !offerRecovery())
        withSource(tr("My lesson"), [this](Json source) {
            edit(std::move(source), m_guide.lesson() ? m_files.lessonPath() : QString());
        });
}

void LessonEditor::saveAsLesson() {
    if (isEditing() || offerRecovery()) {
        save(true);
        return;
    }
    const bool isFit = m_workspace.document.isValid() && isSmallAndInline(m_workspace.document.scenario());
    const QString path = isFit ? m_files.chooseLessonFile({}) : QString();
    if (isFit && path.isEmpty())
        return;
    withSource(QFileInfo(path).completeBaseName(), [this, path](Json source) {
        if (Expected<Json> earlier = loadLessonSource(path); earlier && !m_guide.lesson()) {
            (*earlier)["scenario"] = source["scenario"];
            source = *earlier;
        }
        edit(std::move(source), path);
        save(false);
    });
}

void LessonEditor::edit(Json source, const QString& path) {
    const int row = m_guide.lesson() ? static_cast<int>(m_guide.step()) + 1 : 1;
    makeEditable(source);
    m_source = std::make_shared<const Json>(std::move(source));
    m_saved = m_guide.lesson() ? m_guide.lesson()->source : path.isEmpty() ? nullptr : m_source;
    m_path = path;
    m_history.clear();
    m_undone.clear();
    m_seenDocument = m_workspace.document.sharedJson();
    listPages(std::min(row, stepCount()));
    // Another lesson must not stay on the screen in its place.
    if (!parseLesson(*m_source)) {
        m_guide.close();
        if (const Json& scenario = m_source->at("scenario");
            withEdits({.json = std::make_shared<const Json>(scenario)}, {})) {
            m_workspace.document.replace(scenario, {});
            m_workspace.showOverview();
        }
    }
    show();
    showPage();
    preview();
}

bool LessonEditor::offerRecovery() {
    const Expected<Json> unsaved = readLessonSource(QSettings().value(kUnsavedKey).toString().toStdString(), {});
    if (!unsaved)
        return false;
    QMessageBox box(QMessageBox::Question, tr("An unsaved lesson"),
                    tr("The lesson “%1” has words that were never saved.")
                        .arg(formText(plainText(unsaved->value("title", Json(""))))),
                    QMessageBox::Discard, this);
    box.setTextFormat(Qt::PlainText);
    box.setEscapeButton(box.addButton(tr("&Go On with It"), QMessageBox::AcceptRole));
    if (box.exec() == QMessageBox::Discard) {
        QSettings().remove(kUnsavedKey);
        return false;
    }
    if (m_files.mayDiscard()) {
        edit(*unsaved, {});
        m_saved = nullptr;
    }
    return true;
}

bool LessonEditor::save(bool asksForName) {
    const QString path = m_files.writeLesson(asksForName ? QString() : m_path, *m_source);
    if (path.isEmpty())
        return false;
    m_path = path;
    m_saved = m_source;
    QSettings().remove(kUnsavedKey);
    m_workspace.document.undoStack()->setClean();
    return true;
}

bool LessonEditor::finish() {
    if (isEditing() && (!m_saved || *m_saved != *m_source)) {
        const auto answer =
            QMessageBox::question(this, tr("Unsaved lesson"), tr("The lesson has unsaved edits. Save them?"),
                                  QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Save);
        if (answer != QMessageBox::Discard && (answer != QMessageBox::Save || !save(false)))
            return false;
    }
    if (std::exchange(m_source, nullptr))
        QSettings().remove(kUnsavedKey);
    m_pause.stop();
    hide();
    return true;
}

void LessonEditor::closeEvent(QCloseEvent* event) {
    event->setAccepted(finish());
}

void LessonEditor::change(Json source, const std::string& kind) {
    if (source == *m_source)
        return;
    // What was undone stays within reach of Undo, so that an edit after it loses no words.
    m_history.insert(m_history.end(), m_undone.rbegin(), m_undone.rend());
    m_undone.clear();
    if (std::exchange(m_lastKind, kind) != kind || kind.empty())
        m_history.emplace_back(m_source, m_pages->currentRow());
    keep(std::make_shared<const Json>(std::move(source)));
}

void LessonEditor::keep(std::shared_ptr<const Json> source) {
    m_source = std::move(source);
    QSettings().setValue(kUnsavedKey, formText(toJsonText(*m_source)));
}

void LessonEditor::editField(const std::string& key, const Json& value) {
    Json source = *m_source;
    Json& owner = source[Json::json_pointer(pathOfPage())];
    owner[key] = value;
    if (value.is_null() && key != "title")
        owner.erase(key);
    else if (value.is_null())
        owner[key] = "";
    if (source.value("exercise", Json(true)).empty())
        source.erase("exercise");
    change(std::move(source), pathOfPage() + key);
    listPages(m_pages->currentRow());
    m_revealsAnswer = key == "then" || key == "reveal" || key == "answer";
    m_pause.start(kTypingPause);
}

void LessonEditor::changeSteps(const std::function<int(Json&, int)>& rearrange) {
    if (kindOfPage() != LessonForm::Page::Step) {
        m_note->say(tr("Choose a step in the list first."), FormNote::Tone::Hint);
        return;
    }
    Json source = *m_source;
    const int index = rearrange(source["steps"], m_pages->currentRow() - 1);
    change(std::move(source), {});
    listPages(index + 1);
    showPage();
    preview();
}

void LessonEditor::travel(History& from, History& to) {
    if (from.empty())
        return;
    const auto [source, row] = from.back();
    from.pop_back();
    to.emplace_back(m_source, m_pages->currentRow());
    m_lastKind.clear();
    keep(source);
    listPages(row);
    showPage();
    preview();
}

void LessonEditor::followDocument() {
    const ScenarioDocument& document = m_workspace.document;
    const std::shared_ptr<const Json> before = std::exchange(m_seenDocument, document.sharedJson());
    // Moving an exercise's sliders only tries it out.
    if (!isEditing() || !m_guide.lesson() || m_guide.isLoading() || document.hasJob() ||
        kindOfPage() == LessonForm::Page::Exercise)
        return;
    Json source = *m_source;
    adoptEdit(source, fmt::format("/steps/{}", std::clamp(m_pages->currentRow(), 1, stepCount()) - 1), *before,
              document.json());
    change(std::move(source), "scenario");
    showPage();
    m_pause.start(0);
}

void LessonEditor::followGuide() {
    if (!isEditing() || !m_guide.lesson() || std::exchange(m_previewedStep, m_guide.step()) == m_guide.step())
        return;
    const LessonStep::Kind kind = m_guide.shownStep().kind;
    listPages(kind == LessonStep::Kind::Step     ? std::min(static_cast<int>(m_guide.step()) + 1, stepCount())
              : kind == LessonStep::Kind::Ending ? 0
                                                 : stepCount() + static_cast<int>(kind));
    showPage();
}

void LessonEditor::listPages(int row) {
    const QSignalBlocker quiet(m_pages);
    QStringList names{tr("Title and summary")};
    for (const Json& step : m_source->at("steps"))
        names << QString("%1. %2")
                     .arg(names.size())
                     .arg(formText(plainText(step.value("say", step.value("ask", Json(""))))).left(80).simplified());
    names << tr("Recap") << tr("Exercise");
    while (m_pages->count() > names.size())
        delete m_pages->item(0);
    m_pages->addItems(names.mid(m_pages->count()));
    for (int index = 0; index < m_pages->count(); ++index)
        m_pages->item(index)->setText(names[index]);
    m_pages->setCurrentRow(row);
}

void LessonEditor::showPage() {
    LessonForm::Proposals proposals{labelsOf(m_workspace.document.scenario())};
    for (const std::string& fact : factExamples({.scenario = m_workspace.document.scenario()}))
        proposals.facts << formText(fact);
    m_form->display(kindOfPage(), m_source->value(Json::json_pointer(pathOfPage()), Json::object()), proposals);
}

void LessonEditor::preview() {
    m_pause.stop();
    const Expected<Lesson> lesson = parseLesson(*m_source);
    m_note->say(lesson ? QString() : formText(lesson.error().message), FormNote::Tone::Error);
    if (!lesson)
        return;
    const LessonForm::Page page = kindOfPage();
    const auto last = std::ranges::find(
        lesson->steps, page == LessonForm::Page::Recap ? LessonStep::Kind::Recap : LessonStep::Kind::Exercise,
        &LessonStep::kind);
    const bool hasLast = page > LessonForm::Page::Step && last != lesson->steps.end();
    m_previewedStep = static_cast<std::size_t>(hasLast ? last - lesson->steps.begin()
                                                       : std::clamp(m_pages->currentRow(), 1, stepCount()) - 1);
    m_guide.revise(*lesson, m_previewedStep, m_revealsAnswer);
    emit previewed();
}

int LessonEditor::stepCount() const {
    return static_cast<int>(m_source->at("steps").size());
}

LessonForm::Page LessonEditor::kindOfPage() const {
    using enum LessonForm::Page;
    const int row = m_pages->currentRow();
    return row <= 0 ? Title : row <= stepCount() ? Step : row == stepCount() + 1 ? Recap : Exercise;
}

std::string LessonEditor::pathOfPage() const {
    const LessonForm::Page page = kindOfPage();
    return page == LessonForm::Page::Step       ? fmt::format("/steps/{}", m_pages->currentRow() - 1)
           : page == LessonForm::Page::Exercise ? "/exercise"
                                                : "";
}

} // namespace tidemark
