#pragma once

#include "model/condition.h"
#include "model/time.h"

#include <functional>

namespace tidemark::exporting {

std::vector<std::string_view> wordsOf(std::string_view text);
/// `words` are separated by spaces.
bool isAmong(std::string_view word, std::string_view words);
std::string joined(const std::vector<std::string>& parts, std::string_view separator);
std::string replaced(std::string text, std::string_view from, std::string_view to);

/// Writes control characters, and all that some language ends a line with, like `\u000a`.
std::string onOneLine(std::string_view text);

/// These two are all ASCII, so that they compile in any locale.
std::string javaString(std::string_view text);
/// For lines that start with `//`. The compiler would read a `\u` even there.
std::string javaComments(std::string_view lines);

std::string yamlString(std::string_view text);
std::string flinkSqlString(std::string_view text);

/// ASCII letters, digits and `_`, with no digit first.
bool isPlainWord(std::string_view text);

/// In one whole unit up to hours, such as `90s`, which Go and Rust both read.
std::string wholeDuration(Duration span);

using Speller = std::function<std::string(std::string_view)>;

/// The condition as it is written, but with each field and each text spelled anew.
std::string respell(const Condition& condition, const Speller& field, const Speller& text);

} // namespace tidemark::exporting
