#include "language/function_table.h"
#include "language/library/value_text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <clocale>
#include <cwctype>

namespace tidemark {
namespace {

/// Keeps `REPEAT` and the paddings from using up the memory.
constexpr std::int64_t kLongestText = std::int64_t{1} << 26;

Value ofCharacters(std::u32string_view characters) {
    return Value::ofText(encodeUtf8(characters));
}

std::int64_t lengthOf(std::string_view text) {
    return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

/// From the character at `begin` to the one before `end`, counted from 0.
std::string slice(std::string_view text, std::int64_t begin, std::int64_t end) {
    std::string part;
    std::int64_t index = -1;
    for (const char byte : text) {
        index += (byte & 0xC0) != 0x80 ? 1 : 0;
        if (index >= end)
            break;
        if (index >= begin)
            part += byte;
    }
    return part;
}

locale_t unicodeLocale() {
    static const locale_t kUnicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    if (!kUnicode)
        failJob("Tidemark needs the system's locale C.UTF-8 to tell the case of a letter.");
    return kUnicode;
}

bool isLetter(char32_t character) {
    return iswalpha_l(character, unicodeLocale()) != 0;
}

Value inUpperCase(const Arguments& in) {
    std::u32string characters = decodeUtf8(absl::StrReplaceAll(in.text(0), {{"ß", "SS"}}));
    for (char32_t& character : characters)
        character = towupper_l(character, unicodeLocale());
    return ofCharacters(characters);
}

Value inLowerCase(const Arguments& in) {
    std::u32string characters = decodeUtf8(absl::StrReplaceAll(in.text(0), {{"İ", "i\u0307"}}));
    for (std::size_t i = 0; i < characters.size(); ++i) {
        const bool isFinalSigma =
            characters[i] == U'Σ' && i > 0 && isLetter(characters[i - 1]) && !isLetter(characters[i + 1]);
        characters[i] = isFinalSigma ? U'ς' : towlower_l(characters[i], unicodeLocale());
    }
    return ofCharacters(characters);
}

Value withInitials(const Arguments& in) {
    std::string text = in.text(0);
    bool isInWord = false;
    for (char& letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        letter =
            std::exchange(isInWord, absl::ascii_isalnum(byte)) ? absl::ascii_tolower(byte) : absl::ascii_toupper(byte);
    }
    return Value::ofText(text);
}

Value joinTexts(const Arguments& in, std::size_t first, std::string_view separator) {
    std::string text;
    bool isFirst = true;
    for (std::size_t i = first; i < in.size(); ++i)
        if (!in[i].isNull())
            text.append(std::exchange(isFirst, false) ? "" : separator).append(in.text(i));
    return Value::ofText(text);
}

Value concatenate(const Arguments& in) {
    return joinTexts(in, 0, "");
}

void bindConcatenation(Expression& call) {
    if (call.arguments[0].type.kind == TypeKind::Bytes && call.arguments[1].type.kind == TypeKind::Bytes)
        return retype(call, {TypeKind::Bytes, DataType::kUnlimited});
    if (!fits("tt", call.arguments))
        refuseArguments(call, "(text, text)");
}

Value substring(const Arguments& in) {
    const std::int64_t from = in.integer(1);
    const std::int64_t count = in.integerOr(2, DataType::kUnlimited);
    if (count < 0)
        return {};
    const std::int64_t begin = from < 0 ? lengthOf(in.text(0)) + from : std::max<std::int64_t>(from - 1, 0);
    return Value::ofText(begin < 0 ? "" : slice(in.text(0), begin, begin + count));
}

Value overlay(const Arguments& in) {
    const std::int64_t length = lengthOf(in.text(0));
    const std::int64_t from = in.integer(2);
    const std::int64_t count = in.integerOr(3, lengthOf(in.text(1)));
    if (from <= 0 || from > length)
        return in[0];
    const bool keepsEnd = count > 0 && count <= length - from;
    return Value::ofText(slice(in.text(0), 0, from - 1) + in.text(1) +
                         (keepsEnd ? slice(in.text(0), from - 1 + count, length) : ""));
}

Value trim(std::string_view text, std::string_view unwanted, bool atStart, bool atEnd) {
    std::u32string characters = decodeUtf8(text);
    const std::u32string set = decodeUtf8(unwanted);
    if (atEnd)
        characters.erase(characters.find_last_not_of(set) + 1);
    if (atStart)
        characters.erase(0, characters.find_first_not_of(set));
    return ofCharacters(characters);
}

/// Places count from 1, and 0 stands for none.
std::int64_t placeOfPart(std::u32string_view part, std::u32string_view text, std::int64_t from) {
    return part.empty() ? 1
                        : static_cast<std::int64_t>(
                              text.find(part, static_cast<std::size_t>(std::max<std::int64_t>(from, 1) - 1)) + 1);
}

Value position(const Arguments& in) {
    return Value::ofWhole(placeOfPart(decodeUtf8(in.text(0)), decodeUtf8(in.text(1)), in.integerOr(2, 1)));
}

Value nthPosition(const Arguments& in) {
    std::u32string text = decodeUtf8(in.text(0));
    std::u32string part = decodeUtf8(in.text(1));
    const std::int64_t from = in.integerOr(2, 1);
    if (in.integerOr(3, 1) <= 0)
        failJob("INSTR counts matches from 1, but got {}.", in.integer(3));
    if (from < 0) {
        std::ranges::reverse(text);
        std::ranges::reverse(part);
    }
    std::int64_t place = from == 0 ? 0 : placeOfPart(part, text, std::abs(from));
    for (std::int64_t i = 1; i < in.integerOr(3, 1) && place > 0 && !part.empty(); ++i)
        place = placeOfPart(part, text, place + 1);
    return Value::ofWhole(from < 0 && place > 0 ? std::ssize(text) + 2 - place - std::ssize(part) : place);
}

std::string repeated(const std::string& text, std::int64_t times) {
    if (Int128{times} * std::ssize(text) > kLongestText)
        failJob("Tidemark cannot make a text of more than {} bytes.", kLongestText);
    std::string result;
    for (std::int64_t i = 0; i < times && !text.empty(); ++i)
        result += text;
    return result;
}

Value pad(const Arguments& in) {
    const std::int64_t length = in.integer(1);
    if (length < 0 || lengthOf(in.text(2)) == 0)
        return {};
    const std::string text = slice(in.text(0), 0, length);
    const std::int64_t missing = length - lengthOf(text);
    const std::string padding = slice(repeated(in.text(2), missing / lengthOf(in.text(2))) + in.text(2), 0, missing);
    return Value::ofText(in.call.name == "LPAD" ? padding + text : text + padding);
}

Value replace(const Arguments& in) {
    if (!in.text(1).empty())
        return Value::ofText(absl::StrReplaceAll(in.text(0), {{in.text(1), in.text(2)}}));
    std::string text = in.text(2);
    for (const char32_t character : decodeUtf8(in.text(0)))
        text += encodeUtf8({&character, 1}) + in.text(2);
    return Value::ofText(text);
}

Value translate(const Arguments& in) {
    const std::u32string from = in[1].isNull() ? U"" : decodeUtf8(in.text(1));
    const std::u32string to = in[2].isNull() ? U"" : decodeUtf8(in.text(2));
    std::u32string result;
    for (const char32_t character : decodeUtf8(in.text(0)))
        if (const std::size_t place = from.find(character); place == std::u32string::npos || place < to.size())
            result += place < to.size() ? to[place] : character;
    return ofCharacters(result);
}

Values splitText(const std::string& text, const std::string& separator) {
    Values parts;
    if (separator.empty()) {
        for (const char32_t character : decodeUtf8(text))
            parts.push_back(ofCharacters({&character, 1}));
    } else if (!text.empty()) {
        for (const auto part : absl::StrSplit(text, separator))
            parts.push_back(Value::ofText(std::string(part)));
    }
    return parts;
}

Value characterOf(std::int64_t code) {
    return ofCharacters(std::u32string(code < 0 ? 0 : 1, static_cast<char32_t>(code & 0xFF)));
}

Value splitIndex(const Arguments& in) {
    if (in.type(1).isInteger() && (in.integer(1) < 1 || in.integer(1) > 0xFF))
        return {};
    const std::string separator = in.type(1).isInteger() ? std::string(characterOf(in.integer(1)).text()) : in.text(1);
    const Values parts = splitText(in.text(0), separator.empty() ? " " : separator);
    return in.integer(2) < 0 || in.integer(2) >= std::ssize(parts) ? Value()
                                                                   : parts[static_cast<std::size_t>(in.integer(2))];
}

Value chooseByIndex(const Arguments& in) {
    return in.integer(0) < 1 || in.integer(0) >= std::ssize(in) ? Value() : in[static_cast<std::size_t>(in.integer(0))];
}

Value consistsOf(const Arguments& in, bool (*test)(char32_t)) {
    return Value::ofBoolean(!in[0].isNull() && !in.text(0).empty() &&
                            std::ranges::all_of(decodeUtf8(in.text(0)), test));
}

constexpr Function kTextFunctions[] = {
    {"||", "ss", kText, concatenate, bindConcatenation},
    {"CONCAT", "t*", kText, concatenate},
    {"CONCAT_WS", "t[T*", kText, [](const Arguments& in) { return joinTexts(in, 1, in.text(0)); }},
    {"CHAR_LENGTH,CHARACTER_LENGTH", "t", kInt,
     [](const Arguments& in) { return Value::ofWhole(lengthOf(in.text(0))); }},
    {"UPPER", "t", kText, inUpperCase},
    {"LOWER", "t", kText, inLowerCase},
    {"INITCAP", "t", kText, withInitials},
    {"SUBSTRING,SUBSTR", "ti[i", kTextOrNull, substring},
    {"LEFT", "ti", kTextOrNull, [](const Arguments& in) { return Value::ofText(slice(in.text(0), 0, in.integer(1))); }},
    {"RIGHT", "ti", kTextOrNull,
     [](const Arguments& in) {
         return Value::ofText(
             slice(in.text(0), lengthOf(in.text(0)) - std::max<std::int64_t>(in.integer(1), 0), kNever));
     }},
    {"OVERLAY", "ttl[l", kText, overlay},
    {"TRIM", "ytt", kText,
     [](const Arguments& in) {
         return trim(in.text(2), in.text(1), in.text(0) != "TRAILING", in.text(0) != "LEADING");
     }},
    {"TRIM,BTRIM", "t[t", kText, [](const Arguments& in) { return trim(in.text(0), in.textOr(1, " "), true, true); }},
    {"LTRIM", "t[t", kText, [](const Arguments& in) { return trim(in.text(0), in.textOr(1, " "), true, false); }},
    {"RTRIM", "t[t", kText, [](const Arguments& in) { return trim(in.text(0), in.textOr(1, " "), false, true); }},
    {"POSITION,LOCATE", "tt[i", kInt, position},
    {"INSTR", "tt[ii", kInt, nthPosition},
    {"STARTSWITH", "ss", kTruth,
     [](const Arguments& in) { return Value::ofBoolean(in.text(0).starts_with(in.text(1))); }},
    {"ENDSWITH", "ss", kTruth, [](const Arguments& in) { return Value::ofBoolean(in.text(0).ends_with(in.text(1))); }},
    {"LPAD,RPAD", "tit", kTextOrNull, pad},
    {"REPEAT", "ti", kText, [](const Arguments& in) { return Value::ofText(repeated(in.text(0), in.integer(1))); }},
    {"REVERSE", "t", kTextOrNull,
     [](const Arguments& in) {
         const std::u32string characters = decodeUtf8(in.text(0));
         return ofCharacters(std::u32string(characters.rbegin(), characters.rend()));
     }},
    {"REPLACE", "ttt", kText, replace},
    {"TRANSLATE,TRANSLATE3", "tTT", kText, translate},
    {"SPLIT", "tt", kSame, [](const Arguments& in) { return Value::ofList(splitText(in.text(0), in.text(1))); },
     [](Expression& call) { retype(call, {.kind = TypeKind::Array, .parts = {DataType::string()}}); }},
    {"SPLIT_INDEX", "tti", kTextOrNull, splitIndex},
    {"SPLIT_INDEX", "tii", kTextOrNull, splitIndex},
    {"ELT", "lT*", kTextOrNull, chooseByIndex},
    {"ASCII", "t", kInt, [](const Arguments& in) { return Value::ofWhole(static_cast<std::int8_t>(in.text(0)[0])); }},
    {"CHR", "l", kTextOrNull, [](const Arguments& in) { return characterOf(in.integer(0)); }},
    {"IS_ALPHA", "T", kSureTruth, [](const Arguments& in) { return consistsOf(in, isLetter); }},
    {"IS_DIGIT", "T", kSureTruth,
     [](const Arguments& in) { return consistsOf(in, [](char32_t each) { return each >= U'0' && each <= U'9'; }); }},
    {"IS_DECIMAL", "T", kSureTruth,
     [](const Arguments& in) { return Value::ofBoolean(!in[0].isNull() && parseJavaReal(in.text(0))); }},
};

} // namespace

Functions textFunctions() {
    return kTextFunctions;
}

} // namespace tidemark
