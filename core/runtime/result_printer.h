#pragma once

#include "formats/output/result_writer.h"
#include "history/replay.h"

namespace tidemark {

/// Passes a run's decisions to a writer, with the records that they are about.
class ResultPrinter : public RunObserver {
public:
    ResultPrinter(const Journal& journal, ResultWriter& writer, RecordChoice choice = RecordChoice::All)
        : m_journal(journal), m_writer(writer),
          m_printsResults(choice == RecordChoice::All || choice == RecordChoice::Results),
          m_printsLosses(choice == RecordChoice::All || choice == RecordChoice::Lost) {}

    void fired(Firing& firing) override {
        if (m_printsResults)
            m_writer.result(firing, std::nullopt);
    }
    void retracted(const Firing& firing, Timestamp at) override {
        if (m_printsResults)
            m_writer.result(firing, at);
    }
    void lost(const Loss& loss) override {
        if (m_printsLosses)
            m_writer.loss(loss, m_journal.event(loss.seq), m_journal.raw(loss.seq).text);
    }
    void judged(Seq seq, const Event& event, Fate fate) override {
        if (fate == Fate::Rejected && m_printsLosses)
            m_writer.rejection(seq, event.arrival, m_journal.raw(seq), m_journal.reason(seq));
    }

private:
    const Journal& m_journal;
    ResultWriter& m_writer;
    bool m_printsResults;
    bool m_printsLosses;
};

} // namespace tidemark
