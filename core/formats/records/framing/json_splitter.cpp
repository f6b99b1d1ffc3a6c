#include "formats/records/framing/json_splitter.h"

#include <fmt/format.h>

namespace tidemark {
namespace {

constexpr std::size_t kLongestName = 1024;

bool isLineEnd(char c) {
    return c == '\n' || c == '\r';
}

bool isGap(char c) {
    return c == ' ' || c == '\t' || c == ',' || isLineEnd(c);
}

} // namespace

void JsonSplitter::push(std::string_view text) {
    for (std::size_t at = 0; at < text.size();) {
        if (!m_isInRecord && !startsRecord(text[at])) {
            countLine(text[at]);
            walkDocument(text[at++]);
            continue;
        }
        if (!m_isInRecord)
            m_recordLine = m_line;
        const std::size_t end = scanRecord(text, at);
        m_isInRecord = end == std::string_view::npos;
        if (m_isInRecord)
            m_partial.append(text.substr(at));
        else
            m_partial.handOn(text.substr(at, end - at), m_recordLine, m_sink);
        at = end;
    }
}

void JsonSplitter::finish() {
    if (m_isInRecord)
        m_partial.handOn({}, m_recordLine, m_sink);
    m_isInRecord = false;
}

void JsonSplitter::countLine(char c) {
    m_line += c == '\r' || (c == '\n' && !m_isAfterReturn) ? 1 : 0;
    m_isAfterReturn = c == '\r';
}

bool JsonSplitter::continuesString(char c) {
    // No string spans lines, so a lost quote spoils one line and not all that follow.
    m_isInString = !isLineEnd(c) && (m_isEscaped || c != '"');
    m_isEscaped = m_isInString && !m_isEscaped && c == '\\';
    return m_isInString;
}

std::size_t JsonSplitter::scanRecord(std::string_view text, std::size_t at) {
    for (; at < text.size(); ++at) {
        const char c = text[at];
        if (!m_isInString && m_recordDepth == 0 && (c == ',' || isLineEnd(c) || (c == ']' && m_isInArray)))
            return at;
        countLine(c);
        if (m_isInString)
            continuesString(c);
        else if (c == '"')
            m_isInString = true;
        else if (c == '{' || c == '[')
            ++m_recordDepth;
        else if ((c == '}' || c == ']') && m_recordDepth > 0 && --m_recordDepth == 0)
            return at + 1;
    }
    return std::string_view::npos;
}

bool JsonSplitter::startsRecord(char c) const {
    if (m_isInArray)
        return !isGap(c) && c != ']';
    if (isGap(c) || m_isInString || !m_levels.empty())
        return false;
    // Stray text after an array is handed on too, so that it is counted.
    const bool isTopArray = m_target.kind == JsonTarget::Kind::Array && m_target.path.empty();
    return m_target.kind == JsonTarget::Kind::TopValues || (isTopArray && c != '[');
}

void JsonSplitter::walkDocument(char c) {
    Level* const level = m_levels.empty() || m_excessLevels > 0 ? nullptr : &m_levels.back();
    if (m_isInArray) {
        m_isInArray = c != ']';
    } else if (m_isInString) {
        if (continuesString(c) && level != nullptr && level->expectsName && level->name.size() < kLongestName)
            level->name.push_back(c);
    } else if (c == '"') {
        m_isInString = true;
    } else if (c == '{' || c == '[') {
        open(c);
    } else if ((c == '}' || c == ']') && m_excessLevels > 0) {
        --m_excessLevels;
    } else if (level == nullptr) {
        return;
    } else if (c == '}' || c == ']') {
        m_levels.pop_back();
    } else if (c == ':') {
        level->expectsName = false;
    } else if (c == ',') {
        *level = {.isObject = level->isObject, .expectsName = level->isObject, .index = level->index + 1};
    }
}

void JsonSplitter::open(char bracket) {
    m_documentCount += m_levels.empty() ? 1 : 0;
    if (m_levels.size() == kMaxNesting) {
        ++m_excessLevels;
    } else if (bracket == '[' && (m_target.kind == JsonTarget::Kind::AnyArray || currentPath() == m_target.path)) {
        m_arrayPath = currentPath();
        m_isInArray = true;
        m_foundArray = true;
    } else {
        m_levels.push_back({.isObject = bracket == '{', .expectsName = bracket == '{'});
    }
}

std::string JsonSplitter::currentPath() const {
    std::string path;
    for (const Level& level : m_levels)
        path += level.isObject ? (path.empty() ? "" : ".") + level.name : fmt::format("[{}]", level.index);
    return path;
}

bool isOneValue(std::string_view text) {
    bool isWhole = false;
    const auto take = [&](const Piece& value) { isWhole = value.text.size() == text.size(); };
    JsonSplitter({JsonTarget::Kind::TopValues}, take, kMaxDocumentBytes).push(text);
    return isWhole;
}

} // namespace tidemark
