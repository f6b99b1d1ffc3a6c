#include "lessons/lesson_catalog.h"

#include <QDir>
#include <QJsonDocument>

namespace tidemark {

const std::vector<BuiltInLesson>& builtInLessons() {
    static const std::vector<BuiltInLesson> lessons = [] {
        std::vector<BuiltInLesson> found;
        for (const QFileInfo& info : QDir(":/lessons").entryInfoList(QDir::Files, QDir::Name)) {
            QFile file(info.filePath());
            file.open(QIODevice::ReadOnly);
            const QJsonDocument lesson = QJsonDocument::fromJson(file.readAll());
            found.push_back({info.baseName().section('-', 1), info.filePath(), lesson["title"].toString(),
                             lesson["summary"].toString()});
        }
        return found;
    }();
    return lessons;
}

Expected<Lesson> loadLesson(const QString& path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        return failure("cannot read {}: {}", path.toStdString(), file.errorString().toStdString());
    return parseLesson(file.readAll().toStdString()).map_error([&](const Error& error) {
        return Error{path.toStdString() + ": " + error.message};
    });
}

} // namespace tidemark
