#include "formats/records/framing/format_sniffer.h"

#include "formats/records/lines/line_reader.h"
#include "model/text.h"
#include "values/field_value.h"

#include <algorithm>
#include <map>

namespace tidemark {
namespace {

/// An array is the obvious one if it is this many times the size of all the others together.
constexpr std::size_t kDominance = 4;

bool opensArray(std::string_view text) {
    const std::string_view rest = text.empty() ? text : trimmed(text.substr(1));
    return text.starts_with('[') && (rest.empty() || rest.starts_with('{') || rest == "]" || rest.ends_with(']'));
}

/// The lines from the first that is neither a comment nor the fence of a Markdown block.
std::span<const SampleLine> afterRemarks(std::span<const SampleLine> lines) {
    const auto isRemark = [](const SampleLine& line) {
        return line.text.starts_with("//") || line.text.starts_with('#') || line.text.starts_with("```");
    };
    return {std::ranges::find_if_not(lines, isRemark), lines.end()};
}

bool startsWithArray(std::span<const SampleLine> lines) {
    return !lines.empty() && trimmed(lines.front().text).starts_with('[');
}

bool isBinary(std::span<const SampleLine> lines) {
    std::ptrdiff_t controls = 0;
    std::ptrdiff_t bytes = 0;
    for (const SampleLine& line : lines) {
        controls += std::ranges::count_if(line.text, [](unsigned char c) { return c < ' ' && c != '\t' && c != 0x1b; });
        bytes += std::ssize(line.text);
    }
    return lines.front().text.find('\0') != std::string::npos || (controls > 8 && controls > bytes / 20);
}

} // namespace

bool isObjectLine(const SampleLine& line) {
    const std::string_view text = trimmed(line.text);
    return text.starts_with('{') && isOneValue(text);
}

bool opensDocument(std::string_view line) {
    const std::string_view text = trimmed(line);
    JsonSplitter splitter({JsonTarget::Kind::AnyArray}, [](const Piece&) {});
    splitter.push(text);
    return splitter.isInsideDocument() && (text.ends_with('[') || text.ends_with("},"));
}

bool continuesDocument(std::span<const SampleLine> lines) {
    return lines.size() > 1 && opensDocument(lines[0].text) &&
           (trimmed(lines[1].text).ends_with("},") || trimmed(lines[1].text) == "{");
}

std::string_view describeForeignFile(std::string_view start) {
    static constexpr std::array<std::pair<std::string_view, std::string_view>, 11> kAdviceByStart{
        {{"PAR1", "this is a Parquet file inside an archive or a pipe: open it as a file of its own"},
         {"ORC\x0a", "this is an ORC file: convert it to Parquet or JSON lines"},
         {"ARROW1", "this is an Arrow file: convert it to Parquet or JSON lines"},
         {"SQLite format 3", "this is an SQLite database: export the table as CSV"},
         {"\xd0\xcf\x11\xe0", "this is an old Excel workbook or another Office file: save it as CSV"},
         {"7z\xbc\xaf", "this is a 7-Zip archive: unpack it first"},
         {"Rar!\x1a", "this is a RAR archive: unpack it first"},
         {"%PDF-", "this is a PDF document, which holds no records"},
         {"\x89PNG", "this is a picture, which holds no records"},
         {"\xd4\xc3\xb2\xa1", "this is a packet capture: export its messages as JSON lines, with tshark"},
         {"<?xml", "this is XML: convert it to JSON lines or CSV, or set pattern"}}};
    if (isPacked(start))
        return "this is an archive inside another, or in a pipe: unpack it first";
    const auto* found =
        std::ranges::find_if(kAdviceByStart, [start](const auto& kind) { return start.starts_with(kind.first); });
    return found == kAdviceByStart.end() ? "" : found->second;
}

bool isPacked(std::string_view start) {
    constexpr std::size_t kTarMagicAt = 257;
    const bool isTar =
        start.size() > kTarMagicAt && start.substr(kTarMagicAt).starts_with("ustar") && start[kTarMagicAt - 1] == 0;
    const bool isBzip2 = start.starts_with("BZh") && start.size() > 4 && start.substr(4).starts_with("1AY&SY");
    return isTar || isBzip2 ||
           std::ranges::any_of(std::array{"PK\x03\x04", "\x28\xb5\x2f\xfd",
                                          "\xfd"
                                          "7zXZ",
                                          "\x04\x22\x4d\x18"},
                               [start](const char* magic) { return start.starts_with(magic); });
}

Expected<RecordFormat> sniffFormat(std::span<const SampleLine> lines) {
    if (lines.empty())
        return RecordFormat::JsonLines;
    const std::string_view first = trimmed(lines.front().text);
    if (isKcatLine(first))
        return RecordFormat::JsonLines;
    if (const std::optional<RecordFormat> format =
            first.starts_with('{') && first.find("}\t{") == std::string_view::npos ? std::nullopt
                                                                                   : sniffLineFormat(lines))
        return *format;
    const auto objects = static_cast<std::size_t>(std::ranges::count_if(lines, isObjectLine));
    const bool endsDocument = trimmed(lines.back().text).ends_with(']') || opensDocument(first);
    if (lines.size() > 1 && objects * 2 >= lines.size() && (isObjectLine(lines.front()) || !endsDocument))
        return RecordFormat::JsonLines;
    if (lines.size() > 1 && isObjectLine(lines.front()) && !opensDocument(first))
        return RecordFormat::JsonLines;
    if (first.starts_with('{') || opensArray(first))
        return RecordFormat::Json;
    if (const std::span<const SampleLine> rest = afterRemarks(lines); !rest.empty()) {
        if (const std::string_view text = trimmed(rest.front().text); text == "{" || opensArray(text))
            return RecordFormat::Json;
    }
    if (isBinary(lines))
        return failure("this is not text. If it is Protobuf, or Avro without a container, set format and schema");
    return RecordFormat::Csv;
}

Expected<JsonTarget> sniffJsonTarget(std::string_view sample) {
    if (startsWithArray(afterRemarks(sampleLines(sample, true))))
        return JsonTarget();
    std::map<std::string, std::size_t> bytesByPath;
    std::size_t total = 0;
    JsonSplitter splitter({JsonTarget::Kind::AnyArray}, [&](const Piece& piece) {
        if (piece.text.starts_with('{')) {
            bytesByPath[splitter.arrayPath()] += piece.text.size();
            total += piece.text.size();
        }
    });
    splitter.push(sample);
    splitter.finish();
    if (bytesByPath.empty() || splitter.documentCount() > 1)
        return JsonTarget{JsonTarget::Kind::TopValues};
    std::string candidates;
    for (const auto& [path, bytes] : bytesByPath) {
        if (bytes >= kDominance * (total - bytes))
            return JsonTarget{JsonTarget::Kind::Array, path};
        if (candidates.size() < 200)
            candidates += (candidates.empty() ? "" : ", ") + quotedExcerpt(path);
    }
    return failure("the document has several arrays of objects: set records to one of {}", candidates);
}

} // namespace tidemark
