#pragma once

#include "formats/scenario/json.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QSpinBox;

namespace tidemark {

/// Asks which engine the user's job runs on, and with how many subtasks. It starts from the last answer.
class EngineQuestion : public QWidget {
    Q_OBJECT

public:
    explicit EngineQuestion(QWidget* parent = nullptr);

    /// Gives the scenario the answer.
    void applyTo(Json& scenario) const;
    /// Makes the answer the one that the next question starts from.
    void remember() const;

private:
    void showSubtasks();

    QComboBox* m_engine;
    QLabel* m_subtasksLabel;
    QSpinBox* m_subtasks;
};

} // namespace tidemark
