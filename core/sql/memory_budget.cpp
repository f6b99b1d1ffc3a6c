#include "sql/memory_budget.h"

#include <algorithm>
#include <sqlite3.h>

namespace tidemark {
namespace {

sqlite3_mem_methods usualMethods;
/// Shared, since a thread may outlive the budget that it used last.
thread_local std::shared_ptr<std::int64_t> bytesLeft;

void* resize(void* block, int size) {
    const int before = block != nullptr ? usualMethods.xSize(block) : 0;
    if (bytesLeft && size - before > std::max<std::int64_t>(*bytesLeft, 0))
        return nullptr;
    void* resized = block != nullptr ? usualMethods.xRealloc(block, size) : usualMethods.xMalloc(size);
    if (resized != nullptr && bytesLeft)
        *bytesLeft -= usualMethods.xSize(resized) - before;
    return resized;
}

void release(void* block) {
    if (block != nullptr && bytesLeft)
        *bytesLeft += usualMethods.xSize(block);
    usualMethods.xFree(block);
}

int countAllocations() {
    sqlite3_config(SQLITE_CONFIG_GETMALLOC, &usualMethods);
    sqlite3_mem_methods counting = usualMethods;
    counting.xMalloc = [](int size) { return resize(nullptr, size); };
    counting.xRealloc = resize;
    counting.xFree = release;
    return sqlite3_config(SQLITE_CONFIG_MALLOC, &counting);
}

} // namespace

MemoryBudget::MemoryBudget(std::int64_t mostBytes) : m_bytesLeft(std::make_shared<std::int64_t>(mostBytes)) {
    [[maybe_unused]] static const int configured = countAllocations();
    makeCurrent();
}

void MemoryBudget::makeCurrent() const {
    bytesLeft = m_bytesLeft;
}

} // namespace tidemark
