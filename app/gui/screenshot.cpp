#include "gui/screenshot.h"

#include "lessons/lessons_dock.h"
#include "runtime/session.h"
#include "timeline/moving_picture.h"

#include <QApplication>
#include <QSettings>
#include <QTemporaryDir>

#include <iostream>

namespace tidemark {
namespace {

int fail(const QString& message) {
    std::cerr << "error: " << message.toStdString() << '\n';
    return 1;
}

/// Laying out the window can ask for another frame, and goes one level of panels at a time.
void waitUntilAtRest(const SessionLink& link) {
    for (int calm = 0; calm < 8; calm = link.isSettled() ? calm + 1 : 0)
        QApplication::processEvents(link.isSettled() ? QEventLoop::AllEvents : QEventLoop::WaitForMoreEvents);
}

Expected<void> savePicture(MainWindow& window, const QString& path) {
    if (!path.endsWith(".gif", Qt::CaseInsensitive))
        return window.grab().save(path) ? Expected<void>() : failure("cannot write {}", path.toStdString());
    std::optional<Snapshot> run;
    window.workspace().link.withSnapshot([&run](const Snapshot& whole) { run = whole; });
    while (!run)
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    return saveMovingPicture(*run, window.workspace().view.request(), path);
}

} // namespace

int takeScreenshot(StartOptions options) {
    // The same arguments give the same picture, whatever layout the user has saved, and leave no trace in it.
    const QTemporaryDir settings;
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, settings.path());
    options.size = options.size.value_or(QSize(1440, 900));
    options.theme = options.theme.value_or(ThemeChoice::Light);

    int status = 0;
    MainWindow window;
    Workspace& workspace = window.workspace();
    applyLook(window, options);
    QObject::connect(&window.files(), &FileCommands::failed,
                     [&status](const QString& message) { status = fail(message); });
    if (!options.lesson.isEmpty())
        window.files().openLesson(options.lesson);
    else if (options.file.isEmpty())
        window.files().openExample();
    else if (!window.files().open(options.file, FileCommands::Fields::Propose))
        return 1;
    const LessonGuide& guide = window.lessons().guide();
    while (guide.isBusy())
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    const std::optional<Position> stop = guide.scene() != nullptr ? std::optional(guide.scene()->stop) : std::nullopt;
    workspace.link.post([stop](Session& session) {
        session.transport().setPlaying(false);
        stop ? session.transport().seek(*stop) : session.transport().seekEnd();
    });
    applyPlace(window, options);
    window.show();
    waitUntilAtRest(workspace.link);
    if (const std::optional<EventMark> selected = workspace.link.picture()->timeline.selectedEvent) {
        workspace.view.reveal(EventRef{selected->seq}, selected->time);
        waitUntilAtRest(workspace.link);
    }

    if (const Expected<void> saved = savePicture(window, options.screenshot); !saved)
        return fail(QString::fromStdString(saved.error().message));
    const std::vector<std::string>& errors = workspace.link.frame().errors;
    return errors.empty() ? status : fail(QString::fromStdString(errors.front()));
}

} // namespace tidemark
