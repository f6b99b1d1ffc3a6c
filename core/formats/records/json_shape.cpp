#include "formats/records/json_shape.h"

#include "formats/records/json_text.h"
#include "model/text.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace tidemark {
namespace {

// Text is examined eight bytes at a time, which may reach into the padding after it.
using Word = std::uint64_t;
static_assert(std::endian::native == std::endian::little);

constexpr Word kOnes = 0x0101'0101'0101'0101;
constexpr Word kTopBits = kOnes * 0x80;
/// Up to this many digits, an integer and a power of ten are exact doubles, so their quotient is correctly rounded.
constexpr std::size_t kExactDigits = 15;
constexpr std::size_t kLongestInteger = 19;
constexpr std::array<std::uint64_t, kExactDigits + 1> kPowersOfTen = [] {
    std::array<std::uint64_t, kExactDigits + 1> powers{1};
    for (std::size_t index = 1; index < powers.size(); ++index)
        powers[index] = powers[index - 1] * 10;
    return powers;
}();

Word wordAt(const char* at) {
    Word word = 0;
    std::memcpy(&word, at, sizeof word);
    return word;
}

/// How many bytes come before the first that has a bit set.
std::size_t bytesBefore(Word marks) {
    return static_cast<std::size_t>(std::countr_zero(marks)) / 8;
}

bool isSameText(const char* one, const char* other, std::size_t length) {
    for (; length > sizeof(Word); length -= sizeof(Word), one += sizeof(Word), other += sizeof(Word)) {
        if (wordAt(one) != wordAt(other))
            return false;
    }
    return bytesBefore(wordAt(one) ^ wordAt(other)) >= length;
}

// Each of these returns where the value at `at` ends, which may be beyond `end`, or null if it is not a plain one.

const char* readString(const char* at, const char* end, FieldValue& value) {
    const char* const first = ++at;
    for (std::size_t plain = sizeof(Word); plain == sizeof(Word) && at < end; at += plain) {
        const Word word = wordAt(at);
        // Marks the first quote, backslash, control character or byte beyond ASCII.
        const Word marks =
            ((word ^ (kOnes * '"')) - kOnes) | ((word ^ (kOnes * '\\')) - kOnes) | (word - kOnes * ' ') | word;
        plain = bytesBefore(marks & kTopBits);
    }
    value.kind = FieldKind::Text;
    value.text = {first, at};
    return *at == '"' ? at + 1 : nullptr;
}

/// Appends the digits to `number`, which wraps around if they are too many.
inline const char* readDigits(const char* at, const char* end, std::uint64_t& number) {
    for (std::size_t count = sizeof(Word); count == sizeof(Word) && at < end; at += count) {
        Word digits = wordAt(at) ^ (kOnes * '0');
        count = bytesBefore(((digits + kOnes * (0x80 - 10)) | digits) & kTopBits);
        if (count == 0)
            break;
        // Neighbours merge into pairs, fours and then all eight.
        digits <<= 8 * (sizeof(Word) - count);
        digits = (digits * 10 + (digits >> 8)) & 0x00ff'00ff'00ff'00ff;
        digits = (digits * 100 + (digits >> 16)) & 0x0000'ffff'0000'ffff;
        number = number * kPowersOfTen[count] + ((digits * 10000 + (digits >> 32)) & 0xffff'ffff);
    }
    return at;
}

/// An exponent is left unread, so the fixed text after the number will not match.
const char* readNumber(const char* at, const char* end, FieldValue& value) {
    const bool isNegative = *at == '-';
    const char* const first = at + (isNegative ? 1 : 0);
    std::uint64_t digits = 0;
    const char* const point = readDigits(first, end, digits);
    const auto wholeCount = static_cast<std::size_t>(point - first);
    if (wholeCount == 0 || wholeCount > kLongestInteger || (*first == '0' && wholeCount > 1) || digits >> 63 != 0)
        return nullptr;
    if (*point != '.') {
        value.kind = FieldKind::Integer;
        value.text = {at, point};
        value.integer = (isNegative ? -1 : 1) * static_cast<std::int64_t>(digits);
        value.number = static_cast<double>(value.integer);
        return point;
    }
    const char* const last = readDigits(point + 1, end, digits);
    const auto fractionCount = static_cast<std::size_t>(last - point - 1);
    if (fractionCount == 0 || fractionCount > 2 * kExactDigits)
        return nullptr;
    value.kind = FieldKind::Number;
    value.text = {at, last};
    if (wholeCount + fractionCount > kExactDigits)
        value.number = parseNumber(value.text).value_or(0);
    else
        value.number =
            (isNegative ? -1 : 1) * static_cast<double>(digits) / static_cast<double>(kPowersOfTen[fractionCount]);
    return last;
}

const char* readWord(const char* at, FieldValue& value) {
    const std::string_view text(at, sizeof(Word));
    if (text.starts_with("null")) {
        value = {.kind = FieldKind::Null};
        return at + 4;
    }
    value = FieldValue::ofBoolean(*at == 't');
    return text.starts_with(value.text) ? at + value.text.size() : nullptr;
}

} // namespace

std::optional<JsonShape> JsonShape::of(std::string_view record, std::span<const std::string_view> wanted) {
    JsonShape shape;
    const char* at = record.data();
    std::size_t slotsFound = 0;
    for (const std::string_view scalar : scalarsOf(record)) {
        Gap gap{static_cast<std::size_t>(scalar.data() - at)};
        const auto field = std::ranges::find(wanted, scalar.data(), &std::string_view::data);
        if (field != wanted.end()) {
            gap.slot = static_cast<std::size_t>(field - wanted.begin());
            ++slotsFound;
        }
        shape.m_fixed.append(at, gap.lead);
        shape.m_gaps.push_back(gap);
        at = scalar.data() + scalar.size();
    }
    shape.m_tail = static_cast<std::size_t>(record.data() + record.size() - at);
    shape.m_fixed.append(at, shape.m_tail).append(sizeof(Word), ' ');
    for (std::size_t slot = 0; slot < wanted.size(); ++slot) {
        if (wanted[slot].empty())
            shape.m_missingSlots.push_back(slot);
    }
    return slotsFound + shape.m_missingSlots.size() == wanted.size() ? std::optional(std::move(shape)) : std::nullopt;
}

bool JsonShape::match(std::string_view record, std::span<FieldValue> values) const {
    const char* at = record.data();
    const char* const end = at + record.size();
    const char* fixed = m_fixed.data();
    FieldValue unwanted;
    for (const Gap& gap : m_gaps) {
        if (end - at <= static_cast<std::ptrdiff_t>(gap.lead) || !isSameText(at, fixed, gap.lead))
            return false;
        at += gap.lead;
        fixed += gap.lead;
        FieldValue& value = gap.slot ? values[*gap.slot] : unwanted;
        if (*at == '"')
            at = readString(at, end, value);
        else
            at = *at <= '9' ? readNumber(at, end, value) : readWord(at, value);
        if (at == nullptr)
            return false;
    }
    for (const std::size_t slot : m_missingSlots)
        values[slot] = {};
    return end - at == static_cast<std::ptrdiff_t>(m_tail) && isSameText(at, fixed, m_tail);
}

} // namespace tidemark
