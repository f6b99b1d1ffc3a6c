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
};

/// In teaching order.
const std::vector<BuiltInLesson>& builtInLessons();

/// Reads a file or a resource.
Expected<Lesson> loadLesson(const QString& path);

} // namespace tidemark
