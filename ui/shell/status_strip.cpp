#include "shell/status_strip.h"

#include "forms/form_text.h"
#include "model/text.h"
#include "runtime/session.h"

#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

namespace tidemark {
namespace {

QString describeState(const InputProgress& input) {
    switch (input.state) {
    case InputState::Reading:
        return StatusStrip::tr("reading");
    case InputState::Connecting:
        return StatusStrip::tr("connecting");
    case InputState::Live:
        return StatusStrip::tr("live");
    case InputState::Idle:
        return StatusStrip::tr("idle");
    case InputState::Failed:
        return StatusStrip::tr("failed");
    case InputState::Ended:
        break;
    }
    return input.hasBeenLive ? StatusStrip::tr("ended") : StatusStrip::tr("read to the end");
}

QString describeInput(const std::string& name, const InputProgress& input, bool showsDetail) {
    QString text = QString::fromStdString(name) + ": " + describeState(input);
    if (input.hasBeenLive && !input.hasEnded())
        text += QString::fromStdString(", " + formatCount(input.rate) + "/s");
    if (input.lost > 0)
        text += StatusStrip::tr(", %1 lost").arg(QString::fromStdString(countOf(input.lost, "datagram")));
    if (showsDetail && !input.detail.empty())
        text += " (" + QString::fromStdString(input.detail) + ")";
    return text;
}

} // namespace

StatusStrip::StatusStrip(Workspace& workspace, QWidget* parent)
    : QStatusBar(parent), m_workspace(workspace), m_summary(new QLabel), m_progress(new QProgressBar),
      m_stop(new QToolButton), m_cancel(new QToolButton) {
    m_summary->setObjectName("status");
    m_summary->setTextFormat(Qt::PlainText);
    m_summary->setContentsMargins(8, 0, 0, 0);
    m_summary->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_progress->setAccessibleName(tr("Progress"));
    m_progress->setFixedSize(160, fontMetrics().height());
    m_stop->setText(tr("Stop reading"));
    m_stop->setFixedHeight(fontMetrics().height() + 4);
    addWidget(m_summary, 1);
    // The bar hides it too, but in a way that the next layout can undo.
    connect(this, &QStatusBar::messageChanged, m_summary,
            [this](const QString& text) { m_summary->setVisible(text.isEmpty()); });
    addPermanentWidget(m_progress);
    addPermanentWidget(m_cancel);
    addPermanentWidget(m_stop);
    m_cancel->setObjectName("cancelReplay");
    m_cancel->setText(tr("Cancel"));
    m_cancel->setToolTip(tr("Stop the replay where it stands"));
    m_cancel->setFixedHeight(m_stop->maximumHeight());
    connect(m_cancel, &QToolButton::clicked, this,
            [this] { m_workspace.link.post([](Session& session) { session.input().cancelReplay(); }); });
    connect(m_stop, &QToolButton::clicked, this,
            [this] { m_workspace.link.post([](Session& session) { session.input().stopReading(); }); });
    connect(&workspace.link, &SessionLink::detailsChanged, this, &StatusStrip::refresh);
    refresh();
}

void StatusStrip::refresh() {
    const Frame& frame = m_workspace.link.frame();
    m_progress->setVisible(frame.progress.has_value());
    m_progress->setValue(qRound(frame.progress.value_or(0) * 100));
    m_cancel->setVisible(frame.isReplaying && (frame.isStale || !frame.isLive));
    m_stop->setVisible((frame.progress || frame.isLive) &&
                       !std::ranges::all_of(frame.inputs, &InputProgress::hasEnded));
    if (std::exchange(m_noticeCount, frame.noticeCount) != frame.noticeCount)
        showMessage(QString::fromStdString(frame.notice), 6000);
    if (!frame.picture)
        return;

    const Picture& picture = *frame.picture;
    QStringList parts;
    QStringList details;
    for (std::size_t index = 0; index < std::min(frame.inputs.size(), picture.inputNames.size()); ++index) {
        const InputProgress& input = frame.inputs[index];
        // A failure has the banner.
        const bool showsDetail =
            input.state == InputState::Connecting || (frame.inputs.size() == 1 && !input.hasEnded());
        parts << describeInput(picture.inputNames[index], input, showsDetail);
        details << describeInput(picture.inputNames[index], input, true);
    }
    m_summary->setToolTip(formToolTip(details.join('\n')));
    if (frame.isRecording)
        parts << tr("recording");
    const std::string played = picture.position.seq < frame.records ? formatCount(picture.position.seq) + " of " : "";
    parts << QString::fromStdString(played + countOf(frame.records, "record"));
    for (const Fate fate : {Fate::Rejected, Fate::Unassigned, Fate::Filtered, Fate::Control}) {
        const std::int64_t count = picture.counts.of(fate) - (fate == Fate::Control ? picture.counts.tombstones : 0);
        if (fate == Fate::Rejected || count > 0)
            parts << QString::fromStdString(formatCount(count) + " " + labelOf(fate));
    }
    if (picture.counts.tombstones > 0)
        parts << QString::fromStdString(countOf(picture.counts.tombstones, "tombstone"));
    if (picture.counts.firedAtEnd > 0)
        parts << tr("a real job would still be waiting for %1")
                     .arg(formText(countOf(picture.counts.firedAtEnd, "result")));
    if (frame.forgottenRecords > 0)
        parts
            << tr("the oldest %1 are no longer kept").arg(QString::fromStdString(formatCount(frame.forgottenRecords)));
    if (picture.hasMadeUpClock)
        parts << tr("the clock is made up");
    parts << QStringList{tr("times in UTC"), tr("local times"), tr("times since the start"),
                         tr("times in seconds")}[static_cast<int>(picture.times.base)];
    if (const TimeDisplay& times = picture.times; times.base < TimeBase::Relative && picture.counts.records > 0)
        parts.back() += tr(", on %1 unless dated").arg(QString::fromStdString(times.tick(times.origin, kDay)));
    m_summary->setText(parts.join("   ·   "));
}

} // namespace tidemark
