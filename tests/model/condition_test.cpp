#include "model/condition.h"

#include <gmock/gmock.h>

#include <map>

namespace tidemark {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Subject = Condition::Subject;

/// "true", "false" or "null". A field that is not listed here is NULL.
std::string verdictOn(const std::string& text) {
    std::map<std::string, ConditionValue> record{{"v", 7.0}, {"site", "north"}, {"digits", "10"}, {"ok", "true"}};
    const auto holds = [&](const std::string& whole) {
        const auto condition = Condition::parse(whole, Subject::Fields);
        if (!condition) {
            ADD_FAILURE() << condition.error().message;
            return false;
        }
        std::vector<ConditionValue> values;
        for (const std::string& name : condition->variables())
            values.push_back(record[name]);
        return condition->holds(values);
    };
    if (holds(text))
        return "true";
    return holds("NOT (" + text + ")") ? "false" : "null";
}

void expectAll(std::string_view verdict, std::initializer_list<const char*> conditions) {
    for (const char* condition : conditions)
        EXPECT_EQ(verdictOn(condition), verdict) << condition;
}

std::string errorOf(std::string_view text, Subject subject = Subject::Fields) {
    const auto condition = Condition::parse(text, subject);
    return condition ? "no error" : condition.error().message;
}

std::string repeated(std::string_view text, int times) {
    std::string result;
    for (int i = 0; i < times; ++i)
        result += text;
    return result;
}

TEST(Condition, Compares) {
    expectAll("true", {"v = 7", "v == 7.0", "v != 8", "v <> 8", "v < 8", "v <= 7", "v > -1e-3", "v >= .5",
                       "site = 'north'", "site < 'south'", "v BETWEEN 7 AND 8 AND v in (1, 7)", "v NOT IN (1, 2)"});
    expectAll("false", {"v < 7", "v > 7", "site = 'North'", "v NOT BETWEEN 1 AND 7", "site IN ('a')"});
}

TEST(Condition, ReadsTextAsANumberAgainstANumber) {
    expectAll("true", {"digits > 9", "digits < '9'", "digits + 1 = 11", "ok", "ok = TRUE", "'False' = FALSE"});
    expectAll("false", {"site = 0", "NOT site != 0"});
    expectAll("null", {"site > 0", "site + 1 = 1", "site"});
}

TEST(Condition, HasThreeValuedLogic) {
    expectAll("true", {"gone IS NULL", "v IS NOT NULL", "gone OR TRUE", "v IN (NULL, 7)", "coalesce(gone, v, 1) = 7"});
    expectAll("false", {"gone AND FALSE", "v BETWEEN gone AND 3", "v IS NULL"});
    expectAll("null", {"gone = gone", "gone OR FALSE", "gone AND TRUE", "v NOT IN (1, NULL)", "gone LIKE '%'",
                       "gone || 'a' = 'a'", "v / 0 = 0", "v % 0 = 0", "1e308 * 10 > 0"});
}

TEST(Condition, FollowsSqlPrecedence) {
    expectAll("true", {"1 + 2 * 3 = 7", "(1 + 2) * 3 = 9", "10 - 3 - 2 = 5", "TRUE OR TRUE AND FALSE", "NOT v = 8",
                       "-v + 7 = 0", "v / 2 = 3.5", "v % 4 = 3", "1 || 2 * 2 = 24"});
    expectAll("false", {"NOT FALSE AND FALSE", "(TRUE OR TRUE) AND FALSE"});
}

TEST(Condition, HasFunctions) {
    expectAll("true",
              {"abs(-v) = 7", "round(2.5) = 3", "ROUND(-1.26, 1) = -1.3", "upper(site) = 'NORTH'", "lower('AÉ') = 'aÉ'",
               "length('it''s é') = 6", "site || '-' || v = 'north-7'", "lower('') = ''"});
    EXPECT_EQ(verdictOn("length(upper('" + repeated("a", 5000) + "') || site) = 5005"), "true");
}

TEST(Condition, MatchesPatterns) {
    expectAll("true", {"site LIKE 'N%'", "site LIKE '%r_h%'", "'é' LIKE '_'", "'' LIKE '%%'", "'abab' LIKE '%ab'"});
    expectAll("false", {"site LIKE 'nort'", "site LIKE 'north_'", "site NOT LIKE '%'", "'é' LIKE '%__'"});
    EXPECT_EQ(verdictOn("'" + repeated("a", 500) + "' LIKE '" + repeated("%a", 100) + "b'"), "false");
}

TEST(Condition, ListsEachNameOnce) {
    const auto fields =
        Condition::parse(R"(a.b[0].c + $key + "x ""y" + `and` + größe + count > $key)", Subject::Fields);
    ASSERT_TRUE(fields);
    EXPECT_THAT(fields->variables(), ElementsAre("a.b[0].c", "$key", "x \"y", "and", "größe", "count"));

    const auto aggregates = Condition::parse(
        "count + count(*) > abs(sum(v)) + p99.9(a.b) + (sum(v)) + max(`a b`) + min(in)", Subject::Aggregates);
    ASSERT_TRUE(aggregates);
    EXPECT_THAT(aggregates->variables(),
                ElementsAre("count", "count(*)", "sum(v)", "p99.9(a.b)", "max(`a b`)", "min(in)"));
}

TEST(Condition, KeepsFieldsAndAggregatesApart) {
    EXPECT_THAT(errorOf("v > 1", Subject::Aggregates), HasSubstr("sum(v)"));
    EXPECT_THAT(errorOf("sum() > 1", Subject::Aggregates), HasSubstr("needs a field"));
    EXPECT_THAT(errorOf("sum(a + b) > 1", Subject::Aggregates), HasSubstr("column 5: an aggregate takes one field"));
    EXPECT_THAT(errorOf("1 < sum(v)"), HasSubstr("column 5: sum is an aggregate"));
}

TEST(Condition, NamesTheColumnOfAnError) {
    EXPECT_EQ(errorOf(""), "column 1: the text ends where a value should come");
    EXPECT_EQ(errorOf("é = 1 b"), "column 7: here an operator should come, but the text has \"b\"");
    EXPECT_EQ(errorOf("a = 'x"), "column 5: the quote ' is never closed");
    EXPECT_EQ(errorOf("(a"), "column 3: the text ends where an operator, \")\" or \",\" should come");
    EXPECT_EQ(errorOf("a > 5s"), "column 5: \"5s\" is not a number");
    EXPECT_EQ(errorOf("a && b"), "column 3: \"&\" means nothing in SQL. Write AND, OR or NOT");
    EXPECT_EQ(errorOf("a AND OR b"), "column 7: here a value should come, but the text has \"OR\"");
    EXPECT_EQ(errorOf("a NOT 1"), "column 7: here IN, BETWEEN or LIKE should come, but the text has \"1\"");
    EXPECT_EQ(errorOf("b OR a IS TRUE"), "column 6: a condition has no IS TRUE. Compare with = instead");
    EXPECT_EQ(errorOf("1 = abs()"), "column 5: abs needs a value in its brackets");
    EXPECT_EQ(errorOf("abs(1, 2)"), "column 1: abs takes at most 1 argument");
    EXPECT_THAT(errorOf("sqrt(a)"), HasSubstr("not a function"));
}

TEST(Condition, BoundsNestingButNotLists) {
    for (const char* part : {"(", "NOT ", "-", "abs(", "1 + ", "a IS NULL = "})
        EXPECT_THAT(errorOf(repeated(part, 20'000) + "1"), HasSubstr("nested more than 100")) << part;
    EXPECT_EQ(errorOf(repeated("abs(", 100) + "1" + repeated(")", 100)), "no error");
    EXPECT_THAT(errorOf(repeated("NOT ", 101) + "1"), HasSubstr("nested more than 100"));
    EXPECT_EQ(verdictOn(repeated("v = 1 OR ", 2000) + "v IN (" + repeated("1, ", 2000) + "7)"), "true");
}

} // namespace
} // namespace tidemark
