#pragma once

#include "formats/records/record_decoder.h"
#include "history/journal_reader.h"
#include "history/run.h"

namespace tidemark {

/// A second run over a journal, under another scenario with the same inputs. It decodes the records for itself, since
/// the two may differ in keys, fields or kind of time, and keeps their arrival times. It shares their text, and their
/// columns too where those come out the same.
class MirrorRun {
public:
    MirrorRun(const Scenario& scenario, const Journal& original, const EngineOptions& options = {});

    /// Takes the next stretch of the original. False if there was nothing new.
    bool advance(const Journal& original);
    /// Forgets what is beyond the history cap, but nothing after `keepFrom`.
    void trim(Seq keepFrom);
    bool covers(Position position) const { return m_run.earliest() <= position && position <= m_run.head(); }

    /// The last record taken. The original must not forget any after it.
    Seq seq() const { return m_reader.seq(); }
    const Journal& journal() const { return m_journal; }
    Run& run() { return m_run; }

private:
    bool copyTriggers(const Journal& original);

    JournalReader m_reader;
    RecordDecoder m_decoder;
    Batch m_batch;
    Journal m_journal;
    std::size_t m_triggersCopied = 0;
    Run m_run;
    std::int64_t m_batchCount = 0;
    std::int64_t m_keysAtFreeing = 0;
    /// The run has yet to catch up with the last stretch.
    bool m_isReplaying = false;
};

} // namespace tidemark
