#include "shell/tool_bar.h"

#include "formats/scenario/setting_scope.h"
#include "forms/form_text.h"
#include "panels/card.h"
#include "runtime/session.h"
#include "shell/actions.h"
#include "shell/prompts.h"

#include "state/theme.h"

#include <QComboBox>
#include <QLabel>
#include <QLayout>
#include <QToolButton>

namespace tidemark {
namespace {

constexpr std::array kSpeeds{0.001, 0.01, 0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 10.0, 30.0, 100.0, 1e3, 1e4, 1e5, 1e6};

} // namespace

ToolBar::ToolBar(Workspace& workspace, QMenu& menu, QWidget& search, QWidget& window)
    : QToolBar(tr("Toolbar"), &window), m_workspace(workspace), m_speed(new QComboBox), m_clock(makeHeading({})) {
    setObjectName("transport");
    setAccessibleName(windowTitle());
    setMovable(false);
    layout()->setContentsMargins(2, 0, 2, 0);
    toggleViewAction()->setVisible(false);
    m_extras = {addButton(window.findChild<QAction*>("open"), Qt::ToolButtonTextBesideIcon),
                addButton(window.findChild<QAction*>("connect"), Qt::ToolButtonTextOnly), addSeparator()};
    addPlayhead(menu);

    addSpeed(menu);
    addJournal(menu);

    m_clock->setObjectName("clock");
    m_clock->setAccessibleName(tr("Clock"));
    m_clock->setToolTip(tr("The arrival time at the playhead"));
    m_clock->setContentsMargins(4, 0, 8, 0);
    addWidget(m_clock);

    menu.addSeparator();
    m_backToLive = addCommand(menu, {"live", tr("Back to &Live"), Qt::Key_L, tr("Follow the playhead again")}, [this] {
        m_workspace.view.set(&ViewRequest::left, std::nullopt);
        if (m_workspace.link.frame().isLive)
            m_workspace.link.post([](Session& session) { session.transport().seekEnd(); });
    });
    m_backToLive->setIconText(tr("Back to live"));
    m_liveButton = addButton(m_backToLive, Qt::ToolButtonTextOnly);
    m_extras.push_back(addWidget(&search));
    addEngineChoice();
    for (const char* name : {"compare", "tune", "audit"})
        m_extras.push_back(addButton(window.findChild<QAction*>(name), Qt::ToolButtonTextOnly));
    addReport(window);
    m_leave = addButton(window.findChild<QAction*>("present"), Qt::ToolButtonTextOnly);
    arrange(false, false);

    connect(&workspace.link, &SessionLink::frameChanged, this, &ToolBar::refresh);
}

void ToolBar::addPlayhead(QMenu& menu) {
    const auto seeking = [this](const Worker::Command& command) { return [this, command] { seek(command); }; };
    m_play = addCommand(menu, {"play", tr("&Play"), Qt::Key_Space, tr("Play or pause")}, [this] {
        m_workspace.link.post([playing = !m_workspace.link.frame().isPlaying](Session& session) {
            session.transport().setPlaying(playing);
        });
    });
    addButton(addCommand(menu, {"restart", tr("&Restart"), Qt::Key_Home, tr("Go back to the start")},
                         seeking([](Session& session) { session.transport().seekRecord(0); })),
              Qt::ToolButtonIconOnly);
    addButton(addCommand(menu, {"back", tr("Step &Back"), Qt::Key_Left, tr("Go back one record")},
                         seeking([](Session& session) { session.transport().step(-1); })),
              Qt::ToolButtonIconOnly);
    m_playButton = widgetForAction(addButton(m_play, Qt::ToolButtonTextBesideIcon));
    addButton(addCommand(menu, {"step", tr("&Step"), Qt::Key_Right, tr("Take the next record")},
                         seeking([](Session& session) { session.transport().step(1); })),
              Qt::ToolButtonIconOnly);
    addButton(addCommand(menu, {"end", tr("Go to &End"), Qt::Key_End, tr("Go to the last record")},
                         seeking([](Session& session) { session.transport().seekEnd(); })),
              Qt::ToolButtonIconOnly);
}

void ToolBar::addEngineChoice() {
    auto* box = new QComboBox;
    box->setObjectName("engineChoice");
    box->setAccessibleName(tr("Engine"));
    box->setToolTip(tr("Whose rules the run follows"));
    box->setFocusPolicy(Qt::TabFocus);
    for (const EngineTraits& engine : allEngines())
        box->addItem(formText(engine.label), formText(engine.name));
    ScenarioDocument& document = m_workspace.document;
    connect(box, &QComboBox::activated, this, [box, &document] {
        std::ignore =
            document.setAll({{"engine.type", box->currentData().toString().toStdString()}}, tr("Change the engine"));
    });
    connect(&document, &ScenarioDocument::edited, box, [box, &document] {
        // A script is Flink's.
        const std::string engine = document.hasJob() ? std::string(traitsOf(EngineType::FlinkSql).name)
                                                     : SettingScope(document.json()).effective("engine.type");
        box->setCurrentIndex(box->findData(formText(engine)));
        box->setEnabled(!document.hasJob());
    });
    m_extras.push_back(addWidget(box));
}

void ToolBar::addReport(const QWidget& window) {
    auto* save = window.findChild<QAction*>("saveReport");
    auto* button =
        qobject_cast<QToolButton*>(widgetForAction(m_extras.emplace_back(addButton(save, Qt::ToolButtonTextOnly))));
    auto* choices = new QMenu(button);
    choices->addActions({save, window.findChild<QAction*>("copyReport")});
    button->setObjectName("reportButton");
    button->setAutoRaise(false);
    button->setMenu(choices);
    button->setPopupMode(QToolButton::MenuButtonPopup);
}

void ToolBar::addSpeed(QMenu& menu) {
    m_speed->setObjectName("speed");
    m_speed->setAccessibleName(tr("Speed"));
    m_speed->setToolTip(tr("Playback speed. It never changes a result."));
    m_speed->setFocusPolicy(Qt::TabFocus);
    for (const double speed : kSpeeds)
        m_speed->addItem(QString::fromStdString(speed >= 1e6   ? "1M"
                                                : speed >= 1e3 ? formatValue(speed / 1e3) + "k"
                                                               : formatValue(speed)) +
                             "×",
                         speed);
    m_speed->setMaxVisibleItems(m_speed->count());
    connect(m_speed, &QComboBox::activated, this, [this] { chooseSpeed(m_speed->currentData().toDouble()); });
    addWidget(m_speed);

    const auto shift = [this](int by) {
        chooseSpeed(m_speed->itemData(std::clamp(m_speed->currentIndex() + by, 0, m_speed->count() - 1)).toDouble());
    };
    menu.addSeparator();
    addCommand(menu, {"faster", tr("F&aster"), Qt::Key_BracketRight}, [shift] { shift(1); });
    addCommand(menu, {"slower", tr("Slo&wer"), Qt::Key_BracketLeft}, [shift] { shift(-1); });
    addToggle(menu, {"skipSilences", tr("S&kip Silences")}, true, [this](bool skips) {
        m_workspace.link.post([skips](Session& session) { session.transport().setSkipsSilences(skips); });
    });
}

void ToolBar::addJournal(QMenu& menu) {
    SessionLink& link = m_workspace.link;
    menu.addSeparator();
    QAction* fire =
        addCommand(menu, {"fire", tr("&Fire Now"), Qt::Key_F, tr("Fire every window that has unreported events")},
                   [this] { m_workspace.fireNow(); });
    fire->setIconText(tr("Fire now"));
    m_fire = addButton(fire, Qt::ToolButtonTextBesideIcon);
    m_record = addToggle(
        menu,
        {"record", tr("Re&cord…"), Qt::CTRL | Qt::Key_R, tr("Write the events so far, and all that follow, to a file")},
        false, [this](bool starts) {
            starts ? startRecording() : m_workspace.link.post([](Session& session) { session.recording().stop(); });
        });
    m_record->setIconText(tr("Record"));
    m_recordButton = addButton(m_record, Qt::ToolButtonIconOnly);
    m_stopReading = addCommand(
        menu, {"stopReading", tr("S&top Reading"), Qt::CTRL | Qt::Key_Period, tr("End the inputs where they stand")},
        [&link] { link.post([](Session& session) { session.input().stopReading(); }); });
    addCommand(menu,
               {"reset", tr("Reset &Journal"), Qt::CTRL | Qt::SHIFT | Qt::Key_R,
                tr("Discard all events and read the inputs afresh")},
               [this] {
                   if (!m_workspace.mayDiscardCapture())
                       return;
                   m_workspace.view.forgetPlace();
                   m_workspace.link.post(&Session::reset);
               });
}

void ToolBar::startRecording() {
    m_record->setChecked(false);
    const QString path = chooseRecordingFile(*this);
    if (!path.isEmpty())
        m_workspace.startRecording(path.toStdString());
}

void ToolBar::seek(Worker::Command command) {
    m_workspace.view.followPlayhead();
    m_workspace.link.post(std::move(command));
}

void ToolBar::chooseSpeed(double speed) {
    m_workspace.link.post([speed](Session& session) { session.transport().setSpeed(speed); });
}

QAction* ToolBar::addButton(QAction* action, Qt::ToolButtonStyle style) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setAutoRaise(true);
    button->setToolButtonStyle(style);
    button->setFocusPolicy(Qt::TabFocus);
    connect(this, &QToolBar::iconSizeChanged, button, &QToolButton::setIconSize);
    return addWidget(button);
}

void ToolBar::arrange(bool isTeaching, bool isPresenting) {
    for (QAction* extra : m_extras)
        extra->setVisible(!isTeaching && !isPresenting);
    m_isTeaching = isTeaching;
    m_isPresenting = isPresenting;
    m_leave->setVisible(isPresenting);
    const int icon = isPresenting ? 28 : 18;
    setIconSize(QSize(icon, icon));
    m_playButton->setMinimumWidth(fontMetrics().horizontalAdvance(tr("Pause")) + icon + 26);
    refresh();
}

void ToolBar::refresh() {
    const Frame& frame = m_workspace.link.frame();
    if (const QString text = frame.isPlaying ? tr("&Pause") : tr("&Play"); text != m_play->text()) {
        m_play->setText(text);
        m_play->setIcon(themedIcon(frame.isPlaying ? "pause" : "play"));
    }
    m_stopReading->setEnabled(!std::ranges::all_of(frame.inputs, &InputProgress::hasEnded));
    const ViewRequest& view = m_workspace.view.request();

    m_backToLive->setEnabled((view.left && !view.heights) || (frame.isLive && !frame.isAtEnd));
    m_record->setChecked(frame.isRecording);
    const bool isUsual = !m_isTeaching && !m_isPresenting;
    m_recordButton->setVisible(isUsual && (frame.isLive || frame.isRecording));
    m_liveButton->setVisible(isUsual && frame.isLive && m_backToLive->isEnabled());
    m_fire->setVisible(!m_isTeaching && (m_isPresenting || (frame.picture && !frame.picture->job &&
                                                            !frame.picture->policy.window.isTimed())));
    // Showing a button also enables it.
    for (QToolButton* button : findChildren<QToolButton*>(Qt::FindDirectChildrenOnly))
        button->setEnabled(button->defaultAction() == nullptr || button->defaultAction()->isEnabled());
    const auto* speed = std::lower_bound(kSpeeds.begin(), kSpeeds.end() - 1, frame.speed * 0.99);
    m_speed->setCurrentIndex(static_cast<int>(speed - kSpeeds.begin()));
    if (!frame.picture)
        return;

    const Timestamp clock = frame.picture->position.clock;
    const QString text =
        isFinite(clock)
            ? QString::fromStdString(frame.picture->times.exact(fromMillis(floorDiv(toMicros(clock), 1000))))
            : "–";
    // A fixed width spares the bar a new layout at every frame.
    m_clock->setFixedWidth(m_clock->fontMetrics().horizontalAdvance(QString(std::max<qsizetype>(text.size(), 8), '0')) +
                           12);
    m_clock->setText(text);
}

} // namespace tidemark
