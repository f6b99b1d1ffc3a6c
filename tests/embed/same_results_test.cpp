#include "embed/windows.h"
#include "engine/engine.h"
#include "formats/output/result_writer.h"
#include "formats/records/record_decoder.h"
#include "support/scenarios.h"

#include <random>
#include <sstream>

namespace tidemark::embed {
namespace {

struct SameWindow {
    std::string name;
    Config config;
    /// Written apart from `config`, so that the mapping between them is tested too.
    std::string scenario;
};

void PrintTo(const SameWindow& same, std::ostream* out) {
    *out << same.name;
}

struct Step {
    Timestamp arrival;
    Row row;
    std::string json;
    bool triggers;
};

struct Outcome {
    std::vector<nlohmann::json> results;
    std::vector<std::string> fates;
};

std::vector<Step> disorderedStream() {
    std::mt19937 random(7);
    const auto below = [&](int limit) { return static_cast<std::int64_t>(random() % static_cast<unsigned>(limit)); };
    std::vector<Step> steps;
    std::int64_t now = 1'000'000;
    for (std::int64_t seq = 1; seq <= 400; ++seq) {
        now += below(30) == 0 ? 6000 : below(400);
        const std::int64_t time = now - below(below(6) == 0 ? 9000 : 900) + (seq == 90 ? 60'000 : 0);
        const std::int64_t value = below(20);
        const std::string key = fmt::format("k{}", below(3));
        const std::string timeField = seq % 50 == 0 ? "other" : "ts";
        steps.push_back({fromMillis(now),
                         {{"seq", seq}, {timeField, time}, {"k", key}, {"v", value}, {"wm", now - 700}},
                         fmt::format(R"({{"seq":{},"{}":{},"k":"{}","v":{},"wm":{}}})", seq, timeField, time, key,
                                     value, now - 700),
                         seq % 97 == 0});
    }
    return steps;
}

/// The lines that the command line would print.
Outcome runEngine(const Scenario& scenario) {
    struct Printer : DecisionSink {
        void fired(Firing& firing) override { writer->result(firing, std::nullopt); }
        void retracted(const Firing& firing, Timestamp at) override { writer->result(firing, at); }
        std::unique_ptr<ResultWriter> writer;
    } printer;
    const std::vector<Step> steps = disorderedStream();
    Batch batch;
    for (const Step& step : steps)
        batch.raw.add({.text = step.json, .received = step.arrival});
    RecordDecoder decoder{DecodePlan(scenario)};
    decoder.decode(batch);
    Names names;
    names.add(decoder.takeNewNames());
    std::stringstream lines;
    const OutputContext context{scenario, names, {.times = TimeStyle::Milliseconds, .members = true}};
    printer.writer = makeResultWriter(context, lines);

    Outcome outcome;
    Engine engine(scenario.policy, scenario.inputs, {.trackMembers = true});
    for (std::size_t index = 0; index < steps.size(); ++index) {
        outcome.fates.emplace_back(nameOf(engine.take(batch.events[index], batch.cellsOf(index), printer)));
        if (steps[index].triggers)
            engine.apply({.kind = MarkKind::ManualTrigger}, printer);
    }
    engine.apply({.kind = MarkKind::InputEnded}, printer);
    for (std::string line; std::getline(lines, line);)
        outcome.results.push_back(nlohmann::json::parse(line));
    return outcome;
}

nlohmann::json lineOf(const Result& result) {
    using Line = nlohmann::json;
    const auto time = [](std::optional<Timestamp> at) { return at ? Line(toMicros(*at) / 1000) : Line(); };
    Line line{{"type", result.isRetraction ? "retract" : "fired"},
              {"at", time(result.at)},
              {"key", {{"k", *result.key.at("k")}}},
              {"start", result.slot ? time(result.slot->start) : Line()},
              {"end", result.slot ? time(result.slot->start + result.slot->duration) : Line()},
              {"timing", nameOf(result.timing)},
              {"cause", nameOf(result.cause)},
              {"pane", result.pane},
              {"watermark", time(result.watermark)},
              {"count", result.count},
              {"first", time(result.first)},
              {"last", time(result.last)},
              {"members", Line::array()}};
    for (const auto& [name, value] : result.values)
        line["values"][name] = value == Value() ? Line() : Line(std::get<double>(value));
    for (const auto& row : result.rows)
        line["members"].push_back(std::get<std::int64_t>(row->at("seq")));
    return line;
}

template <typename Description>
Outcome runWindow(const Description& description, bool asJson) {
    const auto clock = std::make_shared<ManualClock>();
    const auto window = makeWindow(description, {.keepRows = true, .clock = clock});
    Outcome outcome;
    window->setCallback([&](const Result& result) { outcome.results.push_back(lineOf(result)); });
    window->start();
    for (const Step& step : disorderedStream()) {
        clock->advanceTo(step.arrival - 1ms);
        clock->advanceTo(step.arrival);
        outcome.fates.push_back(nameOf((asJson ? window->addJson(step.json) : window->add(step.row)).fate));
        if (step.triggers)
            window->trigger();
    }
    window->stop();
    for (const auto& [fate, count] : window->counts().fates)
        EXPECT_EQ(count, std::ranges::count(outcome.fates, nameOf(fate)));
    return outcome;
}

class EmbeddedResults : public testing::TestWithParam<SameWindow> {};

TEST_P(EmbeddedResults, EqualTheEngines) {
    Config config = GetParam().config;
    config.timeField = {"ts", TimeUnit::Milliseconds};
    config.groupBy = {"k"};
    config.aggregates = {"sum(v)", "median(v)"};
    const std::string scenario = fmt::format(
        R"json({{"version": 1, "inputs": [{{"path": "-", "time_field": "ts", "time_unit": "ms" {}}}], "group_by": ["k"],
                 "aggregates": ["sum(v)", "median(v)"], {}}})json",
        config.watermark.partitionField.empty() ? "" : R"(, "partition_field": "k", "partitions": ["k0", "k2"])",
        GetParam().scenario);

    const Outcome expected = runEngine(scenarioOf(scenario));
    ASSERT_GT(expected.results.size(), 20U);
    for (const Outcome& actual : {runWindow(config, false), runWindow(scenario, true)}) {
        EXPECT_EQ(actual.fates, expected.fates);
        ASSERT_EQ(actual.results.size(), expected.results.size());
        for (std::size_t index = 0; index < actual.results.size(); ++index)
            ASSERT_TRUE(actual.results[index] == expected.results[index])
                << actual.results[index].dump() << "\nis not\n"
                << expected.results[index].dump();
    }
}

std::vector<SameWindow> sameWindows() {
    constexpr TimeMode kEvent = TimeMode::Event;
    return {
        {"TumblingByArrival", {.window = Tumbling{2s}}, R"("window": {"size": "2s"})"},
        {"TumblingWithLateness",
         {.window = Tumbling{2s, {.offset = 300ms}},
          .time = kEvent,
          .filter = "v > 2",
          .watermark = {.maxOutOfOrderness = 500ms, .maxFutureSkew = 10s},
          .allowedLateness = 3s,
          .trigger = {.late = LateFiring::OnClose}},
         R"("window": {"size": "2s", "offset": "300ms"}, "time": "event", "filter": "v > 2", "allowed_lateness": "3s",
            "watermark": {"max_out_of_orderness": "500ms", "max_future_skew": "10s"}, "trigger": {"late": "on_close"})"},
        {"SlidingWithPartitions",
         {.window = Sliding{3s, 1s, {Alignment::FirstEvent}},
          .time = kEvent,
          .watermark = {.interval = 200ms,
                        .idleTimeout = 1s,
                        .idleMode = IdleMode::Exclude,
                        .partitionField = "k",
                        .partitions = {"k0", "k2"}}},
         R"("window": {"type": "sliding", "size": "3s", "slide": "1s", "align": "first_event"}, "time": "event",
            "watermark": {"interval": "200ms", "idle_timeout": "1s", "idle_mode": "exclude"})"},
        {"SessionRetracting",
         {.window = Session{800ms},
          .time = kEvent,
          .watermark = {.field = "wm"},
          .allowedLateness = 4s,
          .trigger = {.delay = 300ms, .accumulation = Accumulation::Retracting}},
         R"("window": {"type": "session", "gap": "800ms"}, "time": "event", "allowed_lateness": "4s",
            "watermark": {"strategy": "explicit", "field": "wm"},
            "trigger": {"delay": "300ms", "accumulation": "retracting"})"},
        {"Counting", {.window = Counting{7}}, R"("window": {"type": "counting", "count": 7})"},
        {"CountingPastWhatItRetracts",
         {.window = Counting{3, 9}, .trigger = {.count = 2, .accumulation = Accumulation::Retracting}},
         R"("window": {"type": "counting", "count": 3, "slide": 9},
            "trigger": {"count": 2, "accumulation": "retracting"})"},
        {"Global",
         {.window = Global(), .trigger = {.when = "sum(v) > 60"}},
         R"json("window": {"type": "global"}, "trigger": {"when": "sum(v) > 60"})json"},
    };
}

INSTANTIATE_TEST_SUITE_P(Windows, EmbeddedResults, testing::ValuesIn(sameWindows()), testing::PrintToStringParamName());

} // namespace
} // namespace tidemark::embed
