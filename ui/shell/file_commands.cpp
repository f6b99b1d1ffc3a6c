#include "shell/file_commands.h"

#include "analysis/ticket.h"
#include "formats/recording/recorded_scenario.h"
#include "formats/scenario/job_script.h"
#include "formats/scenario/scenario_file.h"
#include "formats/scenario/scenario_parser.h"
#include "forms/connect_dialog.h"
#include "forms/open_data_dialog.h"
#include "lessons/lesson_catalog.h"
#include "lessons/lesson_editor.h"
#include "runtime/extract/extract.h"
#include "runtime/session.h"
#include "shell/actions.h"
#include "shell/prompts.h"
#include "sources/change_log_proposal.h"
#include "sources/job_inputs.h"
#include "sources/scenario_proposal.h"

#include <QClipboard>
#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>
#include <QSettings>
#include <nlohmann/json.hpp>

#include <QUndoStack>
#include <numeric>

namespace tidemark {
namespace {

constexpr qsizetype kMostRecent = 10;
/// Far enough into the example that the first picture shows fired windows, a late event and a drop.
constexpr Seq kExampleStart = 100;
constexpr Seq kCopiedRecords = 100;

QByteArray exampleFile(const QString& name) {
    QFile example(":/examples/" + name);
    return example.open(QIODevice::ReadOnly) ? example.readAll() : QByteArray();
}

Json exampleNamed(const QString& name) {
    return parseJson(exampleFile(name + ".json").toStdString()).value();
}

QStringList recentFiles() {
    return QSettings().value("recent").toStringList();
}

} // namespace

FileCommands::FileCommands(Workspace& workspace, QWidget& window, QMenu& menu)
    : QObject(&window), m_workspace(workspace), m_window(window) {
    addCommand(menu, {"new", tr("&New Generated Stream"), QKeySequence::New}, [this] {
        if (mayDiscard())
            openExample();
    });
    addCommand(menu, {"newSandbox", tr("New Sand&box"), Qt::CTRL | Qt::SHIFT | Qt::Key_N}, [this] { openSandbox(); });
    addCommand(menu, {"newJob", tr("New &Job"), Qt::CTRL | Qt::Key_J, tr("Start from a small Flink SQL script")},
               [this] { openScript(exampleFile("job.sql")); });
    addCommand(
        menu,
        {"pasteJob", tr("Paste a Job"), QKeySequence::Paste, tr("Run the Flink SQL script that is on the clipboard")},
        [this] { openScript(QGuiApplication::clipboard()->text()); });
    addCommand(menu,
               {"open", tr("&Open…"), QKeySequence::Open,
                tr("Open a Flink SQL script, a data file, a scenario or a recording")},
               [this] { chooseAndOpen(); });
    addCommand(menu, {"openFolder", tr("Open a &Folder…"), {}, tr("Read all the data files of a folder as one input")},
               [this] {
                   if (const QString path =
                           QFileDialog::getExistingDirectory(&m_window, tr("Open a folder of data files"));
                       !path.isEmpty())
                       open(path);
               });
    addCommand(menu, {"connect", tr("&Connect…"), Qt::CTRL | Qt::Key_K, tr("Watch a socket, MQTT or Kafka")},
               [this] { connectToInput(); });
    QMenu& another = *menu.addMenu(tr("A&dd an Input"));
    addCommand(another, {"addFile", tr("From a &File…")}, [this] { addFile(); });
    addCommand(another, {"addConnection", tr("From a &Connection…")}, [this] {
        if (const std::optional<Json> json = askForConnection(m_window, Purpose::AddedInput))
            addInputOf(*json);
    });
    m_recent = menu.addMenu(tr("Open &Recent"));
    connect(&menu, &QMenu::aboutToShow, this, &FileCommands::fillRecent);
    menu.addSeparator();
    addCommand(menu, {"save", tr("&Save"), QKeySequence::Save}, [this] { save(false); });
    addCommand(menu, {"saveAs", tr("Save &As…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S}, [this] { save(true); });
    connect(&workspace.document, &ScenarioDocument::replaced, this, [this] { m_scriptPath.clear(); });
    addCommand(menu,
               {"saveLesson",
                tr("Save as &Lesson…"),
                {},
                tr("Write these events and settings as a lesson, and edit its steps")},
               [this] { m_editor->saveAsLesson(); });
}

void FileCommands::chooseAndOpen() {
    const QString path =
        QFileDialog::getOpenFileName(&m_window, tr("Open a script, a data file, a scenario or a recording"),
                                     QFileInfo(recentFiles().value(0)).path());
    if (!path.isEmpty())
        open(path);
}

void FileCommands::connectToInput() {
    const std::optional<Json> json = askForConnection(m_window, Purpose::NewScenario);
    if (!json || !mayDiscard())
        return;
    m_workspace.document.replace(*json, {});
    m_workspace.showOverview();
    emit opened(QString::fromStdString(describeInputs(m_workspace.document.scenario())));
}

void FileCommands::addFile() {
    const QString path =
        QFileDialog::getOpenFileName(&m_window, tr("Add a data file"), QFileInfo(recentFiles().value(0)).path());
    if (path.isEmpty())
        return;
    if (const std::optional<Json> json = askForData(m_window, path.toStdString(), Purpose::AddedInput))
        addInputOf(*json);
}

void FileCommands::addInputOf(const Json& scenario) {
    Json input = scenario.at("inputs").at(0);
    if (std::ranges::count(m_workspace.document.scenario().inputs, input.value("name", ""), &InputSettings::name) > 0)
        input.erase("name");
    if (const Expected<void> added = m_workspace.document.addInput(toJsonText(input)); !added)
        emit failed(QString::fromStdString(added.error().message));
}

bool FileCommands::open(const QString& path, Fields fields) {
    if (isLessonFile(path.toStdString())) {
        remember(path);
        return openLesson(path);
    }
    if (const std::filesystem::path file = path.toStdString();
        !isRecordingFile(file) && !isScenarioFile(file) && offerToJob(path))
        return true;
    if (!mayDiscard())
        return false;
    const Expected<bool> loaded = load(path, fields);
    if (!loaded)
        emit failed(QString::fromStdString(loaded.error().message));
    if (!loaded || !*loaded)
        return false;
    remember(path);
    m_workspace.showOverview();
    emit opened(QFileInfo(path).fileName());
    return true;
}

Expected<bool> FileCommands::load(const QString& path, Fields fields) {
    const std::filesystem::path file = QFileInfo(path).filesystemAbsoluteFilePath();
    if (isJobFile(file)) {
        const QByteArray digest = SeenFiles::digestOf(path);
        return loadJobScript({{kJobKey, file.string()}}, {}).map([&](const JobScript& script) {
            startJob(script.text, file.parent_path(), Json::array());
            m_seen.note(m_scriptPath = QString::fromStdString(file), digest);
            return true;
        });
    }
    if (isRecordingFile(file)) {
        return loadReplayScenario(file).and_then([&](const Json& json) -> Expected<bool> {
            if (const auto parsed = parseScenario(json, file.parent_path()); !parsed)
                return failure("{}: {}", file.string(), describe(parsed.error().front()));
            m_workspace.document.replace(json, file.parent_path());
            return true;
        });
    }
    if (isScenarioFile(file))
        return loadScenario(file, fields);
    const bool asks = fields == Fields::Ask && QFileInfo(path).isReadable();
    if (asks && offerChangeLogJob(file))
        return true;
    const std::optional<Json> answer = asks ? askForData(m_window, file, Purpose::NewScenario) : std::nullopt;
    if (asks && !answer)
        return false;
    const Expected<Json> json = answer ? Expected<Json>(*answer) : proposeScenario(file);
    return json.map([&](const Json& chosen) {
        m_workspace.document.replace(chosen, file.parent_path());
        return true;
    });
}

Expected<bool> FileCommands::loadScenario(const std::filesystem::path& file, Fields fields) {
    const auto parsed = parseScenario(loadForEditing(file).value_or(Json()), file.parent_path());
    if (parsed && parsed->scenario.isLive() && fields != Fields::Ask)
        return failure("{} has a live input, which has no end to run to: record it first", file.string());
    if (parsed && fields == Fields::Ask && !mayReachOut(m_window, parsed->scenario))
        return false;
    const QString path = QString::fromStdString(file);
    const QByteArray digest = SeenFiles::digestOf(path);
    return m_workspace.document.load(file).map([&] {
        m_seen.note(path, digest);
        return true;
    });
}

void FileCommands::openScript(const QString& script) {
    if (!script.contains(
            QRegularExpression(R"(\b(select|create|insert)\b)", QRegularExpression::CaseInsensitiveOption))) {
        emit failed(tr(
            "That text is no Flink SQL script. Copy a script with its CREATE TABLE statements, and paste it again."));
        return;
    }
    if (!mayDiscard())
        return;
    startJob(script.toStdString(), {}, Json::array());
    m_workspace.showOverview();
    emit opened(tr("Job"));
}

void FileCommands::startJob(const std::string& script, const std::filesystem::path& folder, Json inputs) {
    const Json json = withScript({{"inputs", std::move(inputs)}}, script, folder);
    // Until a script with an error is mended, the run of the document before it must not stand for it.
    if (!parseScenario(json, folder)) {
        Json blank = exampleNamed("sandbox");
        blank["inputs"] = {
            {{"name", "nothing"}, {"type", "inline"}, {"time_field", "time"}, {"records", Json::array()}}};
        blank.erase("aggregates");
        blank.erase("group_by");
        m_workspace.document.replace(blank, {});
    }
    m_workspace.document.replace(json, folder);
}

bool FileCommands::offerChangeLogJob(const std::filesystem::path& file) {
    const std::optional<ChangeLogJob> job = proposeChangeLogJob(file);
    if (!job)
        return false;
    QMessageBox box(QMessageBox::Question, tr("This is a change log"),
                    tr("The file is a change log from %1: its records update and delete rows. A window would count "
                       "each of them as a new row. A Flink SQL job reads them as the changes that they are.")
                        .arg(QString::fromStdString(job->maker)),
                    QMessageBox::NoButton, &m_window);
    QPushButton* asJob = box.addButton(tr("Open as a &Job"), QMessageBox::AcceptRole);
    box.addButton(tr("Open as &Plain Events"), QMessageBox::RejectRole);
    box.setDefaultButton(asJob);
    box.exec();
    if (box.clickedButton() == asJob)
        startJob(job->script, file.parent_path(), Json::array({{{"name", job->table}, {"path", file.string()}}}));
    return box.clickedButton() == asJob;
}

void FileCommands::openExample() {
    m_workspace.document.replace(exampleNamed("first-start"), {});
    m_workspace.link.post([](Session& session) {
        session.transport().seekRecord(kExampleStart);
        session.transport().setPlaying(true);
    });
    emit opened(tr("Generated stream"));
}

bool FileCommands::openLesson(const QString& path, std::size_t step) {
    const QByteArray digest = SeenFiles::digestOf(path);
    const Expected<Json> source = loadLessonSource(path);
    if (!source)
        emit failed(QString::fromStdString(source.error().message));
    if (!source || !mayDiscard())
        return false;
    m_seen.note(path, digest);
    m_lessonPath = path.startsWith(':') ? QString() : path;
    const Expected<Lesson> lesson = parseLesson(*source);
    if (!lesson) {
        if (!m_editor->offerRecovery())
            m_editor->edit(*source, path);
        emit opened(QFileInfo(path).fileName());
        emit failed(path + ": " + QString::fromStdString(lesson.error().message));
        return true;
    }
    emit lessonLoaded(*lesson, step);
    emit opened(QString::fromStdString(lesson->title));
    return true;
}

QString FileCommands::chooseLessonFile(const QString& proposal) {
    return chooseFileToWrite(m_window, tr("Save as a lesson"), proposal.isEmpty() ? "lesson.json" : proposal,
                             {tr("Lessons (*.json)")});
}

QString FileCommands::writeLesson(const QString& path, const Json& source) {
    const auto choose = [this] { return chooseLessonFile(m_lessonPath); };
    QString chosen = safeToWrite(path.isEmpty() ? choose() : path, choose);
    if (chosen.isEmpty())
        return {};
    if (const Expected<void> saved = replaceFile(chosen.toStdString(), toJsonText(source, 2) + "\n"); !saved) {
        emit failed(QString::fromStdString(saved.error().message));
        return {};
    }
    m_seen.note(m_lessonPath = chosen);
    remember(chosen);
    emit written(chosen);
    return chosen;
}

void FileCommands::openSandbox() {
    if (mayDiscard())
        startSandbox(exampleNamed("sandbox"));
}

void FileCommands::offerSandboxCopy() {
    const QString question = tr("These events cannot be edited where they are. Copy up to %1 of them, the last before "
                                "the playhead, into a new sandbox?")
                                 .arg(kCopiedRecords);
    if (QMessageBox::question(&m_window, tr("Edit events"), question) != QMessageBox::Yes || !mayDiscard())
        return;
    m_workspace.link.withRunAtPlayhead([this](const RunCopy& run) {
        const Seq first = std::max(run.journal.firstSeq(), run.until.seq - kCopiedRecords + 1);
        std::vector<Seq> records(static_cast<std::size_t>(std::max<Seq>(0, run.until.seq - first + 1)));
        std::iota(records.begin(), records.end(), first);
        if (m_workspace.document.isValid())
            startSandbox(inlineScenario(run, m_workspace.document.json(), records));
        else
            emit failed(tr("Mend the setting that has an error before editing events."));
    });
}

void FileCommands::startSandbox(Json json) {
    m_workspace.document.replace(std::move(json), {});
    m_workspace.view.set(&ViewRequest::timeBase, TimeBase::Seconds);
    emit opened(tr("Sandbox"));
    emit sandboxOpened();
}

bool FileCommands::mayDiscard() {
    emit aboutToSave();
    if (!m_editor->finish())
        return false;
    if (!m_workspace.document.isModified())
        return m_workspace.mayDiscardCapture();
    const auto answer =
        QMessageBox::question(&m_window, tr("Unsaved edits"), tr("The scenario has unsaved edits. Save them?"),
                              QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Save);
    return (answer == QMessageBox::Discard || (answer == QMessageBox::Save && save(false))) &&
           m_workspace.mayDiscardCapture();
}

bool FileCommands::save(bool asksForName) {
    if (m_editor->isEditing())
        return m_editor->save(asksForName);
    ScenarioDocument& document = m_workspace.document;
    emit aboutToSave();
    const QString own = m_scriptPath.isEmpty() ? QString::fromStdString(document.filePath()) : m_scriptPath;
    const auto choose = [&] {
        if (document.hasJob())
            return chooseFileToWrite(
                m_window, tr("Save the job"),
                QString::fromStdString(document.folder() /
                                       (own.isEmpty() ? "job" : QFileInfo(own).completeBaseName().toStdString())),
                {tr("The script (*.sql)"), tr("A scenario, with the script and its inputs (*.json)")});
        return chooseFileToWrite(m_window, tr("Save the scenario"),
                                 own.isEmpty() ? QString::fromStdString(document.folder() / "scenario.json") : own,
                                 {tr("Scenarios (*.json)")});
    };
    const QString path = safeToWrite(asksForName || own.isEmpty() ? choose() : own, choose);
    if (path.isEmpty())
        return false;
    if (isLessonFile(path.toStdString())) {
        emit failed(tr("%1 is a lesson, and a scenario would wipe out its words. Choose another name, or File > Save "
                       "as Lesson.")
                        .arg(QFileInfo(path).fileName()));
        return false;
    }
    const bool isScript = document.hasJob() && isJobFile(path.toStdString());
    if (const Expected<void> saved =
            isScript ? replaceFile(path.toStdString(), document.script()) : document.save(path.toStdString());
        !saved) {
        emit failed(QString::fromStdString(saved.error().message));
        return false;
    }
    document.undoStack()->setClean();
    m_scriptPath = isScript ? path : QString();
    m_seen.note(path);
    remember(path);
    emit opened(QFileInfo(path).fileName());
    emit written(path);
    return true;
}

QString FileCommands::safeToWrite(QString path, const std::function<QString()>& choose) {
    while (m_seen.hasChanged(path)) {
        const OverwriteAnswer answer = promptToOverwrite(m_window, path);
        if (answer == OverwriteAnswer::Overwrite)
            break;
        path = answer == OverwriteAnswer::SaveElsewhere ? choose() : QString();
    }
    return path;
}

void FileCommands::remember(const QString& path) {
    QStringList recent = recentFiles();
    recent.prepend(QFileInfo(path).absoluteFilePath());
    recent.removeDuplicates();
    QSettings().setValue("recent", recent.mid(0, kMostRecent));
}

void FileCommands::fillRecent() {
    m_recent->clear();
    for (const QString& path : recentFiles())
        m_recent->addAction(QString(path).replace('&', "&&"), this, [this, path] { open(path); });
    m_recent->setEnabled(!m_recent->isEmpty());
}

} // namespace tidemark
