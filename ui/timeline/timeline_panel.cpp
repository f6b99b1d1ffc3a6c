#include "timeline/timeline_panel.h"

#include "timeline/legend.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

namespace tidemark {

TimelinePanel::TimelinePanel(Workspace& workspace, QWidget* parent)
    : Card(parent), m_workspace(workspace), m_canvas(new TimelineCanvas(workspace)), m_allKeys(new QToolButton),
      m_search(new QLineEdit), m_axis(new QComboBox) {
    m_allKeys->setText(tr("All keys"));
    m_allKeys->setToolTip(tr("One key is shown alone. Show all keys again."));
    m_allKeys->hide();
    m_search->setObjectName("keySearch");
    m_search->setPlaceholderText(tr("Find a key"));
    m_search->setAccessibleName(tr("Find a key"));
    m_search->setClearButtonEnabled(true);
    m_search->setMaximumWidth(fontMetrics().averageCharWidth() * 15);
    m_axis->setObjectName("verticalAxis");
    m_axis->setAccessibleName(tr("Vertical axis"));
    m_axis->setToolTip(tr("Event time runs to the right. This chooses what runs up."));
    m_axis->addItems({tr("y: arrival"), tr("y: delay"), tr("y: order")});

    auto* header = new QHBoxLayout;
    header->setContentsMargins(8, 2, 4, 0);
    header->setSpacing(6);
    header->addWidget(makeHeading(tr("Timeline")));
    header->addWidget(new Legend(workspace.link), 1);
    for (QWidget* control : std::initializer_list<QWidget*>{m_allKeys, m_search, m_axis})
        header->addWidget(control);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(3, 4, 3, 3);
    layout->setSpacing(0);
    layout->addLayout(header);
    layout->addWidget(m_canvas, 1);

    ViewState& view = workspace.view;
    connect(m_allKeys, &QToolButton::clicked, this, [&view] { view.set(&ViewRequest::focusKey, std::nullopt); });
    connect(m_search, &QLineEdit::textChanged, this,
            [&view](const QString& text) { view.set(&ViewRequest::keySearch, text.toStdString()); });
    connect(m_axis, &QComboBox::activated, this,
            [&view](int index) { view.set(&ViewRequest::axis, static_cast<VerticalAxis>(index)); });
    connect(&workspace.link, &SessionLink::detailsChanged, this, &TimelinePanel::refresh);
}

void TimelinePanel::focusSearch() {
    m_search->show();
    m_search->setFocus();
    m_search->selectAll();
}

void TimelinePanel::refresh() {
    const Picture* picture = m_workspace.link.picture();
    if (picture == nullptr)
        return;
    const ViewRequest& request = m_workspace.view.request();
    if (request.keySearch.empty())
        m_search->clear();
    m_allKeys->setVisible(request.focusKey.has_value());
    m_search->setVisible(m_search->hasFocus() || !request.keySearch.empty() ||
                         picture->timeline.laneCount > request.lanes.count);
    m_axis->setCurrentIndex(static_cast<int>(picture->timeline.axis));
}

} // namespace tidemark
