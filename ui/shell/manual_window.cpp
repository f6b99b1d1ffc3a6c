#include "shell/manual_window.h"

#include <QAbstractTextDocumentLayout>
#include <QBoxLayout>
#include <QDesktopServices>
#include <QFile>
#include <QPushButton>
#include <QRegularExpression>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextBrowser>

namespace tidemark {
namespace {

/// What a link to the heading ends with.
QString anchorOf(const QString& heading) {
    return heading.toLower().remove(QRegularExpression(R"([^\w\- ])")).replace(' ', '-');
}

} // namespace

ManualWindow::ManualWindow(QWidget& parent) : QDialog(&parent), m_page(new QTextBrowser) {
    setObjectName("manualWindow");
    setWindowTitle(tr("Manual"));
    resize(860, std::min(760, parent.height()));
    m_page->setAccessibleName(tr("Page of the manual"));
    m_page->setOpenLinks(false);
    auto* back = new QPushButton(tr("Back"));
    auto* contents = new QPushButton(tr("Contents"));
    auto* buttons = new QHBoxLayout;
    for (QPushButton* button : {back, contents}) {
        button->setAutoDefault(false);
        buttons->addWidget(button);
    }
    buttons->addStretch(1);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(buttons);
    layout->addWidget(m_page);
    connect(m_page, &QTextBrowser::anchorClicked, this, &ManualWindow::follow);
    connect(contents, &QPushButton::clicked, this, [this] { showPlace("../README.md"); });
    connect(back, &QPushButton::clicked, this, [this] {
        m_visited.resize(std::max<std::size_t>(m_visited.size(), 2) - 1);
        display();
    });
}

void ManualWindow::showPlace(const QString& place) {
    show();
    raise();
    m_page->setFocus();
    m_visited.push_back(QUrl("qrc:/manual/docs/").resolved(place));
    display();
}

void ManualWindow::follow(const QUrl& link) {
    const QUrl target = m_visited.back().resolved(link);
    if (target.scheme() != "qrc") {
        QDesktopServices::openUrl(target);
    } else if (QFile::exists(':' + target.path())) {
        m_visited.push_back(target);
        display();
    }
}

void ManualWindow::display() {
    const QUrl& place = m_visited.back();
    QFile file(':' + place.path());
    m_page->setMarkdown(file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString());
    QTextDocument& document = *m_page->document();
    document.setDocumentMargin(14);
    fitPictures();
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        if (block.blockFormat().headingLevel() == 0)
            continue;
        QTextBlockFormat spaced;
        spaced.setTopMargin(14);
        QTextCursor(block).mergeBlockFormat(spaced);
    }
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        if (block.blockFormat().headingLevel() > 0 && anchorOf(block.text()) == place.fragment()) {
            m_page->setTextCursor(QTextCursor(block));
            document.documentLayout()->blockBoundingRect(document.lastBlock());
            m_page->verticalScrollBar()->setValue(qRound(document.documentLayout()->blockBoundingRect(block).top()));
        }
    }
}

/// A document would show each at its full size, or scale it coarsely.
void ManualWindow::fitPictures() {
    QTextDocument& document = *m_page->document();
    for (const QTextFormat& format : document.allFormats()) {
        const QString name = format.toImageFormat().name();
        if (const QImage image(':' + m_visited.back().resolved(name).path()); !name.isEmpty() && !image.isNull())
            document.addResource(QTextDocument::ImageResource, name,
                                 image.scaledToWidth(std::min(image.width(), width() - 90), Qt::SmoothTransformation));
    }
    document.markContentsDirty(0, document.characterCount());
}

} // namespace tidemark
