#pragma once

#include "state/workspace.h"

#include <QWidget>

class QAbstractButton;
class QLabel;
class QPushButton;

namespace tidemark {

/// One finding. It shows only its title until it is opened. Then it has its change, the tried effect and the buttons.
class FindingCard : public QWidget {
    Q_OBJECT
public:
    explicit FindingCard(Workspace& workspace);

    void display(const Finding& finding, std::size_t number, bool isOpen);

signals:
    void chosen(const Finding& finding);
    void tuningWanted();

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    QWidget* makeBody();
    void fillBody();

    Workspace& m_workspace;
    Finding m_finding;
    QAbstractButton* m_badge;
    QLabel* m_title;
    QLabel* m_text;
    QLabel* m_change;
    QLabel* m_effect;
    QPushButton* m_fix;
    QPushButton* m_show;
    QPushButton* m_copy;
    QPushButton* m_tune;
    QWidget* m_body = nullptr;
};

} // namespace tidemark
