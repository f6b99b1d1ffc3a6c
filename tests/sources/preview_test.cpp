#include "sources/preview.h"

#include "sources/temporary_file.h"

#include <gmock/gmock.h>

namespace tidemark {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Preview, ProposesFieldsByNamesAndValues) {
    std::string text = "row id;receivedAt;response time;kind;deviceId;measured;temp\n";
    for (int row = 0; row < 100; ++row)
        text += fmt::format("{};{};7;probe;d{};{};20,{}\n", row, 1'773'478'900'000 + row, row % 4, 1'773'478'800 + row,
                            row % 9);
    const Preview preview = previewInput(TemporaryFile(text).input()).value();
    EXPECT_EQ(preview.format, RecordFormat::Csv);
    EXPECT_EQ(preview.proposed, (FieldSettings{.timeField = "measured",
                                               .timeUnit = TimeUnit::Seconds,
                                               .arrivalField = "receivedAt",
                                               .arrivalUnit = TimeUnit::Milliseconds}));
    EXPECT_EQ(preview.keyField, "deviceId");
    EXPECT_EQ(preview.valueField, "temp");
    EXPECT_EQ(preview.rows.size(), 50U);
    EXPECT_TRUE(preview.isComplete);
    EXPECT_EQ(preview.proposedTimes.timedCount, 100);
    EXPECT_EQ(preview.proposedTimes.latest - preview.proposedTimes.earliest, 99 * kSecond);
    EXPECT_FALSE(preview.proposedTimes.arrivalsGoBackwards);
}

TEST(Preview, TakesAMeasurementRatherThanAVersion) {
    std::string text = "time,device,firmware,flow\n";
    for (int row = 0; row < 100; ++row)
        text += fmt::format("{},pump-{},2.{},20.{}\n", 1'773'478'800 + row, row % 8, 1 + row % 2, row % 9);
    EXPECT_EQ(previewInput(TemporaryFile(text).input()).value().valueField, "flow");
}

TEST(Preview, OpensUpADocumentAndNoticesBackwardArrivals) {
    const TemporaryFile file(R"({"items":[{"p":{"time":"2026-03-14","updated":"2026-03-16"}}, 7,
                                          {"p":{"time":"2026-03-13","updated":"2026-03-15"},"n":1}]})");
    const Preview preview = previewInput(file.input()).value();
    EXPECT_EQ(preview.recordsPath, "items");
    EXPECT_THAT(preview.fields, ElementsAre("p.time", "p.updated", "n"));
    EXPECT_THAT(preview.rows[0].cells, ElementsAre("2026-03-14", "2026-03-16", ""));
    EXPECT_THAT(preview.rows[1].fault, HasSubstr("not a JSON object"));
    EXPECT_EQ(preview.proposed.arrivalField, "p.updated");
    EXPECT_TRUE(preview.proposedTimes.arrivalsGoBackwards);
}

TEST(Preview, ShowsWhatASettingMakesOfTheDates) {
    const Preview preview = previewInput(TemporaryFile("day,v\n02/01/1970,1\n").input()).value();
    EXPECT_THAT(preview.proposedTimes.times.at(0).error().message, HasSubstr("ambiguous"));
    EXPECT_EQ(preview.timesFor({.timeField = "day", .timeFormat = "%d/%m/%Y"}).times.at(0), fromMicros(0) + kDay);
}

TEST(Preview, SamplesAnEndlessGeneratorButNoPipe) {
    const Preview preview = previewInput({.source = {.type = InputType::Generator, .generator = {.count = 0}}}).value();
    EXPECT_FALSE(preview.isComplete);
    EXPECT_EQ(preview.proposed.timeField, "ts");
    EXPECT_THAT(previewInput({.source = {.path = "-"}}).error().message, HasSubstr("only once"));
}

} // namespace
} // namespace tidemark
