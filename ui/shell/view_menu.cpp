#include "shell/view_menu.h"

#include "shell/actions.h"
#include "state/theme.h"

#include <QSettings>

namespace tidemark {
namespace {

QString tr(const char* text) {
    return QMenu::tr(text);
}

/// Moves the selection to the event on the timeline that arrived just after or before it.
void selectNeighbour(Workspace& workspace, bool later) {
    const Picture* picture = workspace.link.picture();
    if (picture == nullptr || picture->timeline.events.empty())
        return;
    const std::vector<EventMark>& events = picture->timeline.events;
    auto next = std::prev(events.end());
    if (const auto* current = std::get_if<EventRef>(&workspace.view.request().selection)) {
        next = std::ranges::lower_bound(events, current->seq + (later ? 1 : 0), {}, &EventMark::seq);
        if (later ? next == events.end() : next == events.begin())
            return;
        next -= later ? 0 : 1;
    }
    workspace.view.reveal(EventRef{next->seq}, next->time);
}

void focusNextKey(Workspace& workspace) {
    if (workspace.link.picture() == nullptr)
        return;
    const std::vector<Lane>& lanes = workspace.link.picture()->timeline.lanes;
    auto next = std::ranges::find(lanes, workspace.view.request().focusKey, &Lane::key);
    next = next == lanes.end() ? lanes.begin() : next + 1;
    workspace.view.set(&ViewRequest::focusKey, next == lanes.end() ? std::nullopt : std::optional(next->key));
}

void addAggregateChoice(QMenu& menu, Workspace& workspace) {
    QMenu* submenu = menu.addMenu(tr("Value &Shown"));
    QObject::connect(submenu, &QMenu::aboutToShow, submenu, [submenu, &workspace] {
        submenu->clear();
        const std::vector<Aggregate>& aggregates = workspace.document.scenario().policy.aggregates;
        for (std::size_t index = 0; index < aggregates.size(); ++index)
            addToggle(*submenu, {.text = QString::fromStdString(aggregates[index].name).replace('&', "&&")},
                      index == workspace.view.request().aggregate,
                      [&workspace, index](bool) { workspace.view.set(&ViewRequest::aggregate, index); });
        if (aggregates.empty())
            submenu->addAction(tr("count"))->setEnabled(false);
    });
}

} // namespace

void fillViewMenu(QMenu& menu, Workspace& workspace) {
    ViewState& view = workspace.view;
    addCommand(menu, {"zoomIn", tr("Zoom &In"), Qt::Key_Plus}, [&view] {
        view.zoom(0.5);
    })->setShortcuts({Qt::Key_Plus, Qt::Key_Equal});
    addCommand(menu, {"zoomOut", tr("Zoom &Out"), Qt::Key_Minus}, [&view] { view.zoom(2); });
    addCommand(menu, {"showAll", tr("Show &All"), Qt::Key_A}, [&view] { view.showAll(); });
    addCommand(menu, {"resetZoom", tr("&Reset Zoom"), Qt::Key_0}, [&view] { view.resetZoom(); });
    addCommand(menu, {"panLeft", tr("Pan &Left"), Qt::ALT | Qt::Key_Left}, [&view] { view.pan(-0.25); });
    addCommand(menu, {"panRight", tr("Pan Ri&ght"), Qt::ALT | Qt::Key_Right}, [&view] { view.pan(0.25); });
    menu.addSeparator();
    addCommand(menu, {"selectLater", tr("Select &Next Event"), Qt::Key_Period},
               [&workspace] { selectNeighbour(workspace, true); });
    addCommand(menu, {"selectEarlier", tr("Select &Previous Event"), Qt::Key_Comma},
               [&workspace] { selectNeighbour(workspace, false); });
    addCommand(menu, {"nextKey", tr("Show Next &Key Alone"), Qt::Key_K}, [&workspace] { focusNextKey(workspace); });
    addCommand(menu, {"clearSelection", tr("&Clear Selection"), Qt::Key_Escape}, [&view] {
        view.set(&ViewRequest::selection, Selection());
        view.set(&ViewRequest::focusKey, std::nullopt);
    });
    menu.addSeparator();

    const QList<QAction*> axes =
        addChoices(menu, tr("&Vertical Axis"), {tr("&Arrival Time"), tr("&Delay"), tr("Arrival &Order")}, 0,
                   [&view](int axis) { view.set(&ViewRequest::axis, static_cast<VerticalAxis>(axis)); });
    QObject::connect(&menu, &QMenu::aboutToShow, &menu, [axes, &workspace] {
        if (const Picture* picture = workspace.link.picture())
            axes[static_cast<int>(picture->timeline.axis)]->setChecked(true);
    });
    addAggregateChoice(menu, workspace);

    const auto remembered = [](const char* key) { return std::clamp(QSettings().value(key).toInt(), 0, 2); };
    const auto chooseTimes = [&view](int base) { view.chooseTimeBase(static_cast<TimeBase>(base)); };
    chooseTimes(remembered("times"));
    addChoices(menu, tr("&Times"), {tr("&UTC"), tr("&Local"), tr("&Since the Start")}, remembered("times"),
               [chooseTimes](int base) {
                   QSettings().setValue("times", base);
                   chooseTimes(base);
               });
    applyTheme(static_cast<ThemeChoice>(remembered("theme")));
    addChoices(menu, tr("T&heme"), {tr("&System"), tr("&Light"), tr("&Dark")}, remembered("theme"), [](int theme) {
        QSettings().setValue("theme", theme);
        applyTheme(static_cast<ThemeChoice>(theme));
    });
}

} // namespace tidemark
