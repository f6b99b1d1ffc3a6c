#include "lessons/lesson_catalog.h"

#include <QDir>
#include <QJsonDocument>
#include <QJsonValue>
#include <QSettings>

namespace tidemark {

bool BuiltInLesson::isDone() const {
    return QSettings().value("course/done/" + name).toBool();
}

void BuiltInLesson::markDone() const {
    if (!isDone())
        QSettings().setValue("course/done/" + name, true);
}

const std::vector<BuiltInLesson>& builtInLessons() {
    static const std::vector<BuiltInLesson> lessons = [] {
        std::vector<BuiltInLesson> found;
        for (const QFileInfo& info : QDir(":/lessons").entryInfoList(QDir::Files, QDir::Name)) {
            QFile file(info.filePath());
            const QJsonDocument lesson =
                QJsonDocument::fromJson(file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray());
            found.push_back({info.baseName().section('-', 1), info.filePath(), lesson["title"].toString(),
                             lesson["summary"].toString()});
        }
        return found;
    }();
    return lessons;
}

CoursePlace placeToContinue() {
    const std::vector<BuiltInLesson>& all = builtInLessons();
    const QSettings settings;
    const auto last = std::ranges::find(all, settings.value("course/lesson").toString(), &BuiltInLesson::name);
    if (last != all.end())
        return {&*last, settings.value("course/step").toUInt()};
    const auto next = std::ranges::find_if_not(all, &BuiltInLesson::isDone);
    return {next != all.end() ? &*next : &all.front()};
}

void rememberPlace(CoursePlace place) {
    QSettings settings;
    settings.setValue("course/lesson", place.lesson != nullptr ? place.lesson->name : QString());
    settings.setValue("course/step", static_cast<uint>(place.step));
}

Expected<Json> loadLessonSource(const QString& path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        return failure("cannot read {}: {}", path.toStdString(), file.errorString().toStdString());
    return readLessonSource(file.readAll().toStdString(), QFileInfo(path).filesystemAbsolutePath())
        .map_error([&](const Error& error) { return Error{path.toStdString() + ": " + error.message}; });
}

} // namespace tidemark
