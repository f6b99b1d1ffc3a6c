#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tidemark {

enum class JsonToken : std::uint8_t {
    End,
    BeginObject,
    EndObject,
    BeginArray,
    EndArray,
    Name,
    Text,
    Integer,
    Fraction,
    Boolean,
    Null
};

/// Reads JSON a token at a time, and takes what Flink's parser takes: numbers of any size, control characters in
/// strings, and anything at all after the first value. Flink's rules for a value that does not fit depend on which
/// token comes next, so a parser of whole documents could not follow them. Throws `UnreadableMessage`.
class JsonTokens {
public:
    /// Both are exact as doubles, so their quotient is rounded as the text would be.
    struct ShortNumber {
        std::int64_t digits = 0;
        double divisor = 1;
    };

    /// It starts at the first token.
    explicit JsonTokens(std::string_view json) : m_at(json.data()), m_end(json.data() + json.size()) { readValue(); }
    JsonTokens(const JsonTokens&) = delete;
    JsonTokens& operator=(const JsonTokens&) = delete;

    JsonToken next();
    JsonToken token() const { return m_token; }
    /// As it is written, but a name or a string is unescaped. It is valid until the next token.
    std::string_view text() const { return m_text; }
    bool isNumber() const { return m_token == JsonToken::Integer || m_token == JsonToken::Fraction; }
    /// None unless the token is a number of few digits, without an exponent.
    std::optional<ShortNumber> shortNumber() const { return isNumber() ? m_number : std::nullopt; }
    bool opens() const { return m_token == JsonToken::BeginObject || m_token == JsonToken::BeginArray; }
    /// Goes to the last token of the value that starts here, and gives its source text.
    std::string_view skipValue();
    /// From the start of an object, goes to the value of its member of this name. False if there is none.
    bool findMember(std::string_view name);

private:
    char peek();
    JsonToken take(JsonToken token, std::size_t length);
    JsonToken readValue();
    JsonToken readNumber();
    void readString();
    void unescape();
    std::uint32_t readCodeUnit();
    [[noreturn]] void fail() const;

    const char* m_at;
    const char* m_end;
    const char* m_start = nullptr;
    JsonToken m_token = JsonToken::End;
    std::string_view m_text;
    std::optional<ShortNumber> m_number;
    /// The brackets that are still to come.
    std::string m_closers;
    std::string m_unescaped;
};

} // namespace tidemark
