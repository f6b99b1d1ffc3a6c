#include "history/journal_reader.h"

namespace tidemark {

bool JournalReader::read(const Journal& journal, RawBatch& batch) {
    const Seq last = std::min(journal.lastSeq(), m_seq + Journal::kChunkSize);
    std::size_t count = 0;
    for (const Mark& mark : journal.marks()) {
        if (mark.kind == MarkKind::ManualTrigger || count++ < m_marksRead || mark.after > last)
            continue;
        readRecords(journal, mark.after, batch);
        batch.addMark({mark, mark.isOfPartition() ? journal.names().partition(mark.partition).value : ""});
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
    if (m_seq < last)
        m_clock = std::max(m_clock, journal.event(last).arrival);
    while (m_seq < last) {
        ++m_seq;
        batch.add(journal.raw(m_seq), journal.layout(m_seq));
    }
}

} // namespace tidemark
