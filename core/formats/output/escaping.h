#pragma once

#include <string>
#include <string_view>

namespace tidemark {

/// Appends `text` in quotes. Bytes that are not UTF-8 become U+FFFD.
void appendJsonString(std::string& out, std::string_view text);

/// Text stays as it is. In anything else, the bytes that are not printable ASCII are spelled like `\x00`.
std::string spellBytes(std::string_view bytes);
/// The bytes that `spellBytes` spelled so.
std::string unspellBytes(std::string_view text);

/// Quotes where needed, and puts an apostrophe before text that a spreadsheet would run as a formula.
std::string csvCell(std::string_view text);

/// Spells out control characters, so that users' text cannot move a terminal's cursor.
std::string printable(std::string_view text);

} // namespace tidemark
