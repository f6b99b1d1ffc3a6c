#include "values/field_value.h"

#include "model/text.h"
#include "values/date_text.h"

#include <absl/strings/str_replace.h>

#include <algorithm>
#include <cmath>

namespace tidemark {
namespace {

constexpr std::string_view kDigits = "0123456789";

std::string_view withoutSign(std::string_view text) {
    return text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
}

bool isDigits(std::string_view text) {
    return !text.empty() && text.find_first_not_of(kDigits) == std::string_view::npos;
}

/// Such as `12,345,678`.
bool isGrouped(std::string_view text, char mark) {
    const std::size_t first = text.find(mark);
    if (first > 3 || !isDigits(text.substr(0, first)) || text.front() == '0')
        return false;
    for (text.remove_prefix(first); text.size() >= 4; text.remove_prefix(4)) {
        if (text.front() != mark || !isDigits(text.substr(1, 3)))
            return false;
    }
    return text.empty();
}

char otherMark(char mark) {
    return mark == ',' ? '.' : ',';
}

bool isNumberWithMark(std::string_view text, char decimalMark) {
    const std::size_t mark = text.find(decimalMark);
    const std::string_view whole = text.substr(0, mark);
    if (!isDigits(whole) && !isGrouped(whole, otherMark(decimalMark)))
        return false;
    return mark == std::string_view::npos || isDigits(text.substr(mark + 1, text.find_first_of("eE", mark) - mark - 1));
}

/// As spreadsheets write numbers in France or Sweden: `−1 234,5`.
std::optional<double> parseTypesetNumber(std::string_view text) {
    if (text.find_first_of(kDigits) > std::string_view("−").size())
        return std::nullopt;
    std::string number = absl::StrReplaceAll(std::string(text), {{"−", "-"}, {"\u00a0", " "}, {"\u202f", " "}});
    const std::string_view whole = withoutSign(std::string_view(number).substr(0, number.find_first_of(",.")));
    if (!isGrouped(whole, ' ') && !text.starts_with("−"))
        return std::nullopt;
    std::erase(number, ' ');
    std::ranges::replace(number, ',', '.');
    return parseNumber(number);
}

} // namespace

char evidentDecimalMark(std::string_view text) {
    const bool withComma = isNumberWithMark(withoutSign(text), ',');
    if (withComma == isNumberWithMark(withoutSign(text), '.'))
        return 0;
    return withComma ? ',' : '.';
}

bool looksLikeValue(std::string_view cell) {
    return FieldValue{.kind = FieldKind::Cell, .decimalMark = ',', .text = cell}.toNumber() ||
           parseDateText(cell, DateOrder::Unknown);
}

bool FieldValue::isDoubtfulNumber() const {
    return kind == FieldKind::Cell && (decimalMark == 0 || decimalMark == kUnclearMark) &&
           text.find_first_of(decimalMark == 0 ? "," : ",.") != std::string_view::npos &&
           isNumberWithMark(withoutSign(trimmed(text)), ',') && evidentDecimalMark(trimmed(text)) == 0;
}

std::string_view FieldValue::plainText(std::string& scratch) const {
    const std::string_view bare = trimmed(text);
    if (kind != FieldKind::Cell || (decimalMark != ',' && bare.find(',') == std::string_view::npos))
        return bare;
    const char mark = (decimalMark == ',' || decimalMark == '.') && isNumberWithMark(withoutSign(bare), decimalMark)
                          ? decimalMark
                          : evidentDecimalMark(bare);
    if (mark == 0)
        return bare;
    scratch = bare;
    std::erase(scratch, otherMark(mark));
    std::ranges::replace(scratch, ',', '.');
    return scratch;
}

std::optional<double> FieldValue::toNumber() const {
    if (isJsonNumber())
        return std::isfinite(number) ? std::optional(number) : std::nullopt;
    if ((kind != FieldKind::Text && kind != FieldKind::Cell) || (decimalMark == kUnclearMark && isDoubtfulNumber()))
        return std::nullopt;
    std::string scratch;
    const std::optional<double> plain = parseNumber(plainText(scratch));
    return plain || kind != FieldKind::Cell ? plain : parseTypesetNumber(trimmed(text));
}

std::string quotedExcerpt(std::string_view text) {
    std::size_t length = 60;
    if (text.size() <= length)
        return '"' + std::string(text) + '"';
    while (length > 0 && (text[length] & 0xc0) == 0x80) // not inside a character
        --length;
    return '"' + std::string(text.substr(0, length)) + "…\"";
}

} // namespace tidemark
