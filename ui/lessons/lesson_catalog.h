#pragma once

#include "teaching/lesson.h"

#include <QString>

namespace tidemark {

struct BuiltInLesson {
    /// As `--lesson` takes it.
    QString name;
    QString path;
    QString title;
    QString summary;

    /// The user has met the goals of its exercise, now or in an earlier session.
    bool isDone() const;
    void markDone() const;
};

struct CoursePlace {
    const BuiltInLesson* lesson = nullptr;
    std::size_t step = 0;
};

/// In teaching order.
const std::vector<BuiltInLesson>& builtInLessons();

/// Where the user left the course, or else its first lesson that is not done.
CoursePlace placeToContinue();
/// Without a lesson, it forgets the place.
void rememberPlace(CoursePlace place);

/// Reads a file or a resource.
Expected<Json> loadLessonSource(const QString& path);

} // namespace tidemark
