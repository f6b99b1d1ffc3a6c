#include "sources/inline_source.h"

#include "sources/batch_size.h"

namespace tidemark {

InlineSource::InlineSource(std::vector<std::string> records, InputId id) : m_records(std::move(records)), m_id(id) {}

Expected<ReadState> InlineSource::read(RawBatch& batch) {
    for (; m_next < m_records.size() && !isFull(batch); ++m_next)
        batch.add({.text = m_records[m_next], .input = m_id, .line = static_cast<std::int64_t>(m_next) + 1});
    return m_next < m_records.size() ? ReadState::More : ReadState::Ended;
}

std::optional<double> InlineSource::progress() const {
    return m_records.empty() ? 1 : static_cast<double>(m_next) / static_cast<double>(m_records.size());
}

} // namespace tidemark
