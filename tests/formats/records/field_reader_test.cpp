#include "formats/records/field_reader.h"

#include <gmock/gmock.h>

#include <random>

namespace tidemark {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

RawBatch batchOf(std::string_view text, const std::shared_ptr<const CsvLayout>& layout = {}) {
    RawBatch batch;
    batch.add({.text = text}, layout);
    return batch;
}

std::vector<std::string> listed(const std::vector<Field>& fields) {
    std::vector<std::string> texts;
    for (const Field& field : fields)
        texts.push_back(field.name + "=" + std::string(field.value.text));
    return texts;
}

/// All that the reader makes of a record, to compare two readers by.
std::string outcome(FieldReader& reader, const RawBatch& batch) {
    if (const Expected<void> read = reader.read(batch, 0); !read)
        return read.error().message;
    std::string text;
    for (const FieldValue& value : reader.wanted()) {
        text += fmt::format("{} {} {} {};", static_cast<int>(value.kind), value.isNull() ? "" : value.text,
                            value.kind == FieldKind::Integer ? value.integer : 0, value.toNumber().value_or(-1) + 0.0);
    }
    return text;
}

std::optional<double> numberIn(std::string_view cell, bool decimalComma) {
    return FieldValue{.kind = FieldKind::Cell, .decimalMark = decimalComma ? ',' : '\0', .text = cell}.toNumber();
}

TEST(FieldReader, ListsAndFindsJsonFields) {
    const RawBatch batch = batchOf(R"({"a.b": 1.50, "a": {"b": 2, "c": [true, "x\u00e9,]"]}, "n": null})");
    FieldReader reader;
    ASSERT_TRUE(reader.read(batch, 0));
    EXPECT_THAT(listed(reader.fields()), ElementsAre("a.b=1.50", R"(a={"b": 2, "c": [true, "x\u00e9,]"]})", "n="));
    EXPECT_THAT(listed(reader.leaves()), ElementsAre("a.b=1.50", "a.b=2", "a.c[0]=true", "a.c[1]=xé,]", "n="));
    EXPECT_EQ(reader.find("a.b").text, "1.50");
    EXPECT_EQ(reader.find("a.c[0]").kind, FieldKind::Boolean);
    EXPECT_EQ(reader.find("n").kind, FieldKind::Null);
    EXPECT_EQ(reader.find("a.c[2]").kind, FieldKind::Missing);
}

TEST(FieldReader, ReadsANumberTooSmallForADoubleAsZero) {
    const RawBatch batch = batchOf(R"({"v":1e-999,"far":1e999})");
    FieldReader reader("", {{"v"}, {"far"}});
    ASSERT_TRUE(reader.read(batch, 0));
    EXPECT_EQ(reader.wanted()[0].toNumber(), 0.0);
    EXPECT_EQ(reader.wanted()[1].toNumber(), std::nullopt);
}

TEST(FieldReader, KeepsNumbersTooLargeToParse) {
    const RawBatch batch = batchOf(R"({"id":123456789012345678901234567890,"far":1e999,"v":2.5,"n":7})");
    FieldReader reader("", {{"id"}, {"v", false}, {"n", false}});
    ASSERT_TRUE(reader.read(batch, 0));
    EXPECT_EQ(reader.wanted()[0].text, "123456789012345678901234567890");
    EXPECT_EQ(reader.wanted()[1].toNumber(), 2.5);
    EXPECT_EQ(reader.wanted()[2].integer, 7);
    EXPECT_EQ(reader.find("far").toNumber(), std::nullopt);
    EXPECT_THAT(outcome(reader, batchOf(R"({"id":01})")), HasSubstr("number is malformed"));
}

TEST(FieldReader, LimitsNesting) {
    const auto nested = [](std::size_t depth) {
        return batchOf("{\"a\":" + std::string(depth - 1, '[') + "1" + std::string(depth - 1, ']') + "}");
    };
    FieldReader reader;
    EXPECT_EQ(outcome(reader, nested(256)), "");
    EXPECT_THAT(outcome(reader, nested(257)), HasSubstr("nested over 256 deep"));
}

TEST(FieldReader, ReadsTheSameWhetherOrNotItKnowsTheShape) {
    const std::vector<WantedField> wanted{{"ts"}, {"key"}, {"deep.v[1]"}, {"ok"}, {"absent"}};
    const std::vector<std::string> values{"0",
                                          "-0",
                                          "-7",
                                          "1767225599957",
                                          "9223372036854775807",
                                          "9223372036854775808",
                                          "25.51",
                                          "-0.125",
                                          "0.1234567890123456789",
                                          "1e3",
                                          "true",
                                          "false",
                                          "null",
                                          R"("")",
                                          R"("a long device name")",
                                          R"("a\"b")",
                                          R"("é")",
                                          "[]"};
    const std::string strays = std::string("\"\\{}[],:. -+e019tn\t\x80\xff") + '\0';
    std::mt19937 random(1);
    const auto pick = [&](const auto& choices) { return choices[random() % choices.size()]; };
    constexpr std::string_view kPattern = R"({{"ts":{},"key": {},"deep":{{"v":[{},{}]}},"ok":{}}})";
    const RawBatch plain = batchOf(fmt::format(kPattern, 1, 2, 3, 4, 5));
    for (int round = 0; round < 20'000; ++round) {
        std::string text = fmt::format(kPattern, pick(values), pick(values), 3, pick(values), "true");
        if (round % 2 == 0)
            text.replace(random() % text.size(), random() % 2, random() % 2, pick(strays));
        RawBatch batch;
        const std::size_t length = round % 7 == 0 ? random() % text.size() : text.size();
        batch.add({.text = std::string_view(text).substr(0, length)});
        batch.add({.text = std::string_view(text).substr(length)});
        FieldReader fresh("", wanted);
        FieldReader primed("", wanted);
        ASSERT_TRUE(primed.read(plain, 0));
        ASSERT_EQ(outcome(primed, batch), outcome(fresh, batch)) << batch[0].text;
    }
}

TEST(FieldReader, ReadsCsvCells) {
    const auto layout = std::make_shared<const CsvLayout>(CsvLayout{';', {"Note", "v", "gone"}, {{}, {','}, {}}});
    const RawBatch batch = batchOf(R"( "say ""hi""; go" ; 1,5 ;NA;)", layout);
    FieldReader reader;
    ASSERT_TRUE(reader.read(batch, 0));
    EXPECT_EQ(reader.find(" note").text, R"(say "hi"; go)");
    EXPECT_EQ(reader.find("v").toNumber(), 1.5);
    EXPECT_EQ(reader.find("gone").kind, FieldKind::Null);
    EXPECT_EQ(outcome(reader, batchOf("a;b", layout)), "the row has 2 fields, but the header has 3");
    EXPECT_THAT(outcome(reader, batchOf("a;\"b;c", layout)), HasSubstr("field 2 is not closed"));
}

TEST(FieldReader, ReadsDoubtfulNumbersOnlyByTheirFile) {
    EXPECT_EQ(numberIn("1,234.5", false), 1234.5);
    EXPECT_EQ(numberIn("1.234,5", false), 1234.5);
    EXPECT_EQ(numberIn("1,234", false), std::nullopt);
    EXPECT_EQ(numberIn("1,234", true), 1.234);
    EXPECT_EQ(numberIn("1.234", false), 1.234);
    EXPECT_EQ(numberIn("1.234", true), 1234);
    EXPECT_EQ(numberIn("−1\u00a0234,5", true), -1234.5);
    EXPECT_EQ(numberIn(" 5\u202f426 ", false), 5426);
    EXPECT_EQ(numberIn("12 34", true), std::nullopt);
    EXPECT_EQ(numberIn("1,2,3", true), std::nullopt);
}

} // namespace
} // namespace tidemark
