#pragma once

#include "model/error.h"

#include <string>
#include <string_view>
#include <vector>

namespace tidemark::condition {

enum class TokenKind { Word, QuotedName, Text, Number, Symbol, End };

struct Token {
    TokenKind kind = TokenKind::End;
    /// As written, inside the condition's text.
    std::string_view source;
    /// Without its quotes, or else in lower case.
    std::string value;
};

/// The last token is `End`.
Expected<std::vector<Token>> tokenize(std::string_view text);

/// An error about `place`, a part of `text`, that names its column.
tl::unexpected<Error> failureAt(std::string_view text, std::string_view place, std::string_view problem);

/// The second or a later byte of a UTF-8 character.
constexpr bool isContinuation(char byte) {
    return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80U;
}

std::size_t countCharacters(std::string_view text);

} // namespace tidemark::condition
