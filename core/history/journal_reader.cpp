#include "history/journal_reader.h"

namespace tidemark {

bool JournalReader::read(const Journal& journal, RawBatch& batch) {
    const Seq last = std::min(journal.lastSeq(), m_seq + Journal::kChunkSize);
    std::size_t count = 0;
    for (const Mark& mark : journal.marks()) {
        if (mark.kind == MarkKind::ManualTrigger || count++ < m_marksRead || mark.after > last)
            continue;
        readRecords(journal, mark.after, batch);
        const bool isNamed = mark.kind == MarkKind::PartitionAnnounced;
        batch.addMark({mark, isNamed ? journal.names().partition(mark.partition).value : ""});
        ++m_marksRead;
    }
    readRecords(journal, last, batch);
    if (m_seq == journal.lastSeq() && journal.end().clock > m_clock) {
        m_clock = journal.end().clock;
        batch.addMark({{.at = m_clock}});
    }
    return !batch.empty();
}

void JournalReader::readRecords(const Journal& journal, Seq last, RawBatch& batch) {
    while (m_seq < last) {
        const auto [chunk, first] = journal.place(m_seq + 1);
        const std::size_t end = std::min(chunk.size(), first + static_cast<std::size_t>(last - m_seq));
        batch.append(chunk.raw, first, end);
        m_seq += static_cast<Seq>(end - first);
        m_clock = std::max(m_clock, chunk.events[end - 1].arrival);
    }
}

} // namespace tidemark
