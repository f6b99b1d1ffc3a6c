#include "formats/output/escaping.h"

#include "formats/records/framing/transcoder.h"
#include "model/text.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>

namespace tidemark {

void appendJsonString(std::string& out, std::string_view text) {
    const bool isPlain =
        std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; });
    if (isPlain) {
        out += '"';
        out.append(text) += '"';
    } else {
        out += nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    }
}

std::string spellBytes(std::string_view bytes) {
    const auto isControl = [](char c) { return c >= 0 && c < ' '; };
    if (std::ranges::none_of(bytes, isControl) && isUtf8(bytes))
        return std::string(bytes);
    std::string text;
    for (const char c : bytes)
        text += c < ' ' || c > '~' || c == '\\' ? fmt::format("\\x{:02x}", static_cast<unsigned char>(c))
                                                : std::string(1, c);
    return text;
}

std::string unspellBytes(std::string_view text) {
    std::string bytes;
    while (!text.empty()) {
        unsigned char byte = 0;
        const bool isSpelled = text.starts_with("\\x") && text.size() >= 4 &&
                               std::from_chars(text.data() + 2, text.data() + 4, byte, 16).ptr == text.data() + 4;
        bytes += isSpelled ? static_cast<char>(byte) : text.front();
        text.remove_prefix(isSpelled ? 4 : 1);
    }
    return bytes;
}

std::string csvCell(std::string_view text) {
    const bool startsFormula = trimmed(text).find_first_of("=+-@") == 0 || text.find_first_of("\t\r") == 0;
    std::string cell = startsFormula && !parseNumber(text) ? "'" : "";
    for (const char c : text)
        cell.append(c == '"' ? 2 : 1, c);
    // Semicolons and tabs too, as spreadsheets in many languages split on them.
    return cell.find_first_of(",;\t\"\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

std::string escapedHtml(std::string_view text) {
    return absl::StrReplaceAll({text.data(), text.size()},
                               {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

std::string printable(std::string_view text) {
    std::string shown;
    for (const char c : text) {
        const auto byte = static_cast<unsigned char>(c);
        if (byte < ' ' || byte == 0x7f)
            shown += c == '\n' ? "\\n" : c == '\t' ? "\\t" : fmt::format("\\x{:02x}", byte);
        else
            shown += c;
    }
    return shown;
}

std::string alignedLine(const std::vector<std::string>& cells, std::vector<std::size_t>& widths) {
    std::string line;
    for (std::size_t column = 0; column < cells.size(); ++column) {
        const std::string cell = printable(cells[column]);
        const auto length =
            static_cast<std::size_t>(std::ranges::count_if(cell, [](char c) { return (c & 0xc0) != 0x80; }));
        widths[column] = std::max(widths[column], std::min<std::size_t>(length, 40));
        line += cell + std::string(widths[column] - std::min(widths[column], length) + 2, ' ');
    }
    return line;
}

} // namespace tidemark
