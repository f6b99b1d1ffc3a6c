#pragma once

#include <QWidget>

class QLabel;

namespace tidemark {

/// Shows an error in the window itself, until it is dismissed or replaced.
class Banner : public QWidget {
    Q_OBJECT

public:
    explicit Banner(QWidget* parent = nullptr);

    /// Empty text hides it.
    void say(const QString& text);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QLabel* m_text;
};

} // namespace tidemark
