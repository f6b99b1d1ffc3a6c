#include "formats/records/framing/message_framer.h"
#include "formats/records/record_limits.h"
#include "live/live_run.h"
#include "sources/live/reconnect.h"
#include "support/temporary_folder.h"

#include <gmock/gmock.h>
#include <zlib.h>

namespace tidemark {
namespace {

using namespace testing;

std::string gzipped(const std::string& text) {
    const TemporaryFolder folder;
    gzFile file = gzopen(folder.path("packed").c_str(), "wb1");
    gzwrite(file, text.data(), static_cast<unsigned>(text.size()));
    gzclose(file);
    return folder.read("packed");
}

/// Each record as its message's number, and its fault or text.
Texts framed(MessageFramer& framer, const Texts& messages) {
    RawBatch batch;
    for (const std::string& message : messages)
        framer.push(message, {}, batch);
    Texts records;
    for (std::size_t index = 0; index < batch.size(); ++index) {
        const RawRecord record = batch[index];
        records.push_back(fmt::format("{} {}", record.line, record.fault.empty() ? record.text : record.fault));
    }
    return records;
}

TEST(MessageFramer, CountsAnEmptyMessageAndWarnsOfACutArray) {
    MessageFramer framer({});
    EXPECT_THAT(framed(framer, {" \n", R"([{"n":1},)", R"([{"n":2}])"}),
                ElementsAre("1 the message is empty", R"(2 {"n":1})", R"(3 {"n":2})"));
    EXPECT_THAT(framer.takeWarnings(), ElementsAre(HasSubstr("cut short")));
}

TEST(MessageFramer, TakesTheArrayInsideADocument) {
    MessageFramer framer({.recordsPath = "data"});
    EXPECT_THAT(framed(framer, {R"({"data":[{"n":1},{"n":2}]})", R"({"ping":1})"}),
                ElementsAre(R"(1 {"n":1})", R"(1 {"n":2})", HasSubstr("2 the document has no array")));
}

TEST(MessageFramer, LimitsWhatAMessageUnpacksTo) {
    MessageFramer framer({});
    const std::string line = R"({"pad":")" + std::string(1000, 'x') + "\"}";
    const Texts records =
        framed(framer, {gzipped(asLines(Texts(kMaxRecordBytes / 900, line))), gzipped(asLines(numbered(1, 2)))});
    ASSERT_EQ(records.size(), 3);
    EXPECT_THAT(records, ElementsAre("1 the message is longer than 16 MiB", R"(2 {"n":1})", R"(2 {"n":2})"));
}

TEST(MessageFramer, EndsACsvRowWithItsMessage) {
    MessageFramer framer({.format = RecordFormat::Csv});
    EXPECT_THAT(framed(framer, {"key,value", "\"a,1", "b,2", "key,value\n\"c\nd\",3\n"}),
                ElementsAre("2 \"a,1", "3 b,2", "4 \"c\nd\",3"));
}

TEST(MessageFramer, ReadsCsvAfterADamagedMessage) {
    MessageFramer framer({.format = RecordFormat::Csv});
    EXPECT_THAT(framed(framer, {"\x1f\x8bjunk", "key,value\na,1", gzipped("b,2\n"), "c,3"}),
                ElementsAre(HasSubstr("1 the gzip data is damaged"), "2 a,1", "3 b,2", "4 c,3"));
}

TEST(Reconnecting, DoublesItsWaitUntilAConnectionLasts) {
    Backoff backoff;
    std::vector<std::int64_t> waits(9);
    std::ranges::generate(waits, [&] { return backoff.after(kZeroDuration) / kMillisecond; });
    EXPECT_THAT(waits, ElementsAre(50, 100, 200, 400, 800, 1600, 3200, 5000, 5000));
    EXPECT_EQ(backoff.after(kSecond), 5 * kSecond);
    EXPECT_EQ(backoff.after(6 * kSecond), 50 * kMillisecond);
}

} // namespace
} // namespace tidemark
