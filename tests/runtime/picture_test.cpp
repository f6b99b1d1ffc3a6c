#include "history/result_set.h"
#include "runtime/studied.h"
#include "view/picture.h"
#include "view/window_labels.h"

#include <gmock/gmock.h>
#include <numeric>
#include <set>

namespace tidemark {
namespace {

using testing::ElementsAre;

/// Holds a picture against the decisions of its run.
class PictureCheck {
public:
    PictureCheck(const RunView& view, const ViewRequest& request)
        : m_view(view), m_picture(drawPicture(view, request)), m_timeline(m_picture.timeline) {}

    void checkAll() const {
        checkEvents();
        checkWatermark();
        checkLag();
        checkResults();
        for (const WindowShape& box : m_timeline.boxes)
            checkPanes(box);
        for (const Lane& lane : m_timeline.lanes)
            checkLane(lane);
    }

private:
    const FiringFacts& firing(FiringId id) const { return m_view.log().firings()[id]; }

    void checkEvents() const {
        for (const EventMark& mark : m_timeline.events) {
            ASSERT_TRUE(m_view.hasRecord(mark.seq));
            EXPECT_EQ(mark.time, m_view.journal.event(mark.seq).time);
            EXPECT_EQ(mark.fate, m_view.log().fate(mark.seq));
        }
        for (Seq seq = 1; seq <= m_view.position.seq && !m_timeline.isSampled; ++seq) {
            if (const Event event = m_view.journal.event(seq);
                isEvent(event) && m_timeline.range.contains(event.time)) {
                EXPECT_TRUE(std::ranges::binary_search(m_timeline.events, seq, {}, &EventMark::seq)) << seq;
            }
        }
    }

    void checkWatermark() const {
        const SharedLog<WatermarkStep>& steps = m_view.log().watermarkSteps(m_timeline.task);
        for (const WatermarkPoint& point : m_timeline.watermark) {
            bool isStep = false;
            for (std::int64_t index = m_view.log().stepsBy(m_timeline.task, point.when) - 1;
                 index >= 0 && positionOf(steps[index]) == point.when; --index)
                isStep = isStep || steps[index].value == point.value;
            EXPECT_TRUE(point.cause ? isStep : point.value == m_view.engine.watermark(m_timeline.task));
            EXPECT_LE(point.when, m_view.position);
        }
    }

    /// Each point is the lag behind one of the watermarks that stood at its instant.
    void checkLag() const {
        const SharedLog<WatermarkStep>& steps = m_view.log().watermarkSteps(m_timeline.task);
        for (const ChartPoint& point : m_picture.lag.series.front().points) {
            const std::int64_t first =
                steps.partitionPoint([&](const WatermarkStep& step) { return step.at < point.time; });
            const auto gives = [&](Timestamp watermark) {
                return toSeconds(elapsed(watermark, point.time)) == point.value;
            };
            bool isTrue = point.time == m_view.position.clock && gives(m_view.engine.watermark(m_timeline.task));
            for (std::int64_t index = std::max<std::int64_t>(first - 1, 0);
                 index < steps.endIndex() && steps[index].at <= point.time; ++index)
                isTrue = isTrue || gives(steps[index].value);
            EXPECT_TRUE(isTrue) << point.value;
        }
    }

    void checkResults() const {
        for (const ChartSeries& series : m_picture.results.series) {
            for (const ChartPoint& point : series.points) {
                const auto reports = [&](FiringId id) {
                    return id < m_view.firingEnd() && extentOf(firing(id)).end == point.time &&
                           m_view.log().result(id).values.front().number() == point.value;
                };
                EXPECT_TRUE(std::ranges::any_of(m_view.run.firingsOf(series.key), reports));
            }
        }
    }

    void checkPanes(const WindowShape& box) const {
        const ShownAggregate shown(m_view.policy(), 0);
        ASSERT_EQ(box.paneLabels.size(), box.panes.size());
        for (std::size_t index = 0; const Pane& pane : box.panes) {
            ASSERT_LT(pane.firing, m_view.firingEnd());
            EXPECT_EQ(
                std::tuple(pane.when, pane.extent, pane.timing),
                std::tuple(positionOf(firing(pane.firing)), extentOf(firing(pane.firing)), firing(pane.firing).timing));
            EXPECT_THAT(box.paneLabels[index++],
                        testing::HasSubstr(shown.label(m_view, m_view.log().value(pane.firing, 0))));
        }
        for (FiringId id = 0; id < m_view.firingEnd() && box.key == kAllKeys && box.earlierPanes == 0; ++id) {
            if (firing(id).window == box.extent && firing(id).timing != Timing::OnTime) {
                EXPECT_EQ(std::ranges::count(box.panes, id, &Pane::firing), 1);
            }
        }
    }

    void checkLane(const Lane& lane) const {
        const auto total = [](const std::vector<Crowd>& crowds) {
            return std::transform_reduce(crowds.begin(), crowds.end(), std::int64_t{0}, std::plus(),
                                         std::mem_fn(&Crowd::count));
        };
        std::int64_t lost = 0;
        for (Seq seq = 1; seq <= m_view.position.seq; ++seq) {
            const Event event = m_view.journal.event(seq);
            lost += isLost(m_view.log().fate(seq)) && event.key == lane.key.id && m_timeline.range.contains(event.time)
                        ? 1
                        : 0;
        }
        EXPECT_EQ(total(lane.dropped) + total(lane.partial), lost);
        std::set<FiringId> drawn;
        std::int64_t counted = total(lane.firings);
        for (const WindowShape& window : lane.windows) {
            std::ranges::transform(window.panes, std::inserter(drawn, drawn.end()), &Pane::firing);
            counted += window.earlierPanes;
        }
        for (const FiringId id : m_view.run.firingsOf(lane.key.id)) {
            if (id < m_view.firingEnd() && extentOf(firing(id)).overlaps(m_timeline.range) && !drawn.contains(id))
                --counted;
        }
        EXPECT_GE(counted, 0) << lane.label;
    }

    const RunView& m_view;
    Picture m_picture;
    const Timeline& m_timeline;
};

void checkAtEveryZoom(Studied& studied, Seq playhead) {
    const RunView view(studied.journal, studied.run,
                       playhead < studied.journal.lastSeq() ? studied.journal.after(playhead) : studied.journal.end());
    for (const Duration width : {300 * kMillisecond, 8 * kSecond, kHour}) {
        SCOPED_TRACE(fmt::format("record {}, width {} µs", playhead, width.count()));
        PictureCheck(view, {.left = studied.journal.event(playhead).arrival - width * 2 / 3, .width = width})
            .checkAll();
    }
}

TEST(Picture, IsTheLogUnderEveryEngineWindowAndTrigger) {
    for (const EngineTraits& engine : allEngines()) {
        for (const std::string window : {"tumbling", "sliding", "session", "cumulating", "counting", "global"}) {
            const bool isEndless = window == "counting" || window == "global";
            if ((window == "cumulating" && !engine.hasCumulatingWindows) || (isEndless && !engine.hasTriggers))
                continue;
            for (unsigned seed = 1; seed <= 8 && !HasFailure(); ++seed) {
                Studied studied = randomlyStudied(seed, window, engine.name);
                SCOPED_TRACE(studied.json.dump());
                for (const Seq playhead : {20, 97, 150})
                    checkAtEveryZoom(studied, playhead);
            }
        }
    }
}

TEST(Picture, ThinningKeepsTheExtremesOfALongRun) {
    Studied studied(kStragglers, {{"inputs[0].count", "20000"},
                                  {"inputs[0].rate", "20"},
                                  {"window.size", "200ms"},
                                  {"inputs[0].pause_every", "611s"},
                                  {"inputs[0].pause_length", "30s"}});
    checkAtEveryZoom(studied, 20'000);
    const RunView view = studied.view();
    const Picture picture = drawPicture(view, {.left = *studied.journal.firstArrival() - kMinute, .width = kHour});
    const SharedLog<WatermarkStep>& steps = view.log().watermarkSteps(0);
    Duration worst{};
    for (std::int64_t index = 1; index < steps.endIndex(); ++index)
        worst = std::max(worst, steps[index].at - steps[index - 1].value);
    EXPECT_EQ(std::ranges::max(picture.lag.series[0].points, {}, &ChartPoint::value).value, toSeconds(worst));

    const ChartSeries& series = picture.results.series[0];
    const ResultSet results(view.log(), view.firingEnd());
    double highest = 0;
    for (const WindowResult& result : results.ofKey(series.key))
        highest = std::max(highest, view.log().value(result.last, 0).number());
    EXPECT_LT(series.points.size(), results.ofKey(series.key).size() / 5);
    EXPECT_EQ(std::ranges::max(series.points, {}, &ChartPoint::value).value, highest);
}

TEST(Picture, GivesEachFiringOfMergedSessionsItsOwnValue) {
    Studied studied = studiedRecords({{1, 1}, {2, 2}, {8, 7}, {9, 8}, {14.5, 14}, {16, 4.5}},
                                     {{"window.type", "session"}, {"window.gap", "3s"}, {"allowed_lateness", "20s"}});
    const WindowShape merged =
        drawPicture(studied.view(), {.left = atSecond(0), .width = kMinute}).timeline.boxes.at(0);
    EXPECT_THAT(merged.paneLabels, ElementsAre("Σ 2", "Σ 2", "Σ 5, merged"));
    EXPECT_EQ(merged.panes.at(0).extent, (TimeSpan{atSecond(1), atSecond(5)}));
    EXPECT_EQ(merged.panes.at(2).when.clock, atSecond(16));
}

TEST(Picture, KeepsALateValueOffTheOnTimeBarOfATotal) {
    Studied studied = studiedRecords({{1, 1}, {2, 2, "b"}, {6, 6}, {7, 3}}, {{"allowed_lateness", "5s"}});
    const WindowShape total = drawPicture(studied.view(), {.left = atSecond(0), .width = kMinute}).timeline.boxes.at(0);
    EXPECT_EQ(total.onTimeLabel, "Σ 2");
    EXPECT_THAT(total.paneLabels, ElementsAre("a Σ 2"));
}

TEST(Picture, PutsEventsFromTheFutureInNoBinOfTheDelays) {
    const DelayHistogram delays = drawPicture(studiedRecords({{2, 1}, {3, 600}, {4, 3}}).view(), {}).delays;
    EXPECT_EQ(delays.ahead, 1);
    EXPECT_EQ(std::reduce(delays.events.begin(), delays.events.end()), 2);
    EXPECT_EQ(delays.events.front(), 0);
}

TEST(Picture, PromisesNoReleaseWhileASecondPartitionLags) {
    Studied studied = studiedRecords({{1, 1, "a", 0}, {2, 2, "a", 1}, {3, 9, "a", 2}},
                                     {{"inputs[0].partition_field", "p"}, {"on_end", "hold"}});
    const RunView view(studied.journal, studied.run, studied.journal.after(2));
    EXPECT_THAT(drawPicture(view, {}).explanation.text, testing::HasSubstr("lags too, so each of them needs"));
}

TEST(Picture, GivesTheKeysOfTheWindowsViewAllTheirEvents) {
    std::vector<Spelt> records;
    records.reserve(20'000);
    for (int index = 0; index < 20'000; ++index)
        records.push_back({index / 1000.0, index / 1000.0, index % 100});
    const Picture picture = drawPicture(studiedRecords(records).view(),
                                        {.left = atSecond(0), .width = kMinute, .kind = TimelineKind::Windows});
    EXPECT_FALSE(picture.timeline.isSampled);
    EXPECT_EQ(picture.windowRows.at(0).events.size(), 200);
}

TEST(Picture, ShowsTheKeysInViewOfVeryMany) {
    std::vector<Spelt> records;
    records.reserve(1000);
    for (int second = 0; second < 1000; ++second)
        records.push_back({second * 1.0, second * 1.0, second});
    const Picture picture = drawPicture(studiedRecords(records).view(), {.left = atSecond(900), .width = kMinute});
    EXPECT_THAT(picture.timeline.lanes, testing::Each(testing::Field(&Lane::windows, testing::SizeIs(1))));
    EXPECT_EQ(picture.results.series.at(0).points.size(), 1);
}

} // namespace
} // namespace tidemark
