#pragma once

#include "shell/seen_files.h"
#include "state/workspace.h"
#include "teaching/lesson.h"

#include <QObject>

class QMenu;
class QWidget;

namespace tidemark {

class LessonEditor;

/// Opens and saves scenarios and data, and remembers the recent ones.
class FileCommands : public QObject {
    Q_OBJECT

public:
    enum class Fields { Ask, Propose };

    FileCommands(Workspace& workspace, QWidget& window, QMenu& menu);

    /// Opens a scenario, a lesson, a recording or a data file, on its totals. False if it fails or is cancelled.
    bool open(const QString& path, Fields fields = Fields::Ask);
    void chooseAndOpen();
    /// Runs a script that has no file, on made-up rows.
    void openScript(const QString& script);
    /// A generated stream, already under way.
    void openExample();
    bool openLesson(const QString& path, std::size_t step = 0);
    /// The file of the lesson that was opened last. It is empty for one of the course.
    const QString& lessonPath() const { return m_lessonPath; }
    /// Empty if cancelled.
    QString chooseLessonFile(const QString& proposal);
    /// Asks for a name if the path is empty. Returns where it has written, or nothing.
    QString writeLesson(const QString& path, const Json& source);
    /// While that is editing, Save saves its lesson, and nothing else is opened without asking.
    void setLessonEditor(LessonEditor& editor) { m_editor = &editor; }
    void openSandbox();
    /// Asks whether to copy the records before the playhead into a sandbox, and does.
    void offerSandboxCopy();
    /// Asks what to do with unsaved edits and an unsaved capture. False if the user wants to keep working on them.
    bool mayDiscard();

    /// Offers a data file to the job that is open. True if one of its tables reads it now.
    std::function<bool(const QString&)> offerToJob = [](const QString&) { return false; };

signals:
    /// What is being typed should reach the document now.
    void aboutToSave();
    void failed(const QString& message);
    void opened(const QString& title);
    void lessonLoaded(const Lesson& lesson, std::size_t step);
    void written(const QString& path);
    void sandboxOpened();

private:
    void connectToInput();
    void addFile();
    void addInputOf(const Json& scenario);
    void startSandbox(Json json);
    /// Its tables get made-up rows, unless `inputs` has others for them.
    void startJob(const std::string& script, const std::filesystem::path& folder, Json inputs);
    /// False if the user would rather read the file as it is.
    bool offerChangeLogJob(const std::filesystem::path& file);
    Expected<bool> load(const QString& path, Fields fields);
    Expected<bool> loadScenario(const std::filesystem::path& file, Fields fields);
    bool save(bool asksForName);
    /// `path`, unless that has changed outside and the user would rather `choose` another. Empty if cancelled.
    QString safeToWrite(QString path, const std::function<QString()>& choose);
    void remember(const QString& path);
    void fillRecent();

    Workspace& m_workspace;
    QWidget& m_window;
    SeenFiles m_seen;
    /// The file of the job's script, if it was opened from one or saved as one.
    QString m_scriptPath;
    QString m_lessonPath;
    LessonEditor* m_editor = nullptr;
    QMenu* m_recent = nullptr;
};

} // namespace tidemark
