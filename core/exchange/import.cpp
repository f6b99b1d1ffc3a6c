#include "exchange/import.h"

#include "exchange/arkflow.h"
#include "exchange/streamsql.h"
#include "formats/descriptor.h"
#include "formats/records/framing/byte_decoder.h"
#include "formats/scenario/scenario_parser.h"
#include "formats/scenario/setting_path.h"
#include "model/text.h"
#include "sources/client_config.h"
#include "sources/scenario_proposal.h"

#include <fcntl.h>

namespace tidemark {
namespace importing {
namespace {

constexpr std::size_t kMostKibibytes = 256;
constexpr std::size_t kMostBytes = kMostKibibytes << 10;

void checkSize(std::string_view text) {
    if (text.size() > kMostBytes)
        refuse(0, "this is over {} KiB, too large for a configuration: import only the part with the window",
               kMostKibibytes);
}

/// UTF-8, with a line feed after each line.
std::string plainTextOf(std::string_view bytes, Draft& draft) {
    checkSize(bytes);
    std::string text;
    ByteDecoder decoder([&](std::string_view piece) { checkSize(text += piece); });
    if (const auto decoded = decoder.push(bytes).and_then([&] { return decoder.finish(); }); !decoded)
        refuse(0, "{}", decoded.error().message);
    if (text.find('\0') != std::string::npos)
        refuse(0, "this is not text: expected ArkFlow YAML or a StreamSQL statement");
    if (!isUtf8(text)) {
        draft.warn(0, "the text is not UTF-8, and is read as Windows-1252");
        text = std::string(Transcoder("WINDOWS-1252", 1).convert(text));
    }
    std::string lines;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] != '\n' || i == 0 || text[i - 1] != '\r')
            lines += text[i] == '\r' ? '\n' : text[i];
    }
    return lines;
}

/// Blanks the Markdown fences that come along when a block is copied from a manual.
void blankFences(std::string& text) {
    for (std::size_t start = 0; start < text.size();) {
        const std::size_t length = std::min(text.find('\n', start), text.size()) - start;
        if (text.compare(start, 3, "```") == 0)
            text.replace(start, length, length, ' ');
        start += length + 1;
    }
}

ImportedScenario scenarioForClient(std::string_view text) {
    ClientConfig config = readClientConfig(text);
    Json scenario = scenarioForData({{"type", "kafka"}, {"topics", {"events"}}}, {}, {});
    for (const auto& [key, value] : config.settings)
        std::ignore = setSetting(scenario, "inputs[0]." + key, value);
    if (const auto parsed = parseScenario(scenario, {}); !parsed)
        refuse(0, "{}", describe(parsed.error().front()));
    config.warnings.emplace_back(R"(a client's configuration names no topic: change "events" to yours)");
    return {std::move(scenario), std::move(config.warnings)};
}

} // namespace
} // namespace importing

Expected<std::string> readConfiguration(const std::filesystem::path& path) {
    const Descriptor file(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC));
    std::string bytes;
    std::array<char, 4096> piece{};
    for (ssize_t size = 1; size != 0 && bytes.size() <= importing::kMostBytes;) {
        size = file ? read(file.get(), piece.data(), piece.size()) : -1;
        if (size < 0 && errno != EINTR)
            return failure("cannot read {}: {}", path.string(), systemError());
        bytes.append(piece.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0)));
    }
    return bytes;
}

Expected<ImportedScenario> importConfiguration(std::string_view bytes, const std::filesystem::path& folder) {
    using namespace importing;
    try {
        Draft draft;
        std::string text = plainTextOf(bytes, draft);
        blankFences(text);
        if (isClientConfig(text))
            return scenarioForClient(text);
        if (startsWithSelect(text))
            readStreamSql(text, draft);
        else
            readArkFlow(text, folder, draft);
        return draft.finish();
    } catch (const Refusal& refusal) {
        return failure("{}", refusal.what());
    }
}

} // namespace tidemark
