#include "runtime/job_printer.h"

namespace tidemark {

JobPrinter::JobPrinter(const Scenario& scenario, const Journal& journal, const OutputOptions& output, std::ostream& out)
    : m_scenario(scenario), m_journal(journal), m_choice(output.only),
      m_writer({scenario, journal.names(), output}, out), m_replay(scenario, journal) {}

bool JobPrinter::advance(Seq limit) {
    const bool hasCaughtUp = m_replay.advance(m_journal, m_journal.end(), *this, limit);
    if (m_journal.contains(engine().seq()))
        m_lastPlace = placeOf(engine().seq());
    return hasCaughtUp;
}

void JobPrinter::finish() {
    const StageGraph& graph = engine().stages();
    std::int64_t dropped = 0;
    for (StageId stage = 0; stage < graph.size(); ++stage) {
        using enum Outcome;
        const StageCounts counts = graph.countsOf(stage);
        NamedCounts fields{{"taken", counts.taken}, {"given", counts.given}};
        for (const Outcome outcome : {Filtered, Dropped, Duplicate, Outranked, Unmatched})
            fields.emplace_back(nameOf(outcome), counts.of(outcome));
        fields.emplace_back("held", counts.held);
        dropped += counts.of(Dropped);
        const bool hasWatermark = counts.watermark >= -kFurthestTime && counts.watermark <= kFurthestTime;
        if (m_choice == RecordChoice::All)
            m_writer.stage(stage, fields, hasWatermark ? fromMillis(counts.watermark) : kMinusInfinity);
    }
    const Counts counts = engine().counts();
    m_writer.summary({{"records", counts.records},
                      {"rows", m_rows},
                      {"dropped", dropped},
                      {"skipped", m_skipped},
                      {"tombstones", counts.tombstones}},
                     engine().hasStopped());
}

void JobPrinter::written(StageId sink, RowKind kind, const Values& values, Millis at) {
    ++m_rows;
    if (m_choice == RecordChoice::All || m_choice == RecordChoice::Results)
        m_writer.row(sink, kind, values, fromMillis(at));
}

void JobPrinter::judged(Seq seq, const Event& /*event*/, Fate /*fate*/) {
    if (const std::string& reason = m_replay.rows().whySkipped(); !reason.empty() && m_skipped++ == 0)
        m_firstSkipped = fmt::format("{}: {}", placeOf(seq), reason);
}

std::string JobPrinter::placeOf(Seq seq) const {
    const RawRecord record = m_journal.raw(seq);
    return fmt::format("{}, {}", m_scenario.inputs[record.input].name, describePlace(record));
}

} // namespace tidemark
