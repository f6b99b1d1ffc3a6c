#pragma once

#include "formats/output/result_writer.h"
#include "history/replay.h"

namespace tidemark {

/// Passes a run's decisions to a writer, with the records that they are about.
class ResultPrinter : public RunObserver {
public:
    ResultPrinter(const Journal& journal, ResultWriter& writer) : m_journal(journal), m_writer(writer) {}

    void fired(Firing& firing) override { m_writer.result(firing, std::nullopt); }
    void retracted(const Firing& firing, Timestamp at) override { m_writer.result(firing, at); }
    void lost(const Loss& loss) override {
        m_writer.loss(loss, m_journal.event(loss.seq), m_journal.raw(loss.seq).text);
    }
    void judged(Seq seq, const Event& event, Fate fate) override {
        if (fate == Fate::Rejected)
            m_writer.rejection(seq, event.arrival, m_journal.raw(seq), m_journal.reason(seq));
    }

private:
    const Journal& m_journal;
    ResultWriter& m_writer;
};

} // namespace tidemark
