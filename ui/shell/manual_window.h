#pragma once

#include <QDialog>
#include <QUrl>

class QTextBrowser;

namespace tidemark {

/// Shows the manual, which is a part of the program, and so needs no network.
class ManualWindow : public QDialog {
    Q_OBJECT
public:
    explicit ManualWindow(QWidget& parent);

    /// `place` is a page of the manual, and perhaps a heading, such as `window.md#delay`.
    void showPlace(const QString& place);

private:
    void follow(const QUrl& link);
    void display();
    void fitPictures();

    QTextBrowser* m_page;
    std::vector<QUrl> m_visited;
};

} // namespace tidemark
