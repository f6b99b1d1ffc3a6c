#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tidemark {

/// Appends `text` in quotes. Bytes that are not UTF-8 become U+FFFD.
void appendJsonString(std::string& out, std::string_view text);

/// Text stays as it is. In anything else, the bytes that are not printable ASCII are spelled like `\x00`.
std::string spellBytes(std::string_view bytes);
/// The bytes that `spellBytes` spelled so.
std::string unspellBytes(std::string_view text);

/// Quotes where needed, and puts an apostrophe before text that a spreadsheet would run as a formula.
std::string csvCell(std::string_view text);

std::string escapedHtml(std::string_view text);

/// Spells out control characters, so that users' text cannot move a terminal's cursor.
std::string printable(std::string_view text);

/// The printable cells, each padded to the width of its column, which grows to fit it up to a limit.
std::string alignedLine(const std::vector<std::string>& cells, std::vector<std::size_t>& widths);

} // namespace tidemark
