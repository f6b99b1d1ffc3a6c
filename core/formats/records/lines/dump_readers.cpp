#include "formats/records/epoch_number.h"
#include "formats/records/framing/transcoder.h"
#include "formats/records/lines/kcat_line.h"
#include "formats/records/lines/line_reader.h"
#include "model/text.h"

#include <absl/strings/str_split.h>

#include <bit>
#include <charconv>

namespace tidemark {
namespace {

/// Takes `label` and the whole number after it, if `text` starts with them.
std::optional<std::int64_t> takeLabelled(std::string_view& text, std::string_view label) {
    std::int64_t number = 0;
    if (!text.starts_with(label))
        return std::nullopt;
    const auto [end, error] = std::from_chars(text.begin() + label.size(), text.end(), number);
    if (error != std::errc())
        return std::nullopt;
    text = {end, text.end()};
    return number;
}

Timestamp brokerTimeOf(std::optional<std::int64_t> millis) {
    return millis && *millis >= 0 ? epochTime(*millis, TimeUnit::Milliseconds) : kMinusInfinity;
}

bool startsWithLabel(std::string_view line) {
    return std::ranges::any_of(std::array{"CreateTime:", "LogAppendTime:", "NO_TIMESTAMP\t", "Partition:", "Offset:"},
                               [line](const char* label) { return line.starts_with(label); });
}

/// What Kafka's console consumer and `mosquitto_sub -v` print: things about a message, and then the message.
class PrefixedReader : public LineReader {
    Expected<void> read(const Piece& line, const Sink& sink) override {
        std::string_view text = trimmed(line.text);
        if (text.starts_with("Processed a total of "))
            return {};
        const std::size_t brace = text.starts_with('{') ? 0 : text.find("\t{");
        const std::size_t tab = brace != std::string_view::npos ? brace : text.rfind('\t');
        const bool isMqtt = tab == std::string_view::npos || (text.find(" {") < tab && !startsWithLabel(text));
        const std::size_t gap = !isMqtt ? tab : text.find(text.find(" {") != std::string_view::npos ? " {" : " ");
        if (gap == std::string_view::npos || (gap == 0 && text.find("\t{") == std::string_view::npos))
            return failure("the line has no topic or key before its message");
        const std::size_t end = gap == 0 ? text.find("\t{") : gap;
        Envelope envelope = isMqtt ? Envelope{.topic = text.substr(0, end)} : envelopeOf(text.substr(0, end));
        text.remove_prefix(end + 1);
        envelope.isTombstone = !isMqtt && text == "null";
        if (text.starts_with('{')) {
            sink({text, line.line}, envelope);
            return {};
        }
        if (!envelope.isTombstone)
            m_object.add("value", text);
        handOn(line.line, sink, envelope);
        return {};
    }

    /// The labelled parts come first, then the headers, and then the key.
    Envelope envelopeOf(std::string_view prefix) {
        Envelope envelope;
        while (!prefix.empty()) {
            const std::string_view whole = prefix.substr(0, prefix.find('\t'));
            std::string_view part = whole;
            prefix.remove_prefix(std::min(prefix.size(), part.size() + 1));
            if (part.starts_with("CreateTime:") || part.starts_with("LogAppendTime:"))
                envelope.timestamp = brokerTimeOf(takeLabelled(part, part.substr(0, part.find(':') + 1)));
            else if (part.starts_with("Partition:"))
                envelope.partition = takeLabelled(part, "Partition:");
            else if (part.starts_with("Offset:"))
                envelope.offset = takeLabelled(part, "Offset:");
            else if (part == "NO_TIMESTAMP" || part == "NO_HEADERS" || part.starts_with("Epoch:") ||
                     part.starts_with("Delivery:"))
                continue;
            else if (!prefix.empty())
                envelope.headers = headersOf(part);
            else if (part != "null")
                envelope.key = m_key = spellBytes(part);
        }
        return envelope;
    }

    /// They are like `trace:17,retry:0`.
    std::string_view headersOf(std::string_view text) {
        m_headers.clear();
        for (const absl::string_view pair : absl::StrSplit(absl::string_view(text.data(), text.size()), ',')) {
            const std::string_view header(pair.data(), pair.size());
            const std::size_t colon = header.find(':');
            m_headers.addText(header.substr(0, colon), colon == std::string_view::npos ? "" : header.substr(colon + 1));
        }
        return m_headers.finish();
    }

    std::string m_key;
    JsonObject m_headers;
};

} // namespace

std::unique_ptr<LineReader> makePrefixedReader() {
    return std::make_unique<PrefixedReader>();
}

bool looksPrefixed(std::string_view line) {
    line = trimmed(line);
    const std::size_t gap = line.find_first_of(" \t");
    const bool hasObject =
        line.ends_with('}') && gap != std::string_view::npos && line.substr(gap + 1).starts_with('{');
    const bool hasWindow =
        line.starts_with('[') && line.find("]\t") != std::string_view::npos && line.find('@') < line.find("]\t");
    return startsWithLabel(line) || hasWindow || (hasObject && line.find_first_of("{,;\"") > gap);
}

std::optional<Envelope> kcatEnvelopeOf(std::string_view line) {
    constexpr std::string_view kStart = R"({"topic":")";
    if (!line.starts_with(kStart))
        return std::nullopt;
    line.remove_prefix(kStart.size());
    Envelope envelope{.topic = line.substr(0, line.find('"'))};
    line.remove_prefix(envelope.topic->size());
    envelope.partition = takeLabelled(line, R"(","partition":)");
    envelope.offset = takeLabelled(line, R"(,"offset":)");
    if (!envelope.partition || !envelope.offset || !line.starts_with(R"(,"tstype":)") || !isUtf8(*envelope.topic))
        return std::nullopt;
    line.remove_prefix(std::min(line.find(',', 1), line.size()));
    envelope.timestamp = brokerTimeOf(takeLabelled(line, R"(,"ts":)"));
    envelope.isTombstone = line.find(R"("payload":null)") != std::string_view::npos;
    return envelope;
}

std::string withBytesSpelled(std::string_view line) {
    std::string text;
    for (std::size_t at = 0; at < line.size();) {
        const auto first = static_cast<unsigned char>(line[at]);
        const std::string_view character =
            line.substr(at, first < 0x80 ? 1 : static_cast<std::size_t>(std::countl_one(first)));
        const bool isValid = first < 0x80 || isUtf8(character);
        text += isValid ? character : fmt::format(R"(\\x{:02x})", first);
        at += isValid ? character.size() : 1;
    }
    return text;
}

} // namespace tidemark
