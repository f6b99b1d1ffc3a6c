#pragma once

#include "formats/records/framing/piece.h"

#include <vector>

namespace tidemark {

/// Where the records of a JSON text are.
struct JsonTarget {
    enum class Kind {
        /// Each value at the top, as in a series of indented objects.
        TopValues,
        /// The elements of the array at `path`; an empty path is the top.
        Array,
        /// The elements of each outermost array, to survey a document.
        AnyArray
    };

    Kind kind = Kind::Array;
    std::string path;
};

/// Cuts the records out of a stream of JSON. It follows only brackets and quotes; the decoder judges the rest.
class JsonSplitter {
public:
    JsonSplitter(JsonTarget target, PieceSink sink, std::size_t mostBytes = kMaxRecordBytes)
        : m_target(std::move(target)), m_sink(std::move(sink)), m_partial(mostBytes) {}

    void push(std::string_view text);
    void finish();

    /// The path of the array whose elements are being handed on.
    const std::string& arrayPath() const { return m_arrayPath; }
    bool foundArray() const { return m_foundArray; }
    /// Some bracket is still open.
    bool isInsideDocument() const { return m_isInArray || !m_levels.empty(); }
    /// The objects and arrays begun at the top.
    std::int64_t documentCount() const { return m_documentCount; }

private:
    /// An object or array around the records.
    struct Level {
        bool isObject = false;
        bool expectsName = false;
        std::string name;
        std::size_t index = 0;
    };

    void countLine(char c);
    /// Follows a character of a string, and says whether the string goes on.
    bool continuesString(char c);
    /// Returns where the record ends, or `npos` if it goes on beyond the text.
    std::size_t scanRecord(std::string_view text, std::size_t at);
    bool startsRecord(char c) const;
    void walkDocument(char c);
    void open(char bracket);
    std::string currentPath() const;

    JsonTarget m_target;
    PieceSink m_sink;
    std::vector<Level> m_levels;
    /// Levels beyond the nesting limit, which are only counted.
    std::size_t m_excessLevels = 0;
    std::string m_arrayPath;
    bool m_isInArray = false;
    bool m_foundArray = false;
    std::int64_t m_documentCount = 0;

    PieceBuffer m_partial;
    bool m_isInRecord = false;
    std::int64_t m_recordLine = 0;
    std::size_t m_recordDepth = 0;

    bool m_isInString = false;
    bool m_isEscaped = false;
    bool m_isAfterReturn = false;
    std::int64_t m_line = 1;
};

/// The text is one object or array whose brackets close, and nothing more.
bool isOneValue(std::string_view text);

} // namespace tidemark
