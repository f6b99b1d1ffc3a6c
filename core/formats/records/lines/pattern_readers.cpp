#include "formats/records/lines/line_reader.h"
#include "model/text.h"
#include "values/date_text.h"

#include <absl/strings/str_replace.h>
#include <re2/re2.h>

#include <algorithm>
#include <deque>

namespace tidemark {
namespace {

std::string_view viewOf(re2::StringPiece piece) {
    return {piece.data(), piece.size()};
}

/// Takes a line from its start, one expression after another. RE2 is several times quicker with a few groups at a time.
class PatternReader : public LineReader {
public:
    PatternReader(std::initializer_list<std::string> parts, RE2::Anchor anchor, std::string misfit)
        : m_anchor(anchor), m_misfit(std::move(misfit)) {
        for (const std::string& part : parts)
            m_parts.emplace_back(part, RE2::Quiet);
    }

private:
    Expected<void> read(const Piece& line, const Sink& sink) override {
        std::size_t from = 0;
        for (const RE2& part : m_parts) {
            m_groups.resize(static_cast<std::size_t>(part.NumberOfCapturingGroups()) + 1);
            if (!part.Match({line.text.data(), line.text.size()}, from, line.text.size(), m_anchor, m_groups.data(),
                            static_cast<int>(m_groups.size())))
                return failure("{}", m_misfit);
            from += m_groups.front().size();
            for (const auto& [number, name] : part.CapturingGroupNames()) {
                if (const re2::StringPiece group = m_groups.begin()[number]; group.data() != nullptr)
                    m_object.add(name, viewOf(group));
            }
        }
        handOn(line.line, sink);
        return {};
    }

    std::deque<RE2> m_parts;
    RE2::Anchor m_anchor;
    std::string m_misfit;
    std::vector<re2::StringPiece> m_groups;
};

/// A log that was copied from a terminal or a page has colour codes and unbreakable spaces.
std::string_view plainLine(std::string_view line, std::string& scratch) {
    static const RE2 kColour(R"(\x1b\[[0-9;]*m)");
    if (line.find('\x1b') == std::string_view::npos && line.find("\u00a0") == std::string_view::npos)
        return line;
    scratch = absl::StrReplaceAll({line.data(), line.size()}, {{"\u00a0", " "}});
    RE2::GlobalReplace(&scratch, kColour, "");
    return scratch;
}

/// The time at the start of a line, and what follows it.
std::optional<std::pair<std::string_view, std::string_view>> splitAtTime(std::string_view line) {
    static const RE2 kTime(R"((?:\d{1,4}[-/.](?:\d\d?|[A-Z][a-z]{2})[-/.]\d{1,4}[T :]|)"
                           R"((?:[A-Z][a-z]{2},? )?[A-Z][a-z]{2} +\d\d?,? (?:\d{4},? )?))"
                           R"(\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: [AP]M\b)?)"
                           R"((?:Z|(?: ?(?:UTC|GMT))? ?[+-](?:0\d|1[0-4])(?::?\d\d)?\b)?)");
    static const RE2 kName(R"( [A-Z]{3,4}\b)");
    static const RE2 kYear(R"( (?:19|20)\d\d\b)");
    line.remove_prefix(line.starts_with('[') ? 1 : 0);
    re2::StringPiece found;
    if (!kTime.Match({line.data(), line.size()}, 0, line.size(), RE2::ANCHOR_START, &found, 1))
        return std::nullopt;
    std::size_t length = found.size();
    const auto isNext = [&](const RE2& part) {
        return part.Match({line.data(), line.size()}, length, line.size(), RE2::ANCHOR_START, &found, 1);
    };
    const bool hasZoneName = isNext(kName) && isZoneName(viewOf(found).substr(1));
    length += hasZoneName ? found.size() : 0;
    // As in `[Sat Mar 14 09:00:01 2026]` and `Sat Mar 14 09:00:01 CET 2026`.
    if (line.front() > '9' && isNext(kYear) && (hasZoneName || line.substr(length + found.size()).starts_with(']')))
        length += found.size();
    const std::string_view time = line.substr(0, length);
    line.remove_prefix(time.size());
    return std::pair(time, line.substr(line.starts_with(']') ? 1 : 0));
}

/// The first of the first few words that names a level.
std::string_view levelIn(std::string_view text) {
    constexpr std::array<std::string_view, 12> kLevels{"trace", "debug", "info",   "notice", "warn",     "warning",
                                                       "error", "fatal", "severe", "crit",   "critical", "log"};
    constexpr std::string_view kGaps = " \t[]<>|:-,";
    constexpr int kMostWords = 6;
    for (int count = 0; count < kMostWords; ++count) {
        text.remove_prefix(std::min(text.find_first_not_of(kGaps), text.size()));
        const std::string_view word = text.substr(0, text.find_first_of(kGaps));
        // Further on, a word in small letters is part of the message.
        const bool mayBeLevel = count == 0 || (word.size() > 1 && word[1] <= 'Z');
        if (mayBeLevel && word.size() <= 8 && std::ranges::count(kLevels, lowerCase(word)) > 0)
            return word;
        text.remove_prefix(word.size());
    }
    return {};
}

/// A record starts with a time, and takes in the lines up to the next one that does.
class LogReader : public LineReader {
public:
    void finish(const Sink& sink) override {
        if (m_line == 0)
            return;
        m_object.clear();
        m_object.addText("time", m_time);
        if (!m_level.empty())
            m_object.addText("level", m_level);
        m_message.handOn({}, std::exchange(m_line, 0), [&](const Piece& message) {
            m_object.addText("message", message.text);
            sink({m_object.finish(), message.line, message.fault}, {});
        });
    }

private:
    Expected<void> read(const Piece& line, const Sink& sink) override {
        const auto parts = splitAtTime(plainLine(line.text, m_scratch));
        if (!parts && m_line == 0)
            return failure("the line does not start with a time, and follows none that does");
        if (!parts) {
            m_message.append("\n");
            m_message.append(line.text);
            return {};
        }
        finish(sink);
        auto [time, rest] = *parts;
        const std::string_view level = levelIn(rest);
        if (!level.empty() &&
            std::none_of(rest.data(), level.data(), [](char c) { return std::isalnum(c & 0x7f) != 0; })) {
            rest = {level.data() + level.size(), rest.data() + rest.size()};
            rest.remove_prefix(rest.find_first_of("]>:") == 0 ? 1 : 0);
        }
        m_line = line.line;
        m_time = time;
        m_level = level;
        m_message.append(trimmed(rest));
        return {};
    }

    /// Zero while there is no record.
    std::int64_t m_line = 0;
    std::string m_time;
    std::string m_level;
    std::string m_scratch;
    PieceBuffer m_message;
};

} // namespace

Expected<void> checkPattern(const std::string& pattern) {
    const RE2 expression(pattern, RE2::Quiet);
    if (!expression.ok())
        return failure("is not a regular expression that RE2 takes: {}. Name a group like (?P<level>\\w+)",
                       expression.error());
    if (expression.NamedCapturingGroups().empty())
        return failure("has no named group: write each field like (?P<level>\\w+)");
    return {};
}

std::unique_ptr<LineReader> makePatternReader(const std::string& pattern) {
    return std::make_unique<PatternReader>(std::initializer_list<std::string>{pattern}, RE2::UNANCHORED,
                                           "the line does not match the pattern");
}

std::unique_ptr<LineReader> makeAccessLogReader() {
    const std::initializer_list<std::string> parts{R"((?P<client>[!-~]+) [ -Z\\-~]*\[(?P<time>\d[ -\\^-~]+)\] ")",
                                                   R"((?P<method>[A-Z]+) (?P<path>(?:[^ "\\]|\\.)+)|)",
                                                   R"((?:[^"\\]|\\.)*" (?P<status>\d{3}) (?:(?P<bytes>\d+)|-))"};
    return std::make_unique<PatternReader>(parts, RE2::ANCHOR_START, "the line is not one of an access log");
}

std::unique_ptr<LineReader> makeLogReader() {
    return std::make_unique<LogReader>();
}

bool hasSparkTime(std::string_view record) {
    static const RE2 kStart(R"(^\{"time":"\d\d/\d\d/\d\d \d\d:\d\d:\d\d")");
    return RE2::PartialMatch({record.data(), record.size()}, kStart);
}

bool looksLikeLog(std::string_view line) {
    static const RE2 kWindowsLevel("^, (?:Info|Warning|Error)  ");
    std::string scratch;
    const auto parts = splitAtTime(plainLine(line, scratch));
    if (parts && RE2::PartialMatch({parts->second.data(), parts->second.size()}, kWindowsLevel))
        return true;
    if (!parts || !parts->second.starts_with(' ') || trimmed(parts->second).empty())
        return false;
    return trimmed(parts->second).find_first_of(",;|") != 0 || !levelIn(parts->second).empty();
}

} // namespace tidemark
