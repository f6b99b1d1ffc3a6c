#pragma once

#include "lessons/lesson_guide.h"

#include <QWidget>

class QBoxLayout;
class QLabel;
class QPushButton;
class QScrollArea;

namespace tidemark {

class QuickSettings;

/// Shows a lesson's step, takes the prediction and reveals the answer. In an exercise, it shows the goals and sliders.
class LessonPanel : public QWidget {
    Q_OBJECT

public:
    LessonPanel(LessonGuide& guide, ScenarioDocument& document, QAction& leave, QAction& back, QAction& next);

protected:
    void changeEvent(QEvent* event) override;

private:
    void refresh();
    void showChoices(const LessonPage& page);
    void showVerdict(const LessonPage& page);
    void showGoals(const LessonPage& page);

    LessonGuide& m_guide;
    QScrollArea* m_scroll;
    QLabel* m_title;
    QLabel* m_progress;
    QLabel* m_text;
    QLabel* m_question;
    QBoxLayout* m_choiceLayout;
    std::vector<QPushButton*> m_choices;
    QLabel* m_words;
    QLabel* m_goals;
    QuickSettings* m_sliders;
    QLabel* m_verdict;
    QLabel* m_reason;
    QLabel* m_exhibits;
    QLabel* m_edited;
    QPushButton* m_restore;
    QPushButton* m_next;
};

} // namespace tidemark
