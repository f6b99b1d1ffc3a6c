#pragma once

#include "plan/job_plan.h"

#include <span>

namespace tidemark {

/// Thrown where Flink's format could not read a message.
struct UnreadableMessage {
    /// It follows "The record cannot be read: ".
    std::string reason;
};

template <typename... Args>
[[noreturn]] void throwUnreadable(fmt::format_string<Args...> format, Args&&... args) {
    throw UnreadableMessage{fmt::format(format, std::forward<Args>(args)...)};
}

/// The rows of one record. It keeps their memory for the next.
class ChangeList {
public:
    /// The row has `width` NULLs.
    Values& add(RowKind kind, std::size_t width) {
        Change& change = m_count < m_changes.size() ? m_changes[m_count] : m_changes.emplace_back();
        ++m_count;
        change.kind = kind;
        change.values.clear();
        change.values.resize(width);
        return change.values;
    }
    void dropLast() { --m_count; }
    void clear() { m_count = 0; }
    std::span<Change> all() { return {m_changes.data(), m_count}; }

private:
    std::vector<Change> m_changes;
    std::size_t m_count = 0;
};

/// What a script says of one format of a table: that of its values, or that of its keys.
struct FormatSettings {
    const TablePlan& table;
    /// Such as `value.json.`.
    std::string prefix;
    /// Of the format's name.
    Span span;
    /// The `ROW` that a message holds.
    DataType row;
    /// Flink drops what is below a millisecond from a `TIMESTAMP(3)` once it stores or sends the row.
    bool cutsToMillis = true;

    const TableOption* find(std::string_view name) const;
    std::string_view text(std::string_view name, std::string_view otherwise = {}) const;
    // These throw `ScriptError`.
    bool flag(std::string_view name, bool otherwise = false) const;
    /// Refuses the format's other options, but for those that only a sink has.
    void allowOnly(std::initializer_list<std::string_view> names) const;
};

/// Turns a message into rows, as one of Flink's formats does. It has no state, so all runs of a job share it.
class MessageFormat {
public:
    virtual ~MessageFormat() = default;

    /// Each row has the format's columns, and then its `metadata`. Throws `UnreadableMessage`.
    virtual void read(std::string_view message, ChangeList& rows) const = 0;
    /// For a record without a value, or without a key.
    virtual void readNothing(ChangeList& /*rows*/) const {}

    /// Flink goes on after a message that it cannot read.
    bool skipsUnreadable = false;
    /// Those of the table's metadata keys that come from the message, with the types that the format gives them.
    std::vector<Column> metadata;
};

// These throw `ScriptError`.

std::unique_ptr<MessageFormat> makeCsvFormat(const FormatSettings& settings);
std::unique_ptr<MessageFormat> makeRawFormat(const FormatSettings& settings);

} // namespace tidemark
