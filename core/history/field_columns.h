#pragma once

#include "model/event.h"
#include "model/packed_column.h"

#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

namespace tidemark {

/// The values of one field in a stretch of records. Each different value is kept once.
struct FieldColumn {
    Seq first = 0;
    Seq last = 0;
    /// None stands for a missing or null value.
    std::vector<std::optional<std::string>> values;
    /// For each record, the index of its value.
    PackedColumn codes;

    std::size_t codeOf(Seq seq) const { return codes.at<std::size_t>(static_cast<std::size_t>(seq - first)); }
    std::size_t byteCount() const;
};

/// Keeps the columns that have been built of a journal's text, up to a cap. Any thread can use it.
class FieldColumns {
public:
    explicit FieldColumns(std::size_t mostBytes = std::size_t{256} << 20) : m_mostBytes(mostBytes) {}

    /// The column for records `first` to `last`, from `build` unless it is kept. The least recently used go first.
    std::shared_ptr<const FieldColumn> get(const std::string& field, Seq first, Seq last,
                                           const std::function<FieldColumn()>& build);

private:
    /// A field, and the last record that the column covers.
    using Name = std::pair<std::string, Seq>;
    using Entry = std::pair<Name, std::shared_ptr<const FieldColumn>>;

    std::size_t m_mostBytes;
    std::mutex m_mutex;
    std::size_t m_bytes = 0;
    std::list<Entry> m_byUse;
    std::map<Name, std::list<Entry>::iterator> m_byName;
};

} // namespace tidemark
