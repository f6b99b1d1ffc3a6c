#pragma once

#include "model/text.h"

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tidemark::importing {

struct SqlToken {
    enum class Kind { Word, QuotedName, Text, Number, Symbol };

    Kind kind = Kind::Symbol;
    std::string_view source;
    /// Without quotes. A path such as `a.b[0]` is one token.
    std::string value;
    int line = 1;
    /// How many brackets are open around it. A bracket does not count itself.
    int depth = 0;
    bool followsSpace = false;

    bool isName() const { return kind == Kind::Word || kind == Kind::QuotedName; }
    /// Whether it is one of these keywords or symbols, which are in lower case with spaces between them.
    bool is(std::string_view spellings) const;
};

using SqlTokens = std::span<const SqlToken>;

/// What double quotes stand for differs between dialects.
enum class DoubleQuotes { Text, Name };

bool startsWithSelect(std::string_view text);

/// Skips comments. Refuses quotes and brackets that are not closed.
std::vector<SqlToken> tokenizeSql(std::string_view text, DoubleQuotes quotes, int firstLine = 1);

/// The parts between the commas at the depth of the first token.
std::vector<SqlTokens> splitAtCommas(SqlTokens tokens);

/// What is between the bracket at the start of `tokens` and its partner.
SqlTokens insideBrackets(SqlTokens tokens);

/// As written, on one line.
std::string spell(SqlTokens tokens);

/// The same expression, written as Tidemark's conditions are.
std::string toConditionText(SqlTokens tokens);

} // namespace tidemark::importing
