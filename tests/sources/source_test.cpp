#include "sources/source.h"

#include "formats/records/field_reader.h"
#include "sources/temporary_file.h"
#include "support/temporary_folder.h"

#include <gmock/gmock.h>

#include <array>

namespace tidemark {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

RawBatch readAll(const InputSettings& input, std::size_t largestBatch = 50'000) {
    const std::unique_ptr<Source> source = openSource(input, 2).value();
    RawBatch all;
    for (ReadState state = ReadState::More; state != ReadState::Ended;) {
        RawBatch batch;
        state = source->read(batch).value();
        EXPECT_LE(batch.size(), largestBatch);
        all.append(batch, 0, batch.size());
    }
    EXPECT_EQ(source->progress().value_or(1), 1);
    return all;
}

std::vector<std::string> textsOf(const RawBatch& batch) {
    std::vector<std::string> texts;
    for (std::size_t index = 0; index < batch.size(); ++index)
        texts.emplace_back(batch[index].text);
    return texts;
}

struct Generated {
    Duration time;
    Duration delay;
    std::string key;
};

/// Times count from the start.
std::vector<Generated> generate(const GeneratorSettings& settings) {
    const RawBatch batch = readAll({.source = {.type = InputType::Generator, .generator = settings}}, 256);
    std::vector<Generated> events;
    FieldReader reader;
    for (std::size_t index = 0; index < batch.size(); ++index) {
        EXPECT_TRUE(reader.read(batch, index));
        EXPECT_GE(batch[index].received, batch[index == 0 ? 0 : index - 1].received);
        const Timestamp time = fromMillis(reader.find("ts").integer);
        events.push_back({time - settings.start, batch[index].received - time, std::string(reader.find("key").text)});
    }
    return events;
}

TEST(FileSource, NamesWhatItCannotOpen) {
    EXPECT_THAT(openSource({.source = {.path = "no/such.csv"}}, 0).error().message,
                HasSubstr("no/such.csv: No such file"));
    EXPECT_THAT(openSource({.source = {.path = TemporaryFolder().path()}}, 0).error().message,
                HasSubstr("holds no data file"));
}

TEST(FileSource, SettlesDayAndMonthFromTheLastRow) {
    std::string text = "t,v\n";
    for (int row = 0; row < 30'000; ++row)
        text += "03/04/2026 09:00:00,1\n";
    const auto timed = [](const TemporaryFile& file) {
        InputSettings input = file.input();
        input.fields.timeField = "t";
        return input;
    };
    const RawBatch batch = readAll(timed(TemporaryFile(text + "13/04/2026 09:00:00,1\n")));
    ASSERT_EQ(batch.size(), 30'001U);
    EXPECT_EQ(batch[0].dateOrder, DateOrder::DayFirst);
    EXPECT_EQ(batch[30'000].line, 30'002);
    EXPECT_EQ(batch[0].input, 2);
    EXPECT_EQ(readAll(timed(TemporaryFile(text)))[0].dateOrder, DateOrder::Unknown);
}

TEST(SortedSource, IsStableAndKeepsUnusableRecordsBehindTheirPredecessors) {
    const InputSettings input{.source = {.type = InputType::Inline,
                                         .sort = true,
                                         .inlineRecords = {"?", R"({"a":5})", "{}", R"({"a":2})", R"({"a":5.0})"}},
                              .fields = {.arrivalField = "a"}};
    const RawBatch batch = readAll(input);
    EXPECT_THAT(textsOf(batch), ElementsAre("?", R"({"a":2})", R"({"a":5})", "{}", R"({"a":5.0})"));
    EXPECT_EQ(batch[1].line, 4);
}

TEST(GeneratorSource, DependsOnlyOnItsSeed) {
    const auto texts = [](std::uint64_t seed) {
        return textsOf(readAll({.source = {.type = InputType::Generator, .generator = {.seed = seed}}}));
    };
    EXPECT_EQ(texts(1), texts(1));
    EXPECT_NE(texts(1), texts(2));
    EXPECT_THAT(texts(1).front(), testing::MatchesRegex(R"re(."ts":[0-9]+,"key":"(pump|fan|valve)","value":[1-9].)re"));
}

TEST(GeneratorSource, KeepsItsRateAndMeanDelay) {
    for (const auto distribution :
         {DelayDistribution::Constant, DelayDistribution::Uniform, DelayDistribution::Exponential}) {
        Duration total{};
        Duration last{};
        for (const Generated& event :
             generate({.rate = 100, .count = 4000, .delay = kSecond, .delayDistribution = distribution})) {
            total += event.delay;
            last = std::max(last, event.time);
        }
        EXPECT_NEAR(toSeconds(total) / 4000, 1, 0.05);
        EXPECT_NEAR(toSeconds(last), 40, 0.011);
    }
}

TEST(GeneratorSource, AddsStragglersBurstsPausesAndSkew) {
    const auto count = [](const GeneratorSettings& settings, auto predicate) {
        return static_cast<double>(std::ranges::count_if(generate(settings), predicate));
    };
    EXPECT_NEAR(count({.stragglerShare = 0.1}, [](const Generated& event) { return event.delay > kZeroDuration; }), 100,
                30);
    EXPECT_EQ(count({.burstEvery = 10 * kSecond}, [](const Generated& event) { return event.time == 20 * kSecond; }),
              20);
    EXPECT_EQ(count({.pauseEvery = 5 * kSecond},
                    [](const Generated& event) { return event.time % (15 * kSecond) >= 5 * kSecond; }),
              0);
    for (const Generated& event : generate({.count = 50, .clockSkew = kMinute}))
        EXPECT_EQ(event.delay, event.key == "pump" ? -kMinute : kZeroDuration);
}

TEST(GeneratorSource, SendsATemplateEvenly) {
    const GeneratorSettings settings{.rate = 4, .count = 3, .recordTemplate = R"({"a":1})"};
    const RawBatch batch = readAll({.source = {.type = InputType::Generator, .generator = settings}});
    EXPECT_THAT(textsOf(batch), ElementsAre(R"({"a":1})", R"({"a":1})", R"({"a":1})"));
    EXPECT_EQ(batch[2].received - settings.start, 500 * kMillisecond);
}

} // namespace
} // namespace tidemark
