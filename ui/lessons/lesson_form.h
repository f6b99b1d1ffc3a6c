#pragma once

#include "formats/scenario/json.h"

#include <QScrollArea>

namespace tidemark {

/// The fields of one page of a lesson that is being written.
class LessonForm : public QScrollArea {
    Q_OBJECT

public:
    enum class Page { Title, Step, Recap, Exercise };

    /// What the lists of some fields offer.
    struct Proposals {
        QStringList labels;
        QStringList facts;
    };

    LessonForm();

    /// `owner` is the lesson, the step or the exercise.
    void display(Page page, const Json& owner, const Proposals& proposals);

signals:
    /// The value is null if the field is empty.
    void edited(const std::string& key, const tidemark::Json& value);
};

} // namespace tidemark
