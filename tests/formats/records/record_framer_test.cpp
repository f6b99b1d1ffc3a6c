#include "formats/records/framing/record_framer.h"

#include "formats/records/field_reader.h"
#include "formats/records/record_limits.h"

#include <gmock/gmock.h>
#include <zlib.h>

namespace tidemark {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;
using Lines = std::vector<std::string>;

/// Each record as `line: name=value …`, or its line and why it is unreadable.
Lines describe(const RawBatch& batch) {
    Lines lines;
    FieldReader reader;
    for (std::size_t index = 0; index < batch.size(); ++index) {
        std::string line = fmt::format("{}:", batch[index].line);
        if (const Expected<void> read = reader.read(batch, index); !read) {
            line += " ! " + read.error().message;
        } else {
            for (const Field& field : reader.fields())
                line += fmt::format(" {}={}", field.name, field.value.text);
        }
        lines.push_back(line);
    }
    return lines;
}

Lines frameInPortions(std::string_view bytes, std::size_t portion, const FramerSettings& settings = {}) {
    RecordFramer framer(settings);
    RawBatch batch;
    Expected<void> outcome;
    for (std::size_t at = 0; outcome && at < bytes.size(); at += portion)
        outcome = framer.push(bytes.substr(at, portion), batch);
    if (outcome)
        outcome = framer.finish(batch);
    Lines lines = describe(batch);
    if (!outcome)
        lines.push_back("error: " + outcome.error().message);
    return lines;
}

Lines frame(std::string_view bytes, const FramerSettings& settings = {}) {
    Lines lines = frameInPortions(bytes, bytes.size(), settings);
    EXPECT_EQ(frameInPortions(bytes, 1, settings), lines);
    return lines;
}

std::string gzipped(std::string text) {
    z_stream stream{};
    deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
    std::string packed(deflateBound(&stream, text.size()), '\0');
    stream.next_in = reinterpret_cast<Bytef*>(text.data());
    stream.avail_in = static_cast<uInt>(text.size());
    stream.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_out = static_cast<uInt>(packed.size());
    deflate(&stream, Z_FINISH);
    packed.resize(stream.total_out);
    deflateEnd(&stream);
    return packed;
}

std::string utf16(std::u16string_view text, bool isBigEndian) {
    std::string bytes;
    for (const char16_t unit : text) {
        bytes.push_back(static_cast<char>(isBigEndian ? unit >> 8 : unit & 0xff));
        bytes.push_back(static_cast<char>(isBigEndian ? unit & 0xff : unit >> 8));
    }
    return bytes;
}

TEST(RecordFramer, CutsJsonLinesAndCountsBlankOnes) {
    EXPECT_THAT(frame("{\"a\":1}\r\n\n  \n{\"a\":\r{\"a\":3}"),
                ElementsAre("1: a=1", StartsWith("4: ! not valid"), "5: a=3"));
    EXPECT_THAT(frame("oops\n{\"a\":1}\n{\"a\":2}\n"), ElementsAre(StartsWith("1: !"), "2: a=1", "3: a=2"));
    EXPECT_THAT(frame(""), ElementsAre());
}

TEST(RecordFramer, ReadsEveryEncodingAlike) {
    const std::string plain = "t,name\n1,é€\n";
    for (const std::string& bytes :
         {plain, "\xef\xbb\xbf" + plain, std::string("t,name\r1,\xe9\x80\r"), utf16(u"\ufefft,name\r\n1,é€\r\n", false),
          utf16(u"t,name\n1,é€", true), gzipped(plain), gzipped("t,name\n1,") + gzipped("é€\n")})
        EXPECT_THAT(frame(bytes), ElementsAre("2: t=1 name=é€"));
}

TEST(RecordFramer, ReportsDamagedAndForeignFiles) {
    const std::string packed = gzipped("t,v\n1,2\n");
    EXPECT_THAT(frame(packed.substr(0, packed.size() - 4)), ElementsAre("2: t=1 v=2", HasSubstr("cut short")));
    EXPECT_THAT(frame("PK\x03\x04 sheet"), ElementsAre(HasSubstr("unpack it first")));
}

TEST(RecordFramer, FindsSeparatorAndHeader) {
    for (const char* text : {"t,v\n1,x\n", "t;v\n1;x\n", "t\tv\n1\tx\n", "t|v\n1|x\n", " t , v ,\n1,x,\n"})
        EXPECT_THAT(frame(text), ElementsAre("2: t=1 v=x")) << text;
    EXPECT_THAT(frame("sep=;\nt;v,w\n1;2,5\n"), ElementsAre("3: t=1 v,w=2,5"));
    EXPECT_THAT(frame("Report, March;;\nExported;2026-03-14;\n;;\nt;k;v\n1;a;2,5\n;;\n\nt;k;v\n2;b;3\n"),
                ElementsAre("5: t=1 k=a v=2,5", "9: t=2 k=b v=3"));
    EXPECT_THAT(frame("1,a\n2,b\n"), ElementsAre("1: column1=1 column2=a", "2: column1=2 column2=b"));
    EXPECT_THAT(frame("t\n1\n2\n"), ElementsAre("2: t=1", "3: t=2"));
    EXPECT_THAT(frame("t,2025\n1,2\n"), ElementsAre("2: t=1 2025=2"));
}

TEST(RecordFramer, JoinsQuotedLinesAndRejectsBadRowsAlone) {
    EXPECT_THAT(frame("t,v\n1,\"a\r\n\r\nb\"\n2,5\" pipe\n"), ElementsAre("2: t=1 v=a\n\nb", "5: t=2 v=5\" pipe"));
    EXPECT_THAT(frame("t,v\n1,\"open\n2,b\n3,\"c\"\n4\n5,\"end\n6,f"),
                ElementsAre(StartsWith("2: !"), "3: t=2 v=b", "4: t=3 v=c", StartsWith("5: !"), StartsWith("6: !"),
                            "7: t=6 v=f"));
}

TEST(RecordFramer, AStrayQuoteAmongTabsSwallowsNoRows) {
    EXPECT_THAT(frame("t\tv\n0\ta\n1\t\"hello\n2\tb\n3\t27\"\n"),
                ElementsAre("2: t=0 v=a", StartsWith("3: !"), "4: t=2 v=b", "5: t=3 v=27\""));
}

TEST(RecordFramer, FindsTheRecordsInJson) {
    EXPECT_THAT(frame("[{\"a\":\"]}\\\"\"},\n 5,\n{\"a\":\n2}]"),
                ElementsAre("1: a=]}\"", StartsWith("2: !"), "3: a=2"));
    EXPECT_THAT(frame("{\n \"a\": [{}]\n}\n{\n \"a\": 2\n}\n"), ElementsAre("1: a=[{}]", "4: a=2"));
    EXPECT_THAT(frame("{\"n\":[1],\"d\":{\"rows\":[\n{\"a\":1},\n{\"a\":2}\n]}}"), ElementsAre("2: a=1", "3: a=2"));
    const std::string twoArrays = R"({"x":[{"a":1}],"y":[{"a":2}]})";
    EXPECT_THAT(frame(twoArrays), ElementsAre(HasSubstr(R"(set records to one of "x", "y")")));
    EXPECT_THAT(frame(twoArrays, {.recordsPath = "y"}), ElementsAre("1: a=2"));
    EXPECT_THAT(frame(twoArrays, {.recordsPath = "z"}), ElementsAre(HasSubstr("no array at \"z\"")));
    EXPECT_THAT(frame(twoArrays, {.expectsLines = true}), ElementsAre(StartsWith("1: x=")));
    EXPECT_THAT(frame("[{\"a\":1},{\"a\""), ElementsAre("1: a=1", StartsWith("1: !")));
}

TEST(RecordFramer, FindsJsonBelowAComment) {
    EXPECT_THAT(frame("// exported\n[\n {\n  \"a\": 1\n }\n]\n"), ElementsAre(StartsWith("1: !"), "3: a=1"));
    EXPECT_THAT(frame("```json\n{\n \"rows\": [\n  {\n   \"a\": 1\n  }\n ]\n}\n```\n"), ElementsAre("4: a=1"));
    EXPECT_THAT(frame("# exported\nt,v\n1,2\n"), ElementsAre("3: t=1 v=2"));
}

TEST(RecordFramer, TellsALiveDocumentFromALineThatWasCutShort) {
    const std::string opening = "{\"rows\":[{\"a\":1},\n";
    EXPECT_THAT(frame(opening + "{\"a\":2},\n{\"a\":3}]}\n", {.isLive = true}),
                ElementsAre("1: a=1", "2: a=2", "3: a=3"));
    EXPECT_THAT(frame(opening + "{\"a\":2}\n{\"a\":3}\n", {.isLive = true}),
                ElementsAre(StartsWith("1: !"), "2: a=2", "3: a=3"));
}

TEST(RecordFramer, GivesTheSameRecordsForAnyPortionsBeyondItsSample) {
    std::string csv = "t,v\r\n";
    std::string json = "[";
    for (int row = 0; row < 3000; ++row) {
        csv += fmt::format("{},\"é{:100}\r\n\"\r\n", row, row);
        json += fmt::format("{{\"t\":{},\r\n\"v\":\"é\\\"{:100}\"}},", row, row);
    }
    for (const std::string& text : {csv, json + "{}]", gzipped(csv)}) {
        const Lines whole = frameInPortions(text, text.size());
        EXPECT_GE(whole.size(), 3000U);
        EXPECT_EQ(frameInPortions(text, 7), whole);
    }
}

TEST(RecordFramer, RejectsAnOverlongRecordAlone) {
    const std::string huge = "{\"a\":\"" + std::string(kMaxRecordBytes, 'x') + "\"}";
    EXPECT_THAT(frameInPortions("{\"a\":1}\n" + huge + "\n{\"a\":3}\n", 65536),
                ElementsAre("1: a=1", "2: ! the record is longer than 16 MiB", "3: a=3"));
    EXPECT_THAT(frameInPortions("[" + huge + ",{\"a\":3}]", 65536), ElementsAre(HasSubstr("16 MiB"), "1: a=3"));
}

TEST(RecordFramer, DeliversALiveStreamLineByLine) {
    for (const auto& [opening, rest] : {std::pair("{\"t\":1}\n{\"t\"", ":2}\n"), std::pair("t;v\n1;a\n2", ";b\n")}) {
        RecordFramer framer({.isLive = true});
        RawBatch batch;
        ASSERT_TRUE(framer.push(opening, batch));
        EXPECT_EQ(batch.size(), 1U);
        ASSERT_TRUE(framer.push(rest, batch));
        EXPECT_THAT(describe(batch), ElementsAre(HasSubstr("t=1"), HasSubstr("t=2")));
    }
}

} // namespace
} // namespace tidemark
