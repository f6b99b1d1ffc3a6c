#pragma once

#include <cstdint>
#include <memory>

namespace tidemark {

/// The memory that SQLite may use for one database. Its own limit is one for the whole process, so two joins that run
/// at once would share it.
class MemoryBudget {
public:
    /// Make the first one before any other use of SQLite.
    explicit MemoryBudget(std::int64_t mostBytes);

    /// What SQLite takes and frees on this thread from now on counts against this budget.
    void makeCurrent() const;

private:
    std::shared_ptr<std::int64_t> m_bytesLeft;
};

} // namespace tidemark
