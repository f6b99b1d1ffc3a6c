#include "shell/tour.h"

#include "panels/card.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QPainter>
#include <QPushButton>

namespace tidemark {
namespace {

/// The object name of a part, a title and a text.
const std::vector<std::array<QString, 3>>& tourTexts() {
    static const std::vector<std::array<QString, 3>> texts{
        {"timeline", Tour::tr("The timeline"),
         Tour::tr("Each dot is an event: the further right, the later it happened, and the higher, the later it "
                  "arrived.\n\nEach box is a window, which adds up the events of a stretch of time. It fires, or "
                  "reports its result, at the green bar.")},
        {"legend", Tour::tr("The watermark"),
         Tour::tr("The thick staircase is the watermark: a guess at how far time has come. A window fires when that "
                  "passes its end. An event that comes too long after is dropped, and drawn as a cross.\n\nHover over "
                  "any word here or in the settings to have it explained.")},
        {"detailsDock", Tour::tr("Tables and totals"),
         Tour::tr(
             "The tables list results and events. The counters beside them say what became of the events so far.")},
        {"settingsDock", Tour::tr("The settings"),
         Tour::tr("These say where the events come from, how long the windows are, and how long they wait. Every "
                  "change replays the stream at once.")},
        {"transport", Tour::tr("The playhead"),
         Tour::tr("Pause, step and search the stream here, and rewind it on the strip below. Click any event or "
                  "window, and the inspector on the right says what happened to it, and why.")},
        {"lessonsDock", Tour::tr("Three ways in"),
         Tour::tr("Take the course, open a file of your own, or connect to a live stream.")}};
    return texts;
}

} // namespace

Tour::Tour(QWidget& window)
    : QWidget(&window), m_card(new Card(this)), m_title(makeHeading({})), m_text(makeParagraph()),
      m_next(new QPushButton) {
    setObjectName("tourOverlay");
    setAccessibleName(tr("Tour"));
    setAttribute(Qt::WA_DeleteOnClose);
    setAttribute(Qt::WA_NoMousePropagation);
    for (const auto& [name, title, text] : tourTexts()) {
        if (const auto* part = window.findChild<QWidget*>(name); !part->visibleRegion().isEmpty())
            m_stops.push_back({part, title, text});
    }
    auto* skip = new QPushButton(tr("Skip the tour"));
    skip->setObjectName("tourSkip");
    m_next->setObjectName("tourNext");
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(skip);
    buttons->addStretch(1);
    buttons->addWidget(m_next);
    auto* layout = new QVBoxLayout(m_card);
    layout->setContentsMargins(16, 12, 16, 12);
    layout->setSpacing(10);
    layout->addWidget(m_title);
    layout->addWidget(m_text);
    layout->addLayout(buttons);
    connect(skip, &QPushButton::clicked, this, &QWidget::close);
    connect(m_next, &QPushButton::clicked, this, &Tour::goOn);
    window.installEventFilter(this);
    show();
    m_next->setFocus();
    showStop();
}

void Tour::goOn() {
    ++m_current;
    showStop();
}

QRect Tour::litArea() const {
    const QWidget* part = m_stops.at(std::min(m_current, m_stops.size() - 1)).part;
    // The legend names what the timeline below it draws.
    if (part->objectName() == "legend")
        part = part->parentWidget();
    return {part->mapTo(parentWidget(), QPoint()), part->size()};
}

void Tour::showStop() {
    if (m_current >= m_stops.size()) {
        close();
        return;
    }
    constexpr int kGap = 12;
    setGeometry(parentWidget()->rect());
    m_title->setText(tr("%1 (%2 of %3)").arg(m_stops[m_current].title).arg(m_current + 1).arg(m_stops.size()));
    m_text->setText(m_stops[m_current].text);
    m_next->setText(m_current + 1 < m_stops.size() ? tr("Next") : tr("Done"));
    const QRect lit = litArea();
    const int width = fontMetrics().averageCharWidth() * 76;
    QRect card(0, 0, width, m_card->heightForWidth(width));
    card.moveCenter(lit.center());
    if (lit.width() > lit.height())
        card.moveTop(std::min(lit.bottom() + kGap, height() - card.height() - kGap));
    else
        card.moveLeft(lit.center().x() < rect().center().x() ? lit.right() + kGap : lit.left() - kGap - width);
    m_card->setGeometry(card);
    update();
}

bool Tour::event(QEvent* event) {
    // The window's shortcuts rest during the tour.
    if (event->type() == QEvent::ShortcutOverride) {
        event->accept();
        return true;
    }
    if (event->type() != QEvent::KeyPress)
        return QWidget::event(event);
    const int key = static_cast<QKeyEvent*>(event)->key();
    if (key == Qt::Key_Escape)
        close();
    else if (key == Qt::Key_Return || key == Qt::Key_Enter)
        goOn();
    return true;
}

bool Tour::eventFilter(QObject* /*watched*/, QEvent* event) {
    // Later, when the parts have their new places.
    if (event->type() == QEvent::Resize || event->type() == QEvent::LayoutRequest)
        QMetaObject::invokeMethod(this, &Tour::showStop, Qt::QueuedConnection);
    return false;
}

void Tour::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setClipRegion(QRegion(rect()) - litArea());
    painter.fillRect(rect(), QColor(0, 0, 0, 130));
}

} // namespace tidemark
