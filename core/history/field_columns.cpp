#include "history/field_columns.h"

namespace tidemark {

std::size_t FieldColumn::byteCount() const {
    std::size_t bytes = sizeof(*this) + codes.byteCount();
    for (const std::optional<std::string>& value : values)
        bytes += sizeof(value) + (value ? value->size() : 0);
    return bytes;
}

std::shared_ptr<const FieldColumn> FieldColumns::get(const std::string& field, Seq first, Seq last,
                                                     const std::function<FieldColumn()>& build) {
    const Name name(field, last);
    std::unique_lock lock(m_mutex);
    if (const auto kept = m_byName.find(name); kept != m_byName.end() && kept->second->second->first <= first) {
        m_byUse.splice(m_byUse.end(), m_byUse, kept->second);
        return m_byUse.back().second;
    }
    lock.unlock();
    auto column = std::make_shared<const FieldColumn>(build());
    lock.lock();
    if (m_byName.contains(name))
        return column;
    m_byName[name] = m_byUse.emplace(m_byUse.end(), name, column);
    for (m_bytes += column->byteCount(); m_bytes > m_mostBytes; m_byUse.pop_front()) {
        m_bytes -= m_byUse.front().second->byteCount();
        m_byName.erase(m_byUse.front().first);
    }
    return column;
}

} // namespace tidemark
