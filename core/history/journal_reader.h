#pragma once

#include "history/journal.h"

namespace tidemark {

/// Turns a journal back into what its sources delivered. Manual triggers are left out, since they can appear in
/// stretches that have been read already.
class JournalReader {
public:
    explicit JournalReader(const Journal& journal) : m_seq(journal.firstSeq() - 1) {}

    /// Appends the next stretch to the empty `batch`. False if there is nothing new.
    bool read(const Journal& journal, RawBatch& batch);

    /// The last record read.
    Seq seq() const { return m_seq; }

private:
    void readRecords(const Journal& journal, Seq last, RawBatch& batch);

    Seq m_seq;
    std::size_t m_marksRead = 0;
    Timestamp m_clock = kMinusInfinity;
};

} // namespace tidemark
