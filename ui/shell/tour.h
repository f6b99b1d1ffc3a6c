#pragma once

#include <QWidget>

class QLabel;
class QPushButton;

namespace tidemark {

/// Covers the window, and names its parts one after the other. It deletes itself when it ends or is skipped.
class Tour : public QWidget {
    Q_OBJECT

public:
    /// It leaves out the parts that are not on the screen.
    explicit Tour(QWidget& window);

protected:
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    struct Stop {
        const QWidget* part;
        QString title;
        QString text;
    };

    void goOn();
    void showStop();
    QRect litArea() const;

    std::vector<Stop> m_stops;
    std::size_t m_current = 0;
    QWidget* m_card;
    QLabel* m_title;
    QLabel* m_text;
    QPushButton* m_next;
};

} // namespace tidemark
