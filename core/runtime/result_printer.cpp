#include "runtime/result_printer.h"

#include "runtime/joiner.h"

namespace tidemark {
namespace {

EngineOptions trackingIf(bool isNeeded, EngineOptions options) {
    options.trackMembers = isNeeded;
    return options;
}

} // namespace

ResultPrinter::ResultPrinter(const Scenario& scenario, const Journal& journal, const OutputOptions& output,
                             std::ostream& out, EngineOptions options, std::function<bool()> goesOn)
    : m_scenario(scenario), m_journal(journal), m_writer(makeResultWriter({scenario, journal.names(), output}, out)),
      m_printsResults(output.only == RecordChoice::All || output.only == RecordChoice::Results),
      m_printsLosses(output.only == RecordChoice::All || output.only == RecordChoice::Lost),
      m_replay(scenario, journal,
               trackingIf(m_printsResults && (output.members || !scenario.join.query.empty()), std::move(options))) {
    if (m_printsResults && !scenario.join.query.empty())
        m_joiner = std::make_unique<Joiner>(scenario, journal, engine(), std::move(goesOn));
}

ResultPrinter::~ResultPrinter() = default;

std::vector<std::string> ResultPrinter::takeWarnings() {
    return m_joiner ? m_joiner->takeWarnings() : std::vector<std::string>();
}

void ResultPrinter::fired(Firing& firing) {
    if (m_joiner)
        firing.join = std::make_shared<const JoinResult>(m_joiner->join(firing));
    if (m_printsResults)
        m_writer->result(firing, std::nullopt);
}

void ResultPrinter::retracted(const Firing& firing, Timestamp at) {
    if (m_printsResults)
        m_writer->result(firing, at);
}

void ResultPrinter::lost(const Loss& loss) {
    if (m_printsLosses)
        m_writer->loss(loss, m_journal.event(loss.seq), m_journal.raw(loss.seq));
}

void ResultPrinter::judged(Seq seq, const Event& event, Fate fate) {
    if (m_joiner)
        m_joiner->follow(seq);
    if (fate != Fate::Rejected)
        return;
    if (m_firstRejection.empty())
        m_firstRejection = fmt::format("{} {}: {}", m_scenario.inputs[event.input].name,
                                       describePlace(m_journal.raw(seq)), m_journal.reason(seq));
    if (m_printsLosses)
        m_writer->rejection(seq, event.arrival, m_journal.raw(seq), m_journal.reason(seq));
}

} // namespace tidemark
