#include "language/aggregates.h"
#include "language/functions.h"
#include "support/source_path.h"

#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>

#include <fstream>

// What each function gives is compared with Flink's answers in the suite `job-functions`.

namespace tidemark {
namespace {

using testing::HasSubstr;

const Expression kTextColumn = Expression::ofColumn(0, DataType::string());
const Expression kNumberColumn = Expression::ofColumn(0, {TypeKind::Int});

ScriptError refusalOf(std::string_view name, const Expressions& arguments) {
    try {
        bindCall(name, arguments, {10, 30});
    } catch (const ScriptError& error) {
        return error;
    }
    ADD_FAILURE() << name << " was not refused.";
    return {};
}

Value evaluate(const Expression& expression, const Value& column, std::uint64_t* dice = nullptr) {
    return expression.evaluate({.row = {&column, 1}, .zone = absl::UTCTimeZone(), .now = 5000, .dice = dice});
}

TEST(Functions, AreAllInTheManual) {
    std::ifstream file(sourcePath("docs/job-functions.md"));
    const std::string page = absl::StrReplaceAll(std::string(std::istreambuf_iterator<char>(file), {}), {{"\\|", "|"}});
    for (const auto& names : {functionNames(), aggregateNames()})
        for (const std::string_view name : names)
            EXPECT_NE(page.find(fmt::format("`{}`", name)), std::string::npos) << name;
}

TEST(Functions, MendAMisspeltName) {
    const ScriptError error = refusalOf("UPER", {kTextColumn});
    ASSERT_TRUE(error.mend);
    EXPECT_EQ(error.mend->replacement, "UPPER");
    EXPECT_EQ(error.mend->span, (Span{10, 14}));
}

TEST(Functions, MendALiteralOfTheWrongType) {
    EXPECT_EQ(refusalOf("=", {kTextColumn, numberLiteral("7", {})}).mend.value().replacement, "'7'");
    EXPECT_EQ(refusalOf("<>", {textLiteral("7", {}), kNumberColumn}).mend.value().replacement, "7");
    EXPECT_FALSE(refusalOf("=", {kNumberColumn, textLiteral("seven", {})}).mend);
}

TEST(Functions, SayWhatTheyTake) {
    EXPECT_THAT(refusalOf("SUBSTRING", {kNumberColumn}).reason,
                HasSubstr("takes (text, INT[, INT]), but here it gets (INT)"));
}

TEST(Functions, RefuseByNameWhatOnlyFlinkCanRun) {
    EXPECT_THAT(refusalOf("PRINTF", {kTextColumn}).reason, HasSubstr("Tidemark cannot run PRINTF"));
    const std::pair<std::string_view, std::string> patterns[] = {{"REGEXP", "a(?=b)"},
                                                                 {"REGEXP", R"((a)\1)"},
                                                                 {"REGEXP", "[a-z&&[^b]]"},
                                                                 {"JSON_VALUE", "$.a[?(@.b > 1)]"},
                                                                 {"TO_TIMESTAMP", "yyyy-ww"}};
    for (const auto& [name, pattern] : patterns) {
        EXPECT_THAT(refusalOf(name, {kTextColumn, textLiteral(pattern, {})}).reason, HasSubstr("Tidemark cannot run"));
        EXPECT_THROW(evaluate(bindCall(name, {textLiteral("1", {}), kTextColumn}, {}), Value::ofText(pattern)),
                     JobFailure);
    }
}

TEST(Functions, LoseATimeAttribute) {
    const Expression time =
        Expression::ofColumn(0, {.kind = TypeKind::Timestamp, .precision = 3, .attribute = TimeAttribute::Event});
    EXPECT_EQ(bindCall("+", {time, intervalLiteral("1", "SECOND", {}, "", {})}, {}).type.attribute,
              TimeAttribute::None);
    EXPECT_EQ(bindCall("COALESCE", {time, time}, {}).type.attribute, TimeAttribute::None);
    EXPECT_EQ(bindCall("CURRENT_WATERMARK", {time}, {}).type.attribute, TimeAttribute::None);
    EXPECT_EQ(bindCall("PROCTIME", {}, {}).type.attribute, TimeAttribute::Processing);
}

TEST(Functions, TakeTheClockAndChanceFromTheRun) {
    EXPECT_EQ(evaluate(bindCall("NOW", {}, {}), {}).millis(), 5000);
    const Expression uuid = bindCall("UPPER", {bindCall("UUID", {}, {})}, {});
    EXPECT_FALSE(isRepeatable(uuid));
    std::uint64_t dice = 1;
    std::uint64_t replayed = dice;
    const std::string first(evaluate(uuid, {}, &dice).text());
    EXPECT_THAT(first, testing::MatchesRegex(".{8}-.{4}-4.{3}-[89AB].{3}-.{12}"));
    EXPECT_NE(evaluate(uuid, {}, &dice).text(), first);
    EXPECT_EQ(evaluate(uuid, {}, &replayed).text(), first);
}

TEST(Aggregates, KeepEveryValueOnlyIfRowsMayBeTakenBack) {
    AggregateCall call = bindAggregate("MAX", {kNumberColumn}, {});
    for (const bool retracts : {false, true}) {
        call.retracts = retracts;
        AggregateTally tally;
        for (const int number : {3, 9, 4})
            tally.add(call, Values{Value::ofWhole(number)});
        EXPECT_EQ(tally.result(call).integer(), 9);
        EXPECT_EQ(tally.keptValues(), retracts ? 3U : 0U);
    }
}

} // namespace
} // namespace tidemark
