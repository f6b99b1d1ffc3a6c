#include "embed/row_store.h"

#include "model/invariant.h"

namespace tidemark::embed {

RowStore::RowStore(const Policy& policy)
    : m_pinsStandingRows(policy.window.traits().eventsPerFiring > 0 &&
                         policy.trigger.accumulation == tidemark::Accumulation::Retracting) {}

void RowStore::keep(Seq seq, Row row) {
    m_rows.emplace_back(seq, std::make_shared<const Row>(std::move(row)));
    suspectGarbage();
}

SharedRows RowStore::rowsOfFiring(const Firing& firing) {
    using Why = tidemark::Cause;
    SharedRows rows = find(firing.members);
    m_credit += 2 * rows.size();
    suspectGarbage();
    const bool startsAfresh =
        firing.timing != tidemark::Timing::Early || firing.cause == Why::Manual || firing.cause == Why::EndOfInput;
    if (m_pinsStandingRows && !startsAfresh)
        m_standing[firing.key] = rows;
    else
        m_standing.erase(firing.key);
    return rows;
}

SharedRows RowStore::rowsOfRetraction(const Firing& firing) const {
    return m_pinsStandingRows ? m_standing.at(firing.key) : find(firing.members);
}

SharedRows RowStore::find(const std::vector<Seq>& members) const {
    SharedRows rows;
    rows.reserve(members.size());
    auto entry = m_rows.begin();
    for (const Seq member : members) {
        entry = std::ranges::lower_bound(entry, m_rows.end(), member, {}, &Entry::first);
        ensure(entry != m_rows.end() && entry->first == member, "a row is kept while a window holds it");
        rows.push_back(entry->second);
    }
    return rows;
}

void RowStore::sweep(const Engine& engine, std::size_t effort) {
    if (engine.windows().size() == 0) {
        m_rows.clear();
        m_standing.clear();
        m_membersAtLastSweep = 0;
        return;
    }
    m_credit += effort;
    m_largestState = std::max(m_largestState, engine.stateSize());
    if (!m_mayHaveGarbage || m_credit < m_membersAtLastSweep + m_largestState)
        return;
    std::vector<Seq> members = engine.heldMembers();
    if (!std::ranges::is_sorted(members))
        std::ranges::sort(members);
    auto member = members.begin();
    auto kept = m_rows.begin();
    for (Entry& entry : m_rows) {
        while (member != members.end() && *member < entry.first)
            ++member;
        if (member != members.end() && *member == entry.first)
            std::swap(*kept++, entry);
    }
    m_rows.erase(kept, m_rows.end());
    m_membersAtLastSweep = members.size();
    m_mayHaveGarbage = false;
    m_credit = 0;
}

} // namespace tidemark::embed
