#include "language/function_table.h"
#include "language/library/value_text.h"

#include <absl/strings/str_replace.h>
#include <re2/re2.h>

#include <map>

// `LIKE`, `SIMILAR TO` and the regular expressions of Java, all run by RE2.

namespace tidemark {
namespace {

using Regex = std::shared_ptr<const RE2>;

Regex compileRegex(const std::string& pattern) {
    return std::make_shared<RE2>(pattern, RE2::Quiet);
}

/// Throws `JobFailure` for what Java has and RE2 lacks. A pattern that Java refuses too is returned, and is not `ok`.
Regex compileJavaRegex(const std::string& pattern) {
    static const RE2 kUnicodeEscape(R"(\\u([[:xdigit:]]{4}))");
    static const RE2 kNamedGroup(R"(\(\?<([[:alpha:]]))");
    static const RE2 kNestedClass(R"(^(?:\\.|[^\\\[]|\[(?:\\.|[^\\\[\]])*\])*?\[(?:\\.|[^\\\[\]])*(?:\[|&&))");
    std::string spelt = absl::StrReplaceAll(pattern, {{R"(\\)", R"(\x5C)"}});
    RE2::GlobalReplace(&spelt, kUnicodeEscape, R"(\\x{\1})");
    RE2::GlobalReplace(&spelt, kNamedGroup, R"((?P<\1)");
    static const RE2 kBeyondAscii(R"([^\x00-\x7F])");
    // Java ignores the case of ASCII letters only.
    if (spelt.starts_with("(?i)") && spelt.find('[') == std::string::npos)
        RE2::GlobalReplace(&spelt, kBeyondAscii, R"((?-i:\0))");
    Regex regex = compileRegex(spelt);
    const RE2::ErrorCode code = regex->error_code();
    const bool isBroken = code == RE2::ErrorMissingParen || code == RE2::ErrorUnexpectedParen ||
                          code == RE2::ErrorMissingBracket || code == RE2::ErrorTrailingBackslash ||
                          code == RE2::ErrorRepeatArgument;
    if (!isBroken && (!regex->ok() || RE2::PartialMatch(spelt, kNestedClass)))
        failJob("Tidemark cannot run the regular expression '{}', because of its {}. It has no look-around, "
                "back references, possessive repeats or classes within classes.",
                pattern, regex->ok() ? "brackets" : regex->error_arg());
    return regex;
}

/// `SIMILAR TO` also has the brackets, bars and repeats of a regular expression.
Regex compileSqlPattern(const std::string& pattern, const std::string* escape, bool isSimilar) {
    const std::u32string escapes = escape ? decodeUtf8(*escape) : U"";
    if (escape && escapes.size() != 1)
        failJob("ESCAPE needs one character, but got '{}'.", *escape);
    const std::u32string special = isSimilar ? U"[]()|^-+*?{},." : U"";
    const std::u32string characters = decodeUtf8(pattern);
    std::string regex;
    for (std::size_t i = 0; i < characters.size(); ++i) {
        const bool isEscaped = escape && characters[i] == escapes[0];
        if (isEscaped &&
            (++i == characters.size() || (U"%_" + escapes + special).find(characters[i]) == std::u32string::npos))
            failJob("In the pattern '{}', {} must stand before %, _ or itself.", pattern, *escape);
        const std::string character = encodeUtf8(characters.substr(i, 1));
        if (!isEscaped && (character == "%" || character == "_"))
            regex += character == "%" ? "(?s:.*)" : ".";
        else
            regex += !isEscaped && special.find(characters[i]) != std::u32string::npos ? character
                                                                                       : RE2::QuoteMeta(character);
    }
    Regex compiled = compileRegex(absl::StrReplaceAll(regex, {{R"([\:ALPHA\:])", "[:alpha:]"},
                                                              {R"([\:DIGIT\:])", "[:digit:]"},
                                                              {R"([\:ALNUM\:])", "[:alnum:]"},
                                                              {R"([\:UPPER\:])", "[:upper:]"},
                                                              {R"([\:LOWER\:])", "[:lower:]"},
                                                              {R"([\:SPACE\:])", " "},
                                                              {R"([\:WHITESPACE\:])", "[:space:]"}}));
    if (!compiled->ok())
        failJob("'{}' is not a pattern that SIMILAR TO can read.", pattern);
    return compiled;
}

Regex compileFor(const Expression& call, const std::string& pattern, const std::optional<std::string>& given) {
    const std::string* escape = given ? &*given : nullptr;
    if (call.name != "LIKE")
        return call.name == "SIMILAR TO" ? compileSqlPattern(pattern, escape, true) : compileJavaRegex(pattern);
    // Flink has a short cut for a literal without `_`. It knows no backslash, and lets an empty pattern match anything.
    if (!escape && call.arguments[1].isConstant() && pattern.find('_') == std::string::npos)
        return compileSqlPattern(pattern.empty() ? "%" : pattern, nullptr, false);
    static const std::string kBackslash = "\\";
    return compileSqlPattern(pattern, escape ? escape : &kBackslash, false);
}

bool hasEscape(const Expression& call) {
    return call.arguments.size() > 2 && (call.name == "LIKE" || call.name == "SIMILAR TO");
}

void prepareRegex(Expression& call) {
    const auto pattern = constantText(call, 1);
    const auto escape = hasEscape(call) ? constantText(call, 2) : std::nullopt;
    try {
        if (pattern && (escape || !hasEscape(call)))
            prepare(call, compileFor(call, *pattern, escape));
    } catch (const JobFailure& failure) {
        throw ScriptError{call.arguments[1].span, failure.reason};
    }
}

Regex regexOf(const Arguments& in) {
    if (const RE2* prepared = in.prepared<RE2>())
        return {Regex(), prepared};
    return compileFor(in.call, std::string(in.textOr(1, ",")),
                      hasEscape(in.call) ? std::optional(in.text(2)) : std::nullopt);
}

/// The whole of a match, and one of its groups.
struct RegexMatch {
    std::size_t begin = 0;
    std::size_t end = 0;
    Value group;
};

/// The group must exist.
std::vector<RegexMatch> findMatches(const RE2& regex, const std::string& text, std::int64_t group = 0,
                                    std::size_t most = SIZE_MAX) {
    std::vector<RegexMatch> matches;
    std::vector<re2::StringPiece> groups(static_cast<std::size_t>(group) + 1);
    std::size_t from = 0;
    while (from <= text.size() && matches.size() < most &&
           regex.Match(text, from, text.size(), RE2::UNANCHORED, groups.data(), static_cast<int>(groups.size()))) {
        const auto begin = static_cast<std::size_t>(groups[0].data() - text.data());
        from = begin + groups[0].size();
        matches.push_back({begin, from, groups.back().data() ? Value::ofText(std::string(groups.back())) : Value()});
        if (groups[0].empty())
            while (++from < text.size() && (text[from] & 0xC0) == 0x80) {
            }
    }
    return matches;
}

/// Gives nothing if the pattern is broken, or has no such group.
std::optional<std::vector<RegexMatch>> matchesOf(const Arguments& in, std::int64_t group = 0,
                                                 std::size_t most = SIZE_MAX) {
    const Regex regex = regexOf(in);
    if (!regex->ok() || group < 0 || group > regex->NumberOfCapturingGroups())
        return std::nullopt;
    return findMatches(*regex, in.text(0), group, most);
}

Value firstMatch(const Arguments& in) {
    const auto matches = matchesOf(in, in.integerOr(2, 0), 1);
    return matches && !matches->empty() ? matches->front().group : Value();
}

Value allMatches(const Arguments& in) {
    const auto matches = matchesOf(in, in.integerOr(2, 1));
    if (!matches)
        return {};
    Values groups;
    std::ranges::transform(*matches, std::back_inserter(groups), &RegexMatch::group);
    return Value::ofList(std::move(groups));
}

Value countMatches(const Arguments& in) {
    const auto matches = matchesOf(in);
    return matches ? Value::ofWhole(matches->size()) : Value();
}

Value placeOfMatch(const Arguments& in) {
    const auto matches = matchesOf(in, 0, 1);
    if (!matches)
        return {};
    return Value::ofWhole(matches->empty() ? 0 : decodeUtf8(in.text(0).substr(0, matches->front().begin)).size() + 1);
}

/// Flink takes the replacement as it is, so `$1` is no group.
Value replaceMatches(const Arguments& in) {
    const auto matches = matchesOf(in);
    if (!matches)
        return {};
    std::string text;
    std::size_t from = 0;
    for (const RegexMatch& match : *matches) {
        text += in.text(0).substr(from, match.begin - from) + in.text(2);
        from = match.end;
    }
    return Value::ofText(text + in.text(0).substr(from));
}

Value textToMap(const Arguments& in) {
    const std::string text = in.text(0);
    const Regex betweenPairs = regexOf(in);
    const Regex withinPair = compileJavaRegex(std::string(in.textOr(2, "=")));
    if (!betweenPairs->ok() || !withinPair->ok())
        failJob("The separators of STR_TO_MAP must be regular expressions.");
    std::vector<std::string> pairs;
    std::size_t from = 0;
    for (const RegexMatch& match : findMatches(*betweenPairs, text)) {
        if (match.end > 0)
            pairs.push_back(text.substr(from, match.begin - from));
        from = match.end;
    }
    pairs.push_back(text.substr(from));
    while (!pairs.empty() && pairs.back().empty())
        pairs.pop_back();
    std::map<std::string, Value> entries;
    for (const std::string& pair : pairs) {
        const auto marks = findMatches(*withinPair, pair, 0, 1);
        entries[marks.empty() ? pair : pair.substr(0, marks[0].begin)] =
            marks.empty() ? Value() : Value::ofText(pair.substr(marks[0].end));
    }
    Values map;
    for (const auto& [key, value] : entries)
        map.insert(map.end(), {Value::ofText(key), value});
    return Value::ofList(std::move(map));
}

void bindTextToMap(Expression& call) {
    retype(call, {.kind = TypeKind::Map, .parts = {DataType::string(), DataType::string()}});
    prepareRegex(call);
}

constexpr Function kPatternFunctions[] = {
    {"LIKE,SIMILAR TO", "tt[t", kTruth,
     [](const Arguments& in) { return Value::ofBoolean(RE2::FullMatch(in.text(0), *regexOf(in))); }, prepareRegex},
    {"REGEXP", "tt", kTruth,
     [](const Arguments& in) { return Value::ofBoolean(!in.text(1).empty() && !firstMatch(in).isNull()); },
     prepareRegex},
    {"REGEXP_EXTRACT", "tt[l", kTextOrNull, firstMatch, prepareRegex},
    {"REGEXP_SUBSTR", "tt", kTextOrNull, firstMatch, prepareRegex},
    {"REGEXP_EXTRACT_ALL", "tt[l", kSameOrNull, allMatches,
     [](Expression& call) {
         retype(call, {.kind = TypeKind::Array, .parts = {DataType::string()}});
         prepareRegex(call);
     }},
    {"REGEXP_COUNT", "tt", kIntOrNull, countMatches, prepareRegex},
    {"REGEXP_INSTR", "tt", kIntOrNull, placeOfMatch, prepareRegex},
    {"REGEXP_REPLACE", "ttt", kTextOrNull, replaceMatches, prepareRegex},
    {"STR_TO_MAP", "t", kSameOrNull, textToMap, bindTextToMap},
    {"STR_TO_MAP", "ttt", kSameOrNull, textToMap, bindTextToMap},
};

} // namespace

Functions patternFunctions() {
    return kPatternFunctions;
}

} // namespace tidemark
