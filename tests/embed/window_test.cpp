#include "embed/windows.h"

namespace tidemark::embed {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

template <typename Description>
std::string errorOf(const Description& description, const Options& options = {}) {
    try {
        makeWindow(description, options);
    } catch (const ConfigError& error) {
        return error.what();
    }
    return "accepted";
}

class EmbeddedWindow : public testing::Test {
protected:
    std::shared_ptr<ManualClock> m_clock = std::make_shared<ManualClock>(Timestamp(100s));
    Options m_options{.channelCapacity = 100'000, .keepRows = true, .clock = m_clock};
    Config m_fiveSeconds{.window = Tumbling{5s}, .aggregates = {"sum(v)"}};
};

TEST_F(EmbeddedWindow, KeepsKeysApartWhenTheirIdsAreUsedAgain) {
    const auto window = started({.window = Tumbling{1s}, .groupBy = {"id"}, .aggregates = {"sum(v)"}}, m_options);
    std::int64_t wrong = 0;
    std::int64_t results = 0;
    for (std::int64_t id = 0; id < 80'000; ++id) {
        window->add({{"id", id}, {"v", id}});
        m_clock->advance(1ms);
        for (const Result& result : drain(*window)) {
            wrong += result.count == 1 && std::stod(result.key.at("id").value()) == sumOf(result) ? 0 : 1;
            ++results;
        }
    }
    EXPECT_EQ(wrong, 0);
    EXPECT_EQ(results, 80'000);
}

TEST(EmbeddedConfig, IsCheckedByTheScenarioRules) {
    EXPECT_EQ(errorOf(Config()), "window.size: must be more than 0");
    EXPECT_THAT(errorOf(Config{.window = Session{-1s}, .aggregates = {"summ(v)"}}),
                AllOf(StartsWith("window.gap: "), HasSubstr("\naggregates: ")));
    EXPECT_THAT(errorOf(Config{.window = Global(), .time = TimeMode::Event}), StartsWith("inputs[0].time_field: "));
    EXPECT_THAT(errorOf(Config{.window = Tumbling{1h, {.timezone = "Europe/Berlin"}}}), HasSubstr("whole days"));
    EXPECT_THAT(errorOf(Config{.window = Tumbling{Duration::min()}}), StartsWith("window.size: "));
    EXPECT_THAT(errorOf(Config{.window = Global(), .time = static_cast<TimeMode>(7)}), StartsWith("time: "));
    EXPECT_THAT(errorOf(eachRow(), {.tick = 0s}), StartsWith("tick: "));
    EXPECT_THAT(errorOf(R"({"window": {"sise": "1s"}})"), HasSubstr("sise"));
    EXPECT_THAT(errorOf(R"({"window": {"size": "1s"}, "join": {"query": "SELECT 1"}})"), StartsWith("join"));
    for (const char* text : {"", "{", "[]", R"({"inputs": 1})", R"({"inputs": [1]})"})
        EXPECT_NE(errorOf(text), "accepted") << text;
    EXPECT_EQ(errorOf(R"({"window": {"size": "1s"}})"), "accepted");
}

TEST(EmbeddedConfig, WarnsOnceOfWhatHasNoEffect) {
    EXPECT_THAT(makeWindow(eachRow())->takeWarnings(), IsEmpty());
    const auto window = started({.window = Tumbling{1h}, .allowedLateness = 1s, .aggregates = {"sum(v)"}});
    window->add({{"v", "many"}});
    EXPECT_THAT(window->takeWarnings(), ElementsAre(StartsWith("allowed_lateness: "), HasSubstr("not a number")));
    EXPECT_THAT(window->takeWarnings(), IsEmpty());
    EXPECT_THAT(makeWindow(R"({"inputs": [{"arrival_field": "at"}], "window": {"size": "1s"}})")->takeWarnings(),
                ElementsAre(StartsWith("inputs[0].arrival_field: ")));
}

TEST_F(EmbeddedWindow, FiresAsTheClockIsAdvanced) {
    const auto window = started(m_fiveSeconds, m_options);
    window->add({{"v", 2}});
    m_clock->advance(5s - 1us);
    m_clock->advance(-1h);
    EXPECT_FALSE(window->tryRead());
    m_clock->advance(1us);
    const Result result = window->tryRead().value();
    EXPECT_EQ(result.slot, (Slot{Timestamp(100s), Timestamp(105s), 5s}));
    EXPECT_EQ(result.cause, Cause::Clock);
    EXPECT_EQ(sumOf(result), 2);
}

TEST_F(EmbeddedWindow, SurvivesTheEndsOfTime) {
    const auto clock = std::make_shared<ManualClock>(Timestamp::min());
    const auto window = started({.window = Tumbling{Duration::max()}}, {.channelCapacity = 1, .clock = clock});
    window->add({});
    clock->advance(Duration::max());
    clock->advanceTo(Timestamp::max());
    window->add({});
    window->stop();
    EXPECT_EQ(window->read().value().count, 2);
}

TEST_F(EmbeddedWindow, SaysWhyARowWasNotTakenAndCountsIt) {
    const auto window = makeWindow(
        {.window = Tumbling{5s}, .time = TimeMode::Event, .timeField = {"ts", TimeUnit::Seconds}, .filter = "ts < 99"},
        m_options);
    EXPECT_EQ(window->add({{"ts", 1}}).reason, "the window has not been started");
    window->start();
    EXPECT_EQ(window->add({{"ts", 10}}).fate, Fate::OnTime);
    EXPECT_EQ(window->add({{"ts", 1}}).fate, Fate::Dropped);
    EXPECT_EQ(window->add({{"ts", 99}}).fate, Fate::Filtered);
    EXPECT_THAT(window->add({{"ts", "soon"}}).reason, HasSubstr("\"soon\" is not a time"));
    EXPECT_EQ(window->add({{"ts", 1}, {"v", NAN}}).reason, "field \"v\" is not a finite number");
    EXPECT_EQ(window->add({{"v", JsonText{R"(1, "ts": 1)"}}}).reason, "field \"v\" is not one JSON value");
    EXPECT_THAT(window->add({{"ts", 1}, {"v", "\xff"}}).reason, HasSubstr("UTF-8"));
    EXPECT_EQ(window->add({{"ts", 1}}, "other").reason, "there is no input \"other\"");
    EXPECT_THAT(window->addJson(std::string(17 << 20, ' ')).reason, HasSubstr("16 MiB"));
    for (const char* text : {"", "{", "[1]"})
        EXPECT_NE(window->addJson(text).reason, "") << text;
    window->stop();
    EXPECT_EQ(window->add({{"ts", 1}}).reason, "the window has been stopped");

    const Counts counts = window->counts();
    EXPECT_EQ(counts.rows, 14);
    EXPECT_EQ(counts.fates.at(Fate::Rejected), 9);
    EXPECT_EQ(counts.fates.at(Fate::Refused), 2);
    EXPECT_EQ(counts.fired, 1);
}

TEST_F(EmbeddedWindow, RefusesRowsWhileTooManyWindowsAreOpen) {
    const auto window = started({.window = Tumbling{5s}, .groupBy = {"k"}, .maxOpenWindows = 1}, m_options);
    window->add({{"k", 1}});
    window->add({{"k", 2}});
    EXPECT_THAT(window->add({{"k", 3}}).reason, HasSubstr("max_open_windows"));
    m_clock->advance(5s);
    EXPECT_EQ(window->add({{"k", 3}}).fate, Fate::OnTime);
}

TEST_F(EmbeddedWindow, KeepsTheTypesOfValues) {
    const auto window = started({.window = Counting{2},
                                 .groupBy = {"text", "absent"},
                                 .aggregates = {"last(text)", "last(flag)", "last(id)", "max(o.n)", "min(none)"}},
                                m_options);
    const std::string text("\"\\\n\0é", 6);
    const Row row{{"text", text}, {"flag", true}, {"id", 9'007'199'254'740'993},
                  {"half", 0.5},  {"none", {}},   {"o", JsonText{R"({"n":4})"}}};
    window->add(row);
    window->addJson(
        R"({"text": "\"\\\n\u0000é", "flag": true, "id": 9007199254740993, "half": 0.5, "none": null, "o": {"n":4}})");
    const Result result = window->tryRead().value();
    EXPECT_EQ(result.key, (decltype(result.key){{"text", text}, {"absent", std::nullopt}}));
    EXPECT_EQ(result.values, (Row{{"last(text)", text},
                                  {"last(flag)", true},
                                  {"last(id)", 9'007'199'254'740'993},
                                  {"max(o.n)", 4.0},
                                  {"min(none)", {}}}));
    EXPECT_THAT(result.rows, ElementsAre(testing::Pointee(row), testing::Pointee(row)));
    EXPECT_FALSE(result.slot);
}

TEST_F(EmbeddedWindow, WaitsForTheSlowestOfAScenariosInputs) {
    const auto window = makeWindow(R"({"time": "event", "window": {"size": "5s"}, "inputs": [
        {"name": "a", "time_field": "s", "time_unit": "s"}, {"name": "b", "time_field": "ms", "time_unit": "ms"}]})",
                                   m_options);
    window->start();
    window->add({{"s", 1}});
    window->add({{"s", 9}}, "a");
    window->add({{"ms", 2000}}, "b");
    EXPECT_FALSE(window->tryRead());
    window->add({{"ms", 5000}}, "b");
    EXPECT_EQ(window->tryRead().value().count, 2);
    window->stop();
    EXPECT_EQ(window->tryRead().value().count, 2);
}

TEST_F(EmbeddedWindow, StopFlushesOnceIntoAFullChannel) {
    m_fiveSeconds.groupBy = {"v"};
    const auto window = started(m_fiveSeconds, {.channelCapacity = 1, .clock = m_clock});
    for (const int value : {1, 2, 3})
        window->add({{"v", value}});
    window->stop();
    window->stop();
    window->trigger();
    EXPECT_FALSE(window->start());
    EXPECT_EQ(window->counts().unread, 3);
    EXPECT_THAT(window->read().value().rows, IsEmpty());
    EXPECT_THAT(sumsOf(drain(*window)), ElementsAre(2, 3));
    EXPECT_FALSE(window->read());
}

TEST_F(EmbeddedWindow, ResetDiscardsRowsButNoResult) {
    const auto window = started(m_fiveSeconds, m_options);
    window->add({{"v", 1}});
    window->trigger();
    window->add({{"v", 2}});
    EXPECT_EQ(window->reset(), (Discarded{.rows = 2, .openWindows = 1}));
    EXPECT_EQ(window->counts().heldRows, 0);
    window->add({{"v", 4}});
    window->stop();
    window->add({{"v", 8}});
    EXPECT_EQ(window->reset(), (Discarded{.rows = 1}));
    EXPECT_TRUE(window->start());
    window->add({{"v", 16}});
    window->stop();
    EXPECT_THAT(sumsOf(drain(*window)), ElementsAre(1, 4, 16));
}

TEST_F(EmbeddedWindow, HasNoChannelUnlessAskedFor) {
    const auto window = started(eachRow());
    window->add({});
    int calls = 0;
    window->setCallback([&](const Result&) { ++calls; });
    for (int row = 0; row < 3000; ++row)
        window->add({});
    EXPECT_EQ(calls, 3000);
    EXPECT_FALSE(window->read());
    EXPECT_EQ(window->counts().unread, 0);
    EXPECT_EQ(window->counts().unheard, 1);
}

TEST_F(EmbeddedWindow, GoesOnAfterACallbackThrows) {
    const auto window = started(eachRow(), m_options);
    std::vector<double> heard;
    window->setCallback([&](const Result& result) {
        heard.push_back(sumOf(result));
        if (heard.size() == 1)
            throw std::runtime_error("disk full");
        if (heard.size() == 2)
            throw 2;
    });
    for (const int value : {1, 2, 3})
        EXPECT_EQ(window->add({{"v", value}}).fate, Fate::OnTime);
    EXPECT_THAT(heard, ElementsAre(1, 2, 3));
    EXPECT_EQ(sumsOf(drain(*window)), heard);
    EXPECT_EQ(window->counts().callbackErrors, 2);
    EXPECT_THAT(window->takeWarnings(), ElementsAre("the callback threw: disk full"));
}

TEST_F(EmbeddedWindow, FlushesWhenItIsDropped) {
    std::vector<double> heard;
    auto window = started(m_fiveSeconds, m_options);
    window->setCallback([&](const Result& result) { heard.push_back(sumOf(result)); });
    window->add({{"v", 3}});
    window = nullptr;
    m_clock->advance(1h);
    EXPECT_THAT(heard, ElementsAre(3));
}

TEST_F(EmbeddedWindow, HoldsARowUntilItsWindowCloses) {
    const auto window = started({.window = Tumbling{5s},
                                 .time = TimeMode::Event,
                                 .timeField = {"ts", TimeUnit::Seconds},
                                 .allowedLateness = 2s},
                                m_options);
    window->add({{"ts", 1}});
    window->add({{"ts", 6}});
    const std::weak_ptr<const Row> first = window->tryRead().value().rows.at(0);
    EXPECT_FALSE(first.expired());
    window->add({{"ts", 7}});
    EXPECT_TRUE(first.expired());
    window->add({{"ts", 1}});
    EXPECT_EQ(window->counts().heldRows, 2);
}

TEST_F(EmbeddedWindow, HoldsFewRowsOfALongStream) {
    for (const Config& config :
         {Config{.window = Tumbling{1s}}, Config{.window = Sliding{1s, 100ms}}, Config{.window = Counting{100, 10}},
          Config{.window = Global(), .trigger = {.count = 100}}}) {
        const auto window = started(config, {.keepRows = true, .clock = m_clock});
        std::int64_t most = 0;
        for (int row = 0; row < 2000; ++row) {
            window->add({});
            most = std::max(most, window->counts().heldRows);
            m_clock->advance(10ms);
        }
        EXPECT_THAT(most, AllOf(testing::Ge(99), testing::Le(125))) << config.window.index();
    }
}

TEST(EmbeddedTimestamps, AreReadAsAWindowReadsThem) {
    const Timestamp noon(1'767'268'800s);
    TimestampExtractor guessing({"at.ts"});
    EXPECT_EQ(guessing.extract({{"at.ts", 1'767'268'800'000}}).time, noon);
    EXPECT_EQ(guessing.extract({{"at.ts", noon + 1us}}).time, noon + 1us);
    EXPECT_EQ(guessing.extractJson(R"({"at": {"ts": "2026-01-01T13:00:00+01:00"}})").time, noon);
    EXPECT_THAT(guessing.extract({{"when", 1}}).reason, HasSubstr("is missing"));

    TimestampExtractor local({.name = "ts", .format = "%d.%m.%Y %H:%M", .timezone = "Europe/Berlin"});
    EXPECT_EQ(local.extract({{"ts", "01.01.2026 13:00"}}).time, noon);
    EXPECT_FALSE(local.extract({{"ts", "noon"}}).time);
    EXPECT_THROW(TimestampExtractor({.name = "ts", .timezone = "Mars"}), ConfigError);
}

} // namespace
} // namespace tidemark::embed
