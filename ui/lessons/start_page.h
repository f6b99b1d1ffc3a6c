#pragma once

#include "lessons/lesson_catalog.h"

#include <QWidget>

class QListWidget;
class QPushButton;

namespace tidemark {

/// Offers the three ways in, and lists the course with the user's progress.
class StartPage : public QWidget {
    Q_OBJECT

public:
    /// Its buttons trigger actions of `window`.
    explicit StartPage(QWidget& window);

    void showProgress();

signals:
    void chosen(tidemark::CoursePlace place);

private:
    QPushButton* m_learn;
    QListWidget* m_list;
};

} // namespace tidemark
