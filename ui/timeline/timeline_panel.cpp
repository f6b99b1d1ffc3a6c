#include "timeline/timeline_panel.h"

#include "job/stage_map.h"
#include "model/time_text.h"
#include "timeline/capture_strip.h"
#include "timeline/legend.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QListView>
#include <QStandardItemModel>

namespace tidemark {
namespace {

/// Its late-data settings, and its engine and windows if the other policy has others.
QString describePolicy(const Policy& policy, const Policy& other) {
    const EngineTraits& engine = traitsOf(policy.engine.type);
    std::string text = policy.engine.type == other.engine.type ? "" : std::string(engine.label) + ", ";
    if (policy.window != other.window)
        text += policy.window.describe() + ", ";
    if (policy.time == TimeDomain::Processing)
        return QString::fromStdString(text + "processing time");
    text += fmt::format("{} {}", engine.waitWord, formatDuration(policy.watermark.maxOutOfOrderness));
    if (engine.hasTriggers)
        text += ", lateness " + formatDuration(policy.allowedLateness);
    return QString::fromStdString(text);
}

} // namespace

TimelinePanel::TimelinePanel(Workspace& workspace, QWidget* parent)
    : Card(parent), m_workspace(workspace), m_canvas(new TimelineCanvas(workspace)), m_kind(new QComboBox),
      m_axis(new QComboBox) {
    m_kind->setObjectName("timelineKind");
    m_kind->setAccessibleName(tr("View of the timeline"));
    m_kind->addItems({tr("Delay"), tr("Event × arrival"), tr("Windows"), tr("Watermarks"), tr("Partners")});
    for (QComboBox* box : {m_kind, m_axis})
        box->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    m_axis->setObjectName("verticalAxis");
    m_axis->setAccessibleName(tr("Vertical axis"));
    m_axis->setToolTip(tr("Event time runs to the right. This chooses what runs up."));
    m_axis->addItems({tr("y: arrival"), tr("y: delay"), tr("y: order")});

    auto* header = new QHBoxLayout;
    header->setContentsMargins(4, 1, 4, 0);
    header->setSpacing(6);
    header->addWidget(m_kind);
    header->addWidget(new Legend(workspace.link), 1);
    header->addWidget(m_axis);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(3, 3, 3, 2);
    layout->setSpacing(0);
    layout->addWidget(new StageMap(workspace));
    layout->addWidget(new CaptureStrip(workspace));
    layout->addLayout(header);
    layout->addLayout(makeCanvases(), 1);

    ViewState& view = workspace.view;
    connect(m_kind, &QComboBox::activated, this,
            [&view](int index) { view.chooseKind(static_cast<TimelineKind>(index)); });
    connect(m_axis, &QComboBox::activated, this,
            [&view](int index) { view.set(&ViewRequest::axis, static_cast<VerticalAxis>(index)); });
    connect(&workspace.link, &SessionLink::detailsChanged, this, &TimelinePanel::refresh);
}

QLayout* TimelinePanel::makeCanvases() {
    auto* grid = m_canvases = new QGridLayout;
    grid->setColumnStretch(1, 1);
    m_comparing = {new TimelineCanvas(m_workspace, &Frame::pinned), m_pinnedCaption = makeParagraph(),
                   m_caption = makeParagraph(), m_comparison = makeParagraph()};
    m_comparison->setObjectName("comparison");
    QFont bold;
    bold.setBold(true);
    for (QLabel* label : {m_pinnedCaption, m_caption, m_comparison}) {
        label->setContentsMargins(8, 2, 4, 0);
        label->setFont(label == m_comparison ? QFont() : bold);
    }
    grid->addWidget(m_comparison, 0, 0, 1, 2);
    grid->addWidget(m_pinnedCaption, 1, 0);
    grid->addWidget(m_caption, 1, 1);
    grid->addWidget(m_comparing.front(), 2, 0);
    grid->addWidget(m_canvas, 2, 1);
    grid->setRowStretch(2, 1);
    for (QWidget* part : m_comparing)
        part->hide();
    return grid;
}

void TimelinePanel::showComparison(const Frame& frame) {
    const bool isOfJobs = frame.picture->job.has_value();
    for (QWidget* part : m_comparing)
        part->setVisible(frame.isComparing && (!isOfJobs || part == m_comparison));
    m_canvases->setColumnStretch(0, frame.isComparing && !isOfJobs ? 1 : 0);
    if (isOfJobs && !frame.comparison.empty())
        m_comparison->setText(tr("A is the pinned script, and B the one that you edit. ") +
                              QString::fromStdString(frame.comparison));
    if (!frame.pinned)
        return;
    const bool isSame = frame.pinned->policy == frame.picture->policy;
    m_pinnedCaption->setText(tr("A, pinned: %1").arg(describePolicy(frame.pinned->policy, frame.picture->policy)));
    m_caption->setText(tr("B: %1").arg(isSame ? tr("edit the settings to see what changes")
                                              : describePolicy(frame.picture->policy, frame.pinned->policy)));
    if (!frame.comparison.empty())
        m_comparison->setText(QString::fromStdString(frame.comparison));
}

void TimelinePanel::addBar(QWidget* bar) {
    static_cast<QBoxLayout*>(layout())->insertWidget(3, bar);
}

void TimelinePanel::refresh() {
    const Picture* picture = m_workspace.link.picture();
    if (picture == nullptr)
        return;
    showComparison(m_workspace.link.frame());
    m_kind->setCurrentIndex(static_cast<int>(picture->kind));
    for (const auto& [kind, isOffered] : {std::pair(TimelineKind::Windows, !picture->job),
                                          {TimelineKind::Partners, picture->job && picture->job->isJoin}}) {
        qobject_cast<QListView*>(m_kind->view())->setRowHidden(static_cast<int>(kind), !isOffered);
        qobject_cast<QStandardItemModel*>(m_kind->model())->item(static_cast<int>(kind))->setEnabled(isOffered);
    }
    // A lesson chooses its own view, and has not taught the others.
    m_kind->setVisible(!picture->isOfLesson);
    m_axis->setVisible(picture->kind == TimelineKind::EventByArrival && !picture->isOfLesson);
    m_axis->setCurrentIndex(static_cast<int>(picture->timeline.axis));
}

} // namespace tidemark
