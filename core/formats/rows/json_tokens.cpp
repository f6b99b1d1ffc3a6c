#include "formats/rows/json_tokens.h"

#include "formats/rows/message_format.h"
#include "language/library/value_text.h"
#include "values/field_value.h"

#include <re2/re2.h>

#include <charconv>

namespace tidemark {
namespace {

constexpr std::size_t kDeepestJson = 1000;

} // namespace

void JsonTokens::fail() const {
    if (m_at >= m_end)
        throwUnreadable("its JSON is cut short");
    throwUnreadable("it is not valid JSON at {}", quotedExcerpt({m_at, m_end}));
}

/// The next character that is no space.
inline char JsonTokens::peek() {
    for (; m_at < m_end; ++m_at) {
        if (*m_at > ' ' || (*m_at != ' ' && *m_at != '\n' && *m_at != '\t' && *m_at != '\r'))
            return *m_at;
    }
    fail();
}

inline JsonToken JsonTokens::take(JsonToken token, std::size_t length) {
    m_text = {m_at, length};
    m_at += length;
    return m_token = token;
}

JsonToken JsonTokens::next() {
    if (m_token == JsonToken::Name)
        return readValue();
    if (m_closers.empty())
        return take(JsonToken::End, 0);
    const char closer = m_closers.back();
    if (peek() == closer) {
        m_closers.pop_back();
        return take(closer == '}' ? JsonToken::EndObject : JsonToken::EndArray, 1);
    }
    if (!opens()) {
        if (*m_at != ',')
            fail();
        ++m_at;
    }
    if (closer == ']')
        return readValue();
    if (peek() != '"')
        fail();
    readString();
    if (peek() != ':')
        fail();
    ++m_at;
    return m_token = JsonToken::Name;
}

JsonToken JsonTokens::readValue() {
    const char first = peek();
    m_start = m_at;
    if (first == '"') {
        readString();
        return m_token = JsonToken::Text;
    }
    if (first <= '9')
        return readNumber();
    if (first == '{' || first == '[') {
        if (m_closers.size() == kDeepestJson)
            throwUnreadable("its JSON is nested over {} deep", kDeepestJson);
        m_closers += first == '{' ? '}' : ']';
        return take(first == '{' ? JsonToken::BeginObject : JsonToken::BeginArray, 1);
    }
    const std::string_view word = first == 'n' ? "null" : first == 't' ? "true" : "false";
    if (!std::string_view(m_at, m_end).starts_with(word))
        fail();
    return take(first == 'n' ? JsonToken::Null : JsonToken::Boolean, word.size());
}

JsonToken JsonTokens::readNumber() {
    constexpr int kMostShortLength = 15;
    const char* at = m_at;
    std::uint64_t digits = 0;
    const auto skip = [&](char one, char other) {
        const bool isThere = at < m_end && (*at == one || *at == other);
        at += isThere ? 1 : 0;
        return isThere;
    };
    const auto skipDigits = [&] {
        const char* const first = at;
        while (at < m_end && *at >= '0' && *at <= '9')
            digits = digits * 10 + static_cast<std::uint64_t>(*at++ - '0');
        if (at == first)
            fail();
    };
    const bool isNegative = skip('-', '-');
    if (!skip('0', '0'))
        skipDigits();
    const char* const wholeEnd = at;
    if (skip('.', '.'))
        skipDigits();
    m_number.reset();
    if (at - m_at <= kMostShortLength && (digits > 0 || !isNegative)) {
        m_number = {static_cast<std::int64_t>(digits) * (isNegative ? -1 : 1)};
        for (const char* digit = wholeEnd + 1; digit < at; ++digit)
            m_number->divisor *= 10;
    }
    if (skip('e', 'E')) {
        m_number.reset();
        skip('+', '-');
        skipDigits();
    }
    return take(at == wholeEnd ? JsonToken::Integer : JsonToken::Fraction, static_cast<std::size_t>(at - m_at));
}

inline void JsonTokens::readString() {
    const char* const first = m_at + 1;
    const char* at = first;
    while (at < m_end && *at != '"' && *at != '\\')
        ++at;
    m_text = {first, at};
    m_at = at;
    if (at == m_end || *at == '\\')
        unescape();
    ++m_at;
}

/// Reads on to the closing quote.
void JsonTokens::unescape() {
    constexpr std::string_view kEscapes = "\"\\/bfnrt";
    constexpr std::string_view kMeant = "\"\\/\b\f\n\r\t";
    m_unescaped = m_text;
    while (m_at < m_end && *m_at != '"') {
        if (*m_at != '\\') {
            m_unescaped += *m_at++;
        } else if (const std::size_t escape = m_at + 1 < m_end ? kEscapes.find(m_at[1]) : kEscapes.size();
                   escape < kEscapes.size()) {
            m_unescaped += kMeant[escape];
            m_at += 2;
        } else {
            std::uint32_t code = readCodeUnit();
            static const RE2 kSecondHalf(R"(\\u[dD][c-fC-F]..)");
            if (code >> 10 == 0x36 && m_end - m_at >= 6 && RE2::FullMatch({m_at, 6}, kSecondHalf))
                code = 0x10000 + ((code & 0x3ffU) << 10 | (readCodeUnit() & 0x3ffU));
            // Java writes half a pair as a question mark.
            m_unescaped += code >> 11 == 0x1b ? "?" : encodeUtf8(std::u32string(1, code));
        }
    }
    if (m_at == m_end)
        fail();
    m_text = m_unescaped;
}

std::uint32_t JsonTokens::readCodeUnit() {
    constexpr int kLength = 6;
    std::uint32_t code = 0;
    if (m_end - m_at < kLength || m_at[1] != 'u' ||
        std::from_chars(m_at + 2, m_at + kLength, code, 16).ptr != m_at + kLength)
        fail();
    m_at += kLength;
    return code;
}

std::string_view JsonTokens::skipValue() {
    const char* const start = m_start;
    for (const std::size_t depth = m_closers.size() - (opens() ? 1 : 0); m_closers.size() > depth;)
        next();
    return {start, m_at};
}

bool JsonTokens::findMember(std::string_view name) {
    if (m_token != JsonToken::BeginObject)
        return false;
    while (next() == JsonToken::Name) {
        const bool isWanted = m_text == name;
        next();
        if (isWanted)
            return true;
        skipValue();
    }
    return false;
}

} // namespace tidemark
