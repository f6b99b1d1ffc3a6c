#include "engine/engine.h"
#include "engine/random_stream.h"
#include "engine/reference_model.h"

#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <map>
#include <set>

namespace tidemark {
namespace {

using Lines = std::vector<std::string>;

/// Writes decisions as text, leaving out what the semantics leave open.
class Transcript : public DecisionSink {
public:
    explicit Transcript(const RandomStream& stream) : m_stream(stream) {}

    void fired(Firing& firing) override { note(firing, "fired"); }
    void retracted(const Firing& firing, Timestamp at) override { note(firing, "retracted at " + describe(at)); }

    void lost(const Loss& loss) override {
        std::string line =
            fmt::format("{} {} watermark {}", nameOf(loss.fate), loss.seq, describe(loss.reason.watermark));
        if (loss.fate == Fate::Partial) {
            for (const TimeSpan& span : std::multiset(loss.windows.begin(), loss.windows.end()))
                line += fmt::format(" [{}, {})", describe(span.start), describe(span.end));
        }
        m_lines.emplace("", line);
    }

    /// What was decided since the last call, window by window, and then the totals.
    Lines finishStep(const Counts& counts, Timestamp watermark) {
        Lines lines;
        for (const auto& [window, line] : std::exchange(m_lines, {}))
            lines.push_back(window + line);
        lines.push_back(fmt::format("records {} fates {} out of order {} fired {} open {} watermark {}", counts.records,
                                    fmt::join(counts.fates, ","), counts.outOfOrder, counts.fired, counts.openWindows,
                                    m_stream.policy.time == TimeDomain::Event ? describe(watermark) : "clock"));
        return lines;
    }

private:
    void note(const Firing& firing, const std::string& verb) {
        const auto finite = [](Timestamp time) { return isFinite(time) ? describe(time) : "none"; };
        std::vector<Cell> values = firing.values;
        for (Cell& value : values) {
            if (value.isNumber())
                value = Cell::ofNumber(std::round(value.number() * 1e6) / 1e6);
        }
        std::string line = fmt::format("{}: at {} after {} {} {} pane {} watermark {} count {} times {} to {} {}", verb,
                                       describe(firing.at), firing.after, nameOf(firing.timing), nameOf(firing.cause),
                                       firing.pane, finite(firing.watermark), firing.count, finite(firing.first),
                                       finite(firing.last), describe(values));
        if (m_stream.policy.window.type != WindowType::Counting)
            line += fmt::format(" opened by {}", firing.openedBy);
        if (m_stream.trackMembers)
            line += fmt::format(" members {}", fmt::join(firing.members, ","));
        m_lines.emplace(
            fmt::format("key {} [{}, {}) ", firing.key, describe(firing.window.start), describe(firing.window.end)),
            line);
    }

    const RandomStream& m_stream;
    std::multimap<std::string, std::string> m_lines;
};

/// Keeps decisions as they come, and checks those rules that concern their order.
struct OrderedLog : DecisionSink {
    std::vector<Firing> firings;
    /// Fired and not retracted.
    std::vector<Firing> standing;
    Timestamp clock = kMinusInfinity;
    Timestamp watermark = kMinusInfinity;
    Timestamp lastDueEnd = kMinusInfinity;
    std::int64_t losses = 0;

    void fired(Firing& firing) override {
        happensAt(firing.at);
        if (firing.timing == Timing::OnTime) {
            EXPECT_LE(std::exchange(lastDueEnd, firing.window.end), firing.window.end);
        }
        firings.push_back(firing);
        standing.push_back(firing);
    }

    void retracted(const Firing& firing, Timestamp at) override {
        happensAt(at);
        EXPECT_EQ(std::erase(standing, firing), 1U) << "a retraction repeats one standing result";
    }

    void lost(const Loss& /*loss*/) override { ++losses; }

    void watermarkMoved(TaskId /*task*/, const WatermarkStep& step) override {
        EXPECT_LT(std::exchange(watermark, step.value), step.value);
    }

    void happensAt(Timestamp at) { EXPECT_LE(std::exchange(clock, at), at); }
};

Engine engineFor(const RandomStream& stream) {
    return Engine(stream.policy, stream.inputs, {.trackMembers = stream.trackMembers});
}

std::optional<Fate> perform(Engine& engine, const StreamStep& step, DecisionSink& sink) {
    if (!step.mark)
        return engine.take(step.event, step.cells, sink);
    engine.apply(*step.mark, sink);
    return std::nullopt;
}

std::optional<Fate> perform(reference::Model& model, const StreamStep& step) {
    if (!step.mark)
        return model.take(step.event, step.cells);
    model.apply(*step.mark);
    return std::nullopt;
}

testing::AssertionResult agree(const Lines& expected, const Lines& actual, std::size_t step) {
    if (expected == actual)
        return testing::AssertionSuccess();
    return testing::AssertionFailure() << fmt::format("step {} should give\n  {}\nbut gave\n  {}", step,
                                                      fmt::join(expected, "\n  "), fmt::join(actual, "\n  "));
}

void agreesWithReference(const RandomStream& stream) {
    Transcript expected(stream);
    Transcript actual(stream);
    reference::Model model(stream.policy, stream.inputs, stream.resolution, expected);
    Engine engine = engineFor(stream);
    for (std::size_t i = 0; i < stream.steps.size(); ++i) {
        const auto expectedFate = perform(model, stream.steps[i]);
        const auto fate = perform(engine, stream.steps[i], actual);
        ASSERT_TRUE(agree(expected.finishStep(model.counts(), model.watermark()),
                          actual.finishStep(engine.counts(), engine.watermark()), i));
        ASSERT_EQ(fate, expectedFate) << "step " << i;
        ASSERT_TRUE(model.holdsWindows() || engine.stateSize() == 0) << "state outlives its window at step " << i;
    }
}

/// Repeats each record with other values, and lets each event fire. The engine keeps the values of such windows in
/// another way.
RandomStream crowded(RandomStream stream) {
    Policy& policy = stream.policy;
    policy.aggregates.clear();
    for (const char* name : {"median(v)", "p90(v)", "p0(v)", "p100(v)", "count_distinct(w)", "sum(v)", "last(w)"})
        policy.aggregates.push_back(parseAggregate(name).value());
    policy.trigger = {.count = static_cast<std::int64_t>(stream.seed % 2)};
    policy.watermark = {};
    policy.allowedLateness = 40 * stream.resolution;
    Dice dice(stream.seed);
    const auto value = [&] { return dice.oneIn(10) ? Cell() : Cell::ofNumber(dice.between(-40, 40)); };
    for (StreamStep& step : std::exchange(stream.steps, {})) {
        for (int left = step.mark ? 1 : dice.oneIn(5) ? 70 : 2; left > 0; --left) {
            step.cells = {value(), value()};
            stream.steps.push_back(step);
        }
    }
    return stream;
}

void keepsItsBooks(const RandomStream& stream) {
    OrderedLog log;
    Engine engine = engineFor(stream);
    Counts tally;
    for (const StreamStep& step : stream.steps) {
        const Timestamp before = engine.watermark();
        if (const auto fate = perform(engine, step, log)) {
            ++tally.records;
            ++tally.fates[static_cast<std::size_t>(*fate)];
        }
        ASSERT_LE(before, engine.watermark());
    }
    const Counts counts = engine.counts();
    EXPECT_EQ(counts.records, tally.records);
    EXPECT_EQ(counts.fates, tally.fates);
    EXPECT_EQ(counts.lost(), log.losses);
    EXPECT_EQ(counts.fired, std::ssize(log.firings));
    if (stream.policy.onEnd == OnEnd::Flush) {
        EXPECT_EQ(counts.openWindows, 0);
        EXPECT_EQ(engine.stateSize(), 0U);
    }
}

/// `disturb` gets the engine before each step, with the time of that step.
void expectUndisturbed(const RandomStream& stream,
                       const std::function<void(Engine&, Timestamp, DecisionSink&)>& disturb) {
    OrderedLog expected;
    OrderedLog actual;
    Engine calm = engineFor(stream);
    Engine disturbed = engineFor(stream);
    for (const StreamStep& step : stream.steps) {
        disturb(disturbed, step.at(), actual);
        ASSERT_EQ(perform(disturbed, step, actual), perform(calm, step, expected));
        ASSERT_EQ(disturbed.watermark(), calm.watermark());
        ASSERT_EQ(disturbed.counts(), calm.counts());
    }
    EXPECT_TRUE(actual.firings == expected.firings);
    EXPECT_TRUE(actual.standing == expected.standing);
}

void ignoresExtraClockRuns(const RandomStream& stream) {
    Dice dice(stream.seed);
    expectUndisturbed(stream, [&](Engine& engine, Timestamp next, DecisionSink& sink) {
        for (int back = dice.between(0, 20); back >= 0 && isFinite(next); back -= dice.between(0, 6))
            engine.runClockTo(next - back * stream.resolution / 2, sink);
    });
}

void ignoresCopying(const RandomStream& stream) {
    Dice dice(stream.seed);
    expectUndisturbed(stream, [&](Engine& engine, Timestamp next, DecisionSink& /*sink*/) {
        if (!dice.oneIn(4))
            return;
        const Engine copy = engine;
        // Whatever the original does next must not reach the copy.
        DecisionSink unheard;
        engine.apply({.at = plus(next, 50 * stream.resolution), .kind = MarkKind::ManualTrigger}, unheard);
        engine = copy;
    });
}

/// The key, bounds and members of each result that was not retracted.
auto standingResults(const RandomStream& stream) {
    OrderedLog log;
    Engine engine = engineFor(stream);
    for (const StreamStep& step : stream.steps)
        perform(engine, step, log);
    std::multiset<std::tuple<KeyId, TimeSpan, std::vector<Seq>>> results;
    for (const Firing& firing : log.standing)
        results.emplace(firing.key, firing.window, firing.members);
    return results;
}

void retractsAllButFinalResults(RandomStream stream) {
    stream.trackMembers = true;
    stream.policy.onEnd = OnEnd::Flush;
    stream.policy.trigger.accumulation = Accumulation::Retracting;
    const auto afterRetractions = standingResults(stream);

    // Without retractions, a result is final unless a later one contains it.
    stream.policy.trigger = {};
    const auto all = standingResults(stream);
    std::set finalResults(all.begin(), all.end());
    std::erase_if(finalResults, [&](const auto& result) {
        const auto& [key, window, members] = result;
        return std::ranges::any_of(all, [&, &window = window, &members = members](const auto& other) {
            const bool isSuccessor = stream.policy.window.type == WindowType::Session || std::get<1>(other) == window;
            return isSuccessor && other != result && std::ranges::includes(std::get<2>(other), members);
        });
    });
    EXPECT_TRUE(std::ranges::equal(afterRetractions, finalResults));
}

class EngineProperty : public testing::TestWithParam<WindowType> {
protected:
    static void forSeeds(int count, const std::function<void(const RandomStream&)>& check) {
        const char* factor = std::getenv("TIDEMARK_SEED_FACTOR");
        count *= factor ? std::atoi(factor) : 1;
        for (int seed = 1; seed <= count; ++seed) {
            const RandomStream stream = randomStream(static_cast<std::uint64_t>(seed), GetParam());
            check(stream);
            ASSERT_FALSE(HasFailure()) << describe(stream);
        }
    }
};

TEST_P(EngineProperty, AgreesWithTheReferenceAndKeepsNoStateBeyondItsWindows) {
    forSeeds(1000, agreesWithReference);
}

TEST_P(EngineProperty, WindowsThatGrowLargeAndFireOftenAgreeWithTheReference) {
    forSeeds(12, [](const RandomStream& stream) { agreesWithReference(crowded(stream)); });
}

TEST_P(EngineProperty, FatesAddUpAndTheWatermarkNeverFalls) {
    forSeeds(300, keepsItsBooks);
}

TEST_P(EngineProperty, RunningTheClockMoreOftenChangesNothing) {
    forSeeds(300, ignoresExtraClockRuns);
}

TEST_P(EngineProperty, CopyingMidwayChangesNothing) {
    forSeeds(200, ignoresCopying);
}

/// A counting window's successive fills have the same key and bounds, so it has no one final result.
class RetractionProperty : public EngineProperty {};

TEST_P(RetractionProperty, ResultsLessRetractionsAreTheFinalResults) {
    forSeeds(200, retractsAllButFinalResults);
}

std::string typeName(const testing::TestParamInfo<WindowType>& info) {
    return std::array{
        "Tumbling", "Sliding", "Session", "Counting", "Global", "Cumulating"}[static_cast<std::size_t>(info.param)];
}

using enum WindowType;
INSTANTIATE_TEST_SUITE_P(Random, EngineProperty,
                         testing::Values(Tumbling, Sliding, Cumulating, Session, Counting, Global), typeName);
INSTANTIATE_TEST_SUITE_P(Random, RetractionProperty, testing::Values(Tumbling, Sliding, Cumulating, Session, Global),
                         typeName);

} // namespace
} // namespace tidemark
