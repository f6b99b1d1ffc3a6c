#pragma once

#include "lessons/lesson_form.h"
#include "lessons/lesson_guide.h"

#include <QDockWidget>
#include <QTimer>

class QListWidget;

namespace tidemark {

class FileCommands;
class FormNote;

/// Lets a teacher write a lesson, while the guide shows it as a student will see it. Unsaved words are also kept in the
/// settings, where they outlast a crash.
class LessonEditor : public QDockWidget {
    Q_OBJECT

public:
    LessonEditor(Workspace& workspace, LessonGuide& guide, FileCommands& files, QWidget& window);

    /// Edits the lesson that is open, or starts one on the present events.
    void begin();
    /// Edits this source. The path is empty if it has no file of its own.
    void edit(Json source, const QString& path);
    /// With the words of the open lesson, or else of the one that the chosen file holds.
    void saveAsLesson();
    bool isEditing() const { return m_source != nullptr; }
    bool save(bool asksForName);
    /// Asks what to do with unsaved words, and ends the editing. False if the user wants to go on with it.
    bool finish();
    /// Offers to go on with a lesson that was never saved. True if the user does.
    bool offerRecovery();

signals:
    /// The guide has been given the lesson.
    void previewed();

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    /// Sources, each with the page that was shown.
    using History = std::vector<std::pair<std::shared_ptr<const Json>, int>>;

    QWidget* makeContent();
    /// Calls `use` with the source of the open lesson, or with a first draft.
    void withSource(const QString& title, const std::function<void(Json)>& use);
    /// Edits of the same kind that follow each other are undone together.
    void change(Json source, const std::string& kind);
    void editField(const std::string& key, const Json& value);
    void changeSteps(const std::function<int(Json& steps, int index)>& rearrange);
    void followDocument();
    void followGuide();
    void keep(std::shared_ptr<const Json> source);
    void travel(History& from, History& to);
    void listPages(int row);
    void showPage();
    void preview();
    int stepCount() const;
    LessonForm::Page kindOfPage() const;
    /// Where the object that the page edits is in the source.
    std::string pathOfPage() const;

    Workspace& m_workspace;
    LessonGuide& m_guide;
    FileCommands& m_files;
    QListWidget* m_pages;
    LessonForm* m_form;
    FormNote* m_note;
    QTimer m_pause;
    /// Null unless a lesson is being edited.
    std::shared_ptr<const Json> m_source;
    std::shared_ptr<const Json> m_saved;
    QString m_path;
    History m_history;
    History m_undone;
    std::string m_lastKind;
    /// The document as it was before its last edit.
    std::shared_ptr<const Json> m_seenDocument;
    bool m_revealsAnswer = false;
    std::size_t m_previewedStep = 0;
};

} // namespace tidemark
