#pragma once

#include "model/event.h"
#include "model/packed_column.h"

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tidemark {

/// How one CSV column writes its values.
struct ColumnHabits {
    /// The point or the comma. With 0, `1.234` has decimals and `1,234` cannot be read.
    char decimalMark = 0;
    /// `NA` is a word like any other, and no gap.
    bool naIsText = false;

    bool operator==(const ColumnHabits&) const = default;
};

/// How the text of a CSV record maps to fields. Records without one are JSON objects.
struct CsvLayout {
    char separator = ',';
    std::vector<std::string> columns;
    /// One for each column.
    std::vector<ColumnHabits> habits;

    bool operator==(const CsvLayout&) const = default;
};

/// Which comes first in a date such as `03/04/2026`, going by all the dates of its column.
enum class DateOrder : std::uint8_t { Unknown, DayFirst, MonthFirst, YearFirst };

/// What is known of a record besides its text: what its broker says, or which of several files it is from.
struct Envelope {
    std::optional<std::string_view> topic;
    std::optional<std::string_view> key;
    std::optional<std::int64_t> partition;
    Timestamp timestamp = kMinusInfinity;
    std::optional<std::int64_t> offset;
    /// A JSON object, or empty.
    std::string_view headers;
    std::string_view file;
    /// What surrounds it in its document, as a JSON object; or empty.
    std::string_view parent;
    /// It has no value. Its text is an empty object.
    bool isTombstone = false;

    bool operator==(const Envelope&) const = default;
};

/// Topics number their partitions alike, so a partition goes by both.
inline std::string brokerPartitionName(std::string_view topic, std::int64_t partition) {
    return std::string(topic) + "/" + std::to_string(partition);
}

/// One record as its source delivered it, in UTF-8. The views point into a `RawBatch`.
struct RawRecord {
    std::string_view text;
    InputId input = 0;
    /// The line on which it starts, or its number among its input's messages.
    std::int64_t line = 0;
    /// Its arrival by the source's own clock; minus infinity if the source has none.
    Timestamp received = kMinusInfinity;
    /// Set if the source already knows that the record is unusable; `text` may then be only its beginning.
    std::string_view fault;
    Envelope envelope;
    DateOrder dateOrder = DateOrder::Unknown;
};

/// Where to find it: `line 46`, `part-1.json, line 46` or `topic orders, partition 2, offset 45`.
std::string describePlace(const RawRecord& record);

class Unpacker;

/// A record's fault and envelope, as batches and recordings hold them.
void packExtras(std::string& bytes, const RawRecord& record);
void unpackExtras(Unpacker& bytes, RawRecord& record);

/// A `Mark` as a source gives it: a partition goes by its name.
struct RawMark {
    Mark mark;
    std::string partition;
};

/// Raw records in order, packed into one buffer.
class RawBatch {
public:
    /// Readable bytes that follow each record's text, so that a parser can read ahead without copying.
    static constexpr std::size_t kPadding = 64;

    std::size_t size() const { return m_entries.size(); }
    bool empty() const { return m_entries.empty() && m_marks.empty(); }
    std::size_t byteCount() const { return m_used; }
    /// All the records' texts, with nothing between them but their packed faults and envelopes.
    std::string_view bytes() const { return {m_bytes.data(), m_used}; }

    void add(const RawRecord& record, const std::shared_ptr<const CsvLayout>& layout = {});
    /// The same for a sound record that has nothing but its text, which is quicker.
    void addText(std::string_view text, InputId input, std::int64_t line,
                 const std::shared_ptr<const CsvLayout>& layout);
    /// Appends records [from, to) of `other`, without its marks.
    void append(const RawBatch& other, std::size_t from, std::size_t to);
    /// Adds a mark after the records so far.
    void addMark(RawMark mark);
    void setMarkTime(std::size_t index, Timestamp at) { m_marks[index].mark.at = at; }
    void setReceived(std::size_t index, Timestamp received) { m_entries[index].received = received; }
    void setDateOrder(std::size_t index, DateOrder order) { m_entries[index].dateOrder = order; }
    /// Keeps the buffers for reuse.
    void clear();
    void shrinkToFit();

    RawRecord operator[](std::size_t index) const;
    const std::shared_ptr<const CsvLayout>& layout(std::size_t index) const {
        return m_layouts[m_entries[index].layout];
    }
    const std::vector<RawMark>& marks() const { return m_marks; }

private:
    friend class PackedRawBatch;

    /// The packed fault and envelope, if any, run from the end of the text to the next entry.
    struct Entry {
        std::int64_t line;
        Timestamp received;
        std::uint64_t offset : 40;
        std::uint64_t layout : 24;
        std::uint32_t length;
        InputId input;
        DateOrder dateOrder;
    };

    static RawRecord recordOf(const Entry& entry, const char* bytes, std::size_t end);
    std::size_t endOf(std::size_t index) const { return index + 1 < size() ? m_entries[index + 1].offset : m_used; }
    void appendBytes(std::string_view bytes);
    /// Gives the index of `layout` in the list of layouts. It is appended unless it is the last one there.
    std::uint64_t indexOf(const std::shared_ptr<const CsvLayout>& layout);

    std::vector<char> m_bytes;
    std::size_t m_used = 0;
    std::vector<Entry> m_entries;
    std::vector<std::shared_ptr<const CsvLayout>> m_layouts;
    std::vector<RawMark> m_marks;
};

/// The records of a `RawBatch` that is complete, in a few bytes each beyond their text.
class PackedRawBatch {
public:
    explicit PackedRawBatch(const RawBatch& batch);

    RawRecord operator[](std::size_t index) const;
    const std::shared_ptr<const CsvLayout>& layout(std::size_t index) const {
        return m_layouts[m_layoutIndexes.at<std::size_t>(index)];
    }

private:
    std::vector<char> m_bytes;
    std::vector<std::shared_ptr<const CsvLayout>> m_layouts;
    PackedColumn m_offsets;
    PackedColumn m_lengths;
    PackedColumn m_lines;
    PackedColumn m_received;
    PackedColumn m_layoutIndexes;
    PackedColumn m_inputs;
    PackedColumn m_dateOrders;
};

} // namespace tidemark
