#include "syntax/tree.h"

#include <gmock/gmock.h>

namespace tidemark::syntax {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

/// Each node's text, and its parts in brackets.
std::string outline(const Node& node) {
    std::string parts;
    for (const Node& part : node.parts)
        parts += (parts.empty() ? "" : " ") + outline(part);
    return node.parts.empty() ? node.text : node.text + "(" + parts + ")";
}

Node selectOf(const std::string& query) {
    return parse(query, Dialect::Flink)[0][0];
}

std::string outlineOf(const std::string& expression) {
    return outline(selectOf("SELECT " + expression)[0][0]);
}

std::vector<Kind> kindsIn(const Node& node) {
    std::vector<Kind> kinds;
    for (const Node& part : node.parts)
        kinds.push_back(part.kind);
    return kinds;
}

ScriptError errorIn(std::string_view text, Dialect dialect = Dialect::Flink) {
    try {
        parse(text, dialect);
    } catch (const ScriptError& error) {
        return error;
    }
    return {{}, "no error"};
}

std::string repeated(std::string_view text, int times) {
    std::string result;
    for (int i = 0; i < times; ++i)
        result += text;
    return result;
}

std::vector<std::string> textsOf(std::string_view text, Dialect dialect) {
    std::vector<std::string> texts;
    for (const Token& token : tokenizeCode(text, dialect))
        texts.push_back(token.text);
    return texts;
}

TEST(Tokens, DifferBetweenDialects) {
    EXPECT_THAT(textsOf("\xef\xbb\xbfé.`x``y`[1] -- a\n'it''s' /** b */ x'0a' // c", Dialect::Flink),
                ElementsAre("é", ".", "x`y", "[", "1", "]", "it's", "0a"));
    EXPECT_THAT(textsOf(R"(a.b[0].c--"x ""y")", Dialect::Condition), ElementsAre("a.b[0].c", "-", "-", "x \"y"));
    EXPECT_THAT(textsOf("a.`b c`[0]['it''s']\u00a0&& 1e3", Dialect::StreamSql),
                ElementsAre("a.b c[0].it's", "&&", "1e3"));
    EXPECT_THAT(textsOf("[a 'b].\"c\" /*+ d */", Dialect::Sqlite), ElementsAre("a 'b", ".", "c"));
    EXPECT_EQ(tokenize("\"a\"", Dialect::StreamSql).at(0).kind, TokenKind::Text);
    EXPECT_EQ(tokenize("\"a\"", Dialect::Sqlite).at(0).kind, TokenKind::QuotedName);
}

TEST(Grammar, BindsOperatorsAsFlinkDoes) {
    EXPECT_EQ(outlineOf("a OR b AND NOT c = 1 OR d"), "OR(a AND(b NOT(=(c 1))) d)");
    EXPECT_EQ(outlineOf("-a + b * c || d"), "+(-(a) ||(*(b c) d))");
    EXPECT_EQ(outlineOf("a <> b NOT LIKE c"), "<>(a NOT(LIKE(b c)))");
    EXPECT_EQ(outlineOf("a NOT BETWEEN 1 AND 2 AND b IS NOT TRUE"), "AND(NOT(BETWEEN(a 1 2)) NOT(IS TRUE(b)))");
    EXPECT_EQ(outline(parse("a = b LIKE c * d || e", Dialect::Condition)), "LIKE(=(a b) *(c ||(d e)))");
}

TEST(Grammar, ReadsTheKeywordsOfFunctionsAsArguments) {
    EXPECT_EQ(outlineOf("trim(BOTH 'x' FROM a.b[1])"), "TRIM(BOTH x ITEM(b(a) 1))");
    EXPECT_EQ(outlineOf("FLOOR(t TO hour) - INTERVAL '1' DAY(3)"), "-(FLOOR(t HOUR) (1 DAY(3)))");
    EXPECT_EQ(outlineOf("JSON_OBJECT(KEY 'a' VALUE key ABSENT ON NULL)"), "JSON_OBJECT(a key ABSENT ON NULL)");
    EXPECT_EQ(outlineOf("CAST(a AS MAP<INT, ARRAY<TIMESTAMP(3) WITH LOCAL TIME ZONE>>)"),
              "CAST((a MAP(INT ARRAY(TIMESTAMP_LTZ(3)))))");
    EXPECT_EQ(outlineOf("CASE WHEN a THEN 1 END"), "(CASE (a) 1 NULL)");
}

TEST(Grammar, ReadsAScript) {
    const Node script = parse(R"(SET 'a' = 'b';
        CREATE TEMPORARY TABLE t (key INT NOT NULL, ts TIMESTAMP(3) METADATA FROM 'timestamp' VIRTUAL, p AS PROCTIME(),
            WATERMARK FOR ts AS ts, PRIMARY KEY (key) NOT ENFORCED) WITH ('a' = 'b') LIKE u (EXCLUDING ALL);
        CREATE VIEW v AS WITH w AS (SELECT 1) SELECT * FROM w UNION ALL (SELECT 2) LIMIT 1;
        EXECUTE STATEMENT SET BEGIN
        INSERT INTO s (a) SELECT /*+ H(t) */ a FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '1' HOUR))
            GROUP BY GROUPING SETS ((a), ());
        END;)",
                              Dialect::Flink);
    using enum Kind;
    ASSERT_THAT(kindsIn(script), ElementsAre(Other, CreateTable, CreateView, Insert));
    EXPECT_THAT(kindsIn(script[1]), ElementsAre(Path, Columns, Options, Like));
    EXPECT_THAT(kindsIn(script[1][1]),
                ElementsAre(PhysicalColumn, PhysicalColumn, ComputedColumn, Watermark, PrimaryKey));
    EXPECT_THAT(kindsIn(script[2][1]), ElementsAre(With, SetOperation, Limit));
    EXPECT_THAT(kindsIn(script[3][2][0]), ElementsAre(Hints, Items, From, GroupBy));
}

TEST(Grammar, SpansLeaveOutSpaceAndMissingClauses) {
    const std::string text = "  SELECT (a + 1) x /* c */ FROM t LEFT JOIN u ON TRUE  -- end";
    const Node select = selectOf(text);
    EXPECT_EQ(select.span.of(text), "SELECT (a + 1) x /* c */ FROM t LEFT JOIN u ON TRUE");
    EXPECT_EQ(select[0][0].span.of(text), "(a + 1) x");
    EXPECT_EQ(select[0][0][0].span.of(text), "(a + 1)");
    EXPECT_EQ(select[1][0].span.of(text), "LEFT JOIN u ON TRUE");
    EXPECT_EQ(select[1][0][1].span.of(text), "u");
}

TEST(ScriptError, ShowsThePlaceAndTheMendedLine) {
    const std::string text = "CREATE TABLE t (\n\té INT, user STRING\n)";
    EXPECT_EQ(describe(errorIn(text), "job.sql", text),
              "job.sql:2:9: USER is a reserved word. As a name, it needs backticks.\n"
              "    é INT, user STRING\n"
              "           ^^^^\n"
              "  Line 2 could read:\n"
              "    é INT, `user` STRING");
}

TEST(ScriptError, SaysWhatIsWrong) {
    for (const auto& [text, reason] :
         {std::pair("CREAT TABLE t", "Here a statement should come, but the text has \"CREAT\"."),
          {"SELECT a FROM t WHERE", "The text ends where a value should come."},
          {"SELECT a AND AND b", "Here a value should come, but the text has \"AND\"."},
          {"SELECT (a", "The text ends where an operator, \")\" or \",\" should come."},
          {"CREATE TABLE t (a 1)", "Here a type should come"},
          {"CREATE TABLE t WITH (a = 'b')", "Here a text in quotes or \")\" should come"},
          {"SELECT 'a", "The quote ' is never closed."},
          {"SELECT /* a", "This comment is never closed."},
          {"SELECT ‘a’", "‘ is a curly quote."},
          {"SELECT a，b", "\"，\" means nothing here."},
          {"SELECT * FROM ${table}", "This looks like a placeholder"},
          {"SELECT * FROM t MATCH_RECOGNIZE (", "Tidemark cannot run MATCH_RECOGNIZE."},
          {"SELECT a > all (SELECT 1)", "Tidemark cannot run > ALL."}})
        EXPECT_THAT(errorIn(text).reason, StartsWith(reason));
}

TEST(ScriptError, MendsCommonSlips) {
    for (const auto& [wrong, right] : {std::pair("SELECT a, FROM t", "SELECT a FROM t"),
                                       {"CREATE TABLE t (a INT\n b INT)", "CREATE TABLE t (a INT,\n b INT)"},
                                       {"SELECT a FROM t\nSELECT 1", "SELECT a FROM t;\nSELECT 1"},
                                       {"SELECT a == 1", "SELECT a = 1"},
                                       {"SELECT \"a\"", "SELECT 'a'"},
                                       {"SELECT\u00a0a", "SELECT a"},
                                       {"SELECT a AS rank", "SELECT a AS `rank`"}}) {
        const TextEdit mend = errorIn(wrong).mend.value_or(TextEdit());
        EXPECT_EQ(std::string(wrong).replace(mend.span.begin, mend.span.end - mend.span.begin, mend.replacement),
                  right);
        EXPECT_EQ(errorIn(right).reason, "no error");
    }
}

TEST(Grammar, BoundsSizeAndNestingButNotLists) {
    EXPECT_THAT(errorIn(std::string(kMostScriptBytes + 1, ' ')).reason, HasSubstr("1 MiB"));
    for (const char* part : {"(", "NOT ", "- ", "abs(", "1 + ", "(SELECT ", "a."})
        EXPECT_THAT(errorIn("SELECT " + repeated(part, 5000) + "a").reason, HasSubstr("more than 200 deep")) << part;
    EXPECT_EQ(errorIn("SELECT " + repeated("a OR ", 1000) + "a" + repeated(" UNION ALL SELECT 1", 300)).reason,
              "no error");
}

} // namespace
} // namespace tidemark::syntax
