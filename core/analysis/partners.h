#pragma once

#include "analysis/run_copy.h"

namespace tidemark {

/// A record of an equi-join that found no partner in any firing of its windows.
struct Unmatched {
    enum class Reason { NoPartner, OtherWindow, PartnerLost, WasLost };

    Seq seq = 0;
    /// The record of the other table with the same values that is closest in time, or 0.
    Seq nearest = 0;
    Reason reason = Reason::NoPartner;
};

/// Which records of a join's two tables met a partner. A partner has equal values in the columns that they join by.
class Partners {
public:
    /// None if the scenario has no equi-join, or it was cancelled.
    static std::optional<Partners> of(const RunCopy& run, const Progress& progress = {});

    bool hasMatched(Seq seq) const { return std::ranges::binary_search(m_matched, seq); }

    /// Null for a record that has matched, is of neither table, or whose window has yet to fire.
    const Unmatched* find(Seq seq) const;

    /// Ascending.
    const std::vector<Unmatched>& unmatched() const { return m_unmatched; }

    std::int64_t matchedCount() const { return std::ssize(m_matched); }

    /// Says in a sentence why it has no partner.
    std::string describe(const Unmatched& record, const Journal& journal) const;

private:
    std::array<std::pair<InputId, std::string>, 2> m_tables;
    std::vector<Seq> m_matched;
    std::vector<Unmatched> m_unmatched;
};

} // namespace tidemark
