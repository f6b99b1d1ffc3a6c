#include "runtime/joiner.h"

namespace tidemark {

Joiner::Joiner(const Scenario& scenario, const Journal& journal, const Engine& engine, std::function<bool()> goesOn)
    : m_scenario(scenario), m_journal(journal), m_engine(engine), m_goesOn(std::move(goesOn)),
      m_query(scenario.join, scenario.inputs), m_lastRead(engine.seq()), m_inputs(scenario.inputs.size()) {
    for (std::size_t input = 0; input < scenario.inputs.size(); ++input)
        m_readers.emplace_back(scenario.join);
}

void Joiner::readThrough(Seq seq) {
    while (m_lastRead < seq) {
        const Event event = m_journal.event(++m_lastRead);
        if (isEvent(event) && m_query.reads(event.input))
            m_held[m_lastRead] = {event.input,
                                  m_readers[event.input].read(m_journal.raw(m_lastRead), m_journal.layout(m_lastRead))};
    }
}

void Joiner::follow(Seq seq) {
    constexpr std::size_t kFewestToSweep = 4096;
    readThrough(seq);
    if (m_held.size() < std::max(m_nextSweep, kFewestToSweep))
        return;
    const std::vector<Seq> members = m_engine.heldMembers();
    absl::flat_hash_map<Seq, Held> kept;
    for (const Seq member : members) {
        if (auto node = m_held.extract(member))
            kept.insert(std::move(node));
    }
    m_held = std::move(kept);
    m_nextSweep = m_held.size() + members.size();
}

JoinResult Joiner::join(const Firing& firing) {
    readThrough(firing.after);
    for (std::size_t input = 0; input < m_inputs.size(); ++input) {
        m_inputs[input].columns = m_readers[input].columns();
        m_inputs[input].rows.clear();
    }
    for (const Seq member : firing.members) {
        if (const auto held = m_held.find(member); held != m_held.end()) {
            for (const SqlRow& row : held->second.rows)
                m_inputs[held->second.input].rows.push_back(&row);
        }
    }
    return m_query.run(m_inputs, {firing.at, firing.window}, m_goesOn);
}

std::vector<std::pair<SqlTable, std::size_t>> Joiner::lastTables(std::size_t mostRows) const {
    std::vector<std::pair<SqlTable, std::size_t>> tables;
    for (std::size_t input = 0; input < m_inputs.size(); ++input) {
        if (!m_query.reads(static_cast<InputId>(input)))
            continue;
        const std::vector<const SqlRow*>& rows = m_inputs[input].rows;
        tables.emplace_back(SqlTable{m_scenario.inputs[input].name, m_readers[input].columns()}, rows.size());
        for (const SqlRow* row : std::span(rows).first(std::min(rows.size(), mostRows)))
            tables.back().first.rows.push_back(*row);
    }
    return tables;
}

std::vector<std::string> Joiner::takeWarnings() {
    std::vector<std::string> warnings = m_query.takeWarnings();
    if (std::ranges::any_of(m_readers, &RowReader::hasOverflowed) && !std::exchange(m_hasWarnedOfWidth, true))
        warnings.push_back(
            fmt::format("a table of the join has only its input's first {} fields", RowReader::kMostColumns));
    return warnings;
}

} // namespace tidemark
