#include "formats/records/field_reader.h"
#include "formats/records/framing/transcoder.h"
#include "formats/records/lines/line_reader.h"
#include "model/text.h"
#include "values/epoch_number.h"

#include <absl/strings/str_split.h>
#include <re2/re2.h>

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

/// The console consumer writes it in small letters, and `kcat -Z` in capitals.
bool isNull(std::string_view part) {
    return part == "null" || part == "NULL";
}

bool startsWithLabel(std::string_view line) {
    return std::ranges::any_of(std::array{"CreateTime:", "LogAppendTime:", "NO_TIMESTAMP\t",
                                          "Partition:", "Offset:", "NO_HEADERS\t", "Delivery:", "Epoch:"},
                               [line](const char* label) { return line.starts_with(label); });
}

/// What Kafka's console consumer and `mosquitto_sub -v` print: things about a message, and then the message.
class PrefixedReader : public LineReader {
public:
    explicit PrefixedReader(bool keepsMessages) : m_keepsMessages(keepsMessages) {}

private:
    Expected<void> read(const Piece& line, const Sink& sink) override {
        std::string_view text = trimmed(line.text);
        if (text.starts_with("Processed a total of "))
            return {};
        // A key may be JSON too, so the message is the last part. Only one that is JSON can be told to hold tabs.
        const std::size_t brace = text.ends_with('}') ? text.rfind("\t{") : std::string_view::npos;
        const std::size_t tab = brace != std::string_view::npos ? brace : text.rfind('\t');
        const bool isMqtt = tab == std::string_view::npos ||
                            (text.find(" {") < tab && !startsWithLabel(text) && !text.starts_with('{'));
        const std::size_t end = !isMqtt ? tab : text.find(text.find(" {") != std::string_view::npos ? " {" : " ");
        if (end == std::string_view::npos || (isMqtt && text.starts_with('{')))
            return failure("the line has no topic or key before its message");
        Envelope envelope = isMqtt ? Envelope{.topic = text.substr(0, end)} : envelopeOf(text.substr(0, end));
        text.remove_prefix(end + 1);
        envelope.isTombstone = !isMqtt && isNull(text);
        if (text.starts_with('{') || (m_keepsMessages && !envelope.isTombstone)) {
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
        bool isAfterHeaders = false;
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
            else if (part != "NO_TIMESTAMP" && !part.starts_with("Epoch:") && !part.starts_with("Delivery:"))
                readHeadersOrKey(part, prefix.empty(), std::exchange(isAfterHeaders, true), envelope);
        }
        return envelope;
    }

    /// Alone, `user:17` may be a key or a header. Then it is given as both, until other lines have shown which.
    void readHeadersOrKey(std::string_view part, bool isLast, bool isAfterHeaders, Envelope& envelope) {
        static const RE2 kHeaders(R"([\w.-]+:.*)");
        static const RE2 kSeveral(R"(,[\w.-]+:)");
        const re2::StringPiece text(part.data(), part.size());
        const bool mayBeHeaders = !isAfterHeaders && RE2::FullMatch(text, kHeaders);
        if (isLast && !isAfterHeaders && (part == "NO_HEADERS" || (mayBeHeaders && RE2::PartialMatch(text, kSeveral))))
            m_lacksKeys = true;
        if (part != "NO_HEADERS" && (!isLast || mayBeHeaders))
            envelope.headers = headersOf(part);
        if (isLast && !isNull(part) && (isAfterHeaders || !m_lacksKeys || (!mayBeHeaders && part != "NO_HEADERS")))
            envelope.key = m_key = spellBytes(part);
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

    bool m_keepsMessages;
    std::string m_key;
    JsonObject m_headers;
    bool m_lacksKeys = false;
};

/// Spells the bytes that are not UTF-8 like `\xff`.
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

/// Hands on a line of `kcat -J` as it is, with what it says about its record as the envelope.
class KcatReader : public LineReader {
    enum Slot : std::size_t { Topic, Partition, Offset, Time, Key, Headers, Payload, PayloadError };

    Expected<void> read(const Piece& line, const Sink& sink) override {
        m_text = isUtf8(line.text) ? line.text : withBytesSpelled(line.text);
        const std::size_t size = m_text.size();
        const std::string_view text(m_text.append(RawBatch::kPadding, ' ').data(), size);
        const Expected<void> outcome = m_fields.read({.text = text}, nullptr);
        if (!outcome) {
            sink({text, line.line, outcome.error().message}, {});
            return {};
        }
        const std::span<const FieldValue> values = m_fields.wanted();
        const auto textOf = [&](Slot slot) {
            return values[slot].isNull() ? std::nullopt : std::optional(values[slot].text);
        };
        const std::string fault =
            textOf(PayloadError) ? fmt::format("kcat could not decode the value: {}", values[PayloadError].text) : "";
        sink({text, line.line, fault},
             {.topic = textOf(Topic),
              .key = textOf(Key),
              .partition = values[Partition].integer,
              .timestamp = values[Time].isNull() ? kMinusInfinity : brokerTimeOf(values[Time].integer),
              .offset = values[Offset].integer,
              .headers = headersOf(values[Headers].text),
              .isTombstone = fault.empty() && values[Payload].kind == FieldKind::Null});
        return {};
    }

    /// kcat writes names and values by turns in one array. Older versions wrote an object.
    std::string_view headersOf(std::string_view json) {
        if (!json.starts_with('['))
            return json.starts_with('{') ? json : "";
        m_headers = "{";
        JsonChildren parts(json);
        for (std::string_view name; !(name = parts.next()).empty();)
            m_headers += fmt::format("{}{}:{}", m_headers.size() > 1 ? "," : "", name, parts.next());
        return m_headers += '}';
    }

    FieldReader m_fields{
        {}, {{"topic"}, {"partition"}, {"offset"}, {"ts"}, {"key"}, {"headers"}, {"payload"}, {"payload_error"}}};
    std::string m_text;
    std::string m_headers;
};

} // namespace

std::unique_ptr<LineReader> makePrefixedReader(bool keepsMessages) {
    return std::make_unique<PrefixedReader>(keepsMessages);
}

bool looksPrefixed(std::string_view line) {
    line = trimmed(line);
    const std::size_t gap = line.find_first_of(" \t");
    const bool hasObject =
        line.ends_with('}') && gap != std::string_view::npos && line.substr(gap + 1).starts_with('{');
    const bool hasWindow =
        line.starts_with('[') && line.find("]\t") != std::string_view::npos && line.find('@') < line.find("]\t");
    const bool hasJsonKey = line.starts_with('{') && line.find("}\t") != std::string_view::npos;
    const bool hasHeaders =
        line.find(':') < gap && line.front() > '9' && line.ends_with('}') && line.find("\t{") != std::string_view::npos;
    return startsWithLabel(line) || hasWindow || hasJsonKey || hasHeaders ||
           (hasObject && line.find_first_of("{,;\"") > gap);
}

std::unique_ptr<LineReader> makeKcatReader() {
    return std::make_unique<KcatReader>();
}

bool isKcatLine(std::string_view line) {
    static const RE2 kStart(R"(^\{"topic": ?"[^"]*", ?"partition": ?\d+, ?"offset": ?\d+, ?"tstype":)");
    return line.starts_with(R"({"topic":)") && RE2::PartialMatch({line.data(), line.size()}, kStart);
}

} // namespace tidemark
