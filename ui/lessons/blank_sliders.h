#pragma once

#include "lessons/lesson_guide.h"

#include <QWidget>

class QLabel;
class QSlider;

namespace tidemark {

/// A slider for each blank that an exercise lets the user fill in its script.
class BlankSliders : public QWidget {
public:
    explicit BlankSliders(LessonGuide& guide);

private:
    void refresh();

    LessonGuide& m_guide;
    std::vector<std::pair<QLabel*, QSlider*>> m_rows;
};

} // namespace tidemark
