#pragma once

#include "analysis/job/job_view.h"

#include <absl/container/flat_hash_map.h>

namespace tidemark {

/// Why a row of a join has no partner.
struct NoPartner {
    enum class Reason {
        NullKey,
        OtherSpelling,
        TooFar,
        OtherWindow,
        NoVersionYet,
        VersionGone,
        VersionLate,
        Condition,
        NoSuchKey
    };

    Reason reason = Reason::NoSuchKey;
    /// The row of the other side that comes nearest, or 0.
    Seq nearest = 0;
    /// For `TooFar`: how much its time less the other's lies above the highest bound, or below the lowest.
    Millis excess = 0;
};

/// Says why rows of one join have no partner. It reads all rows of the other side once.
class PartnerSearch {
public:
    /// `side` is that of the rows that will be asked about. The view outlives it.
    PartnerSearch(const JobView& job, StageId stage, std::size_t side);

    NoPartner explain(Seq row) const;
    /// In whole sentences.
    std::string describe(Seq row, const NoPartner& why) const;

private:
    NoPartner amongOwnKey(Seq seq, const std::vector<Seq>& others) const;

    const JobView& m_job;
    StageId m_stage;
    std::size_t m_side;
    absl::flat_hash_map<Values, std::vector<Seq>> m_rowsByKey;
    /// By the key in small letters, and without spaces around it.
    absl::flat_hash_map<Values, Seq> m_rowsByLooseKey;
};

} // namespace tidemark
