#pragma once

#include "engine/engine.h"

#include <tidemark/result.h>

#include <map>

namespace tidemark::embed {

using SharedRows = std::vector<std::shared_ptr<const Row>>;

/// The rows that a later firing or retraction may name.
class RowStore {
public:
    explicit RowStore(const Policy& policy);

    std::int64_t size() const { return std::ssize(m_rows); }
    /// `seq` is higher than any before.
    void keep(Seq seq, Row row);
    SharedRows rowsOfFiring(const Firing& firing);
    SharedRows rowsOfRetraction(const Firing& firing) const;

    /// Notes that a window may have closed.
    void suspectGarbage() { m_mayHaveGarbage = true; }
    /// Lets go of what the engine no longer needs. Asking it takes a pass over all its state, so the passes are spaced
    /// to cost about `effort` entries a call.
    void sweep(const Engine& engine, std::size_t effort);

private:
    using Entry = std::pair<Seq, std::shared_ptr<const Row>>;

    SharedRows find(const std::vector<Seq>& members) const;

    std::vector<Entry> m_rows;
    /// Whether to keep the rows of early results. A counting window can slide past them before it retracts that result.
    bool m_pinsStandingRows;
    std::map<KeyId, SharedRows> m_standing;
    bool m_mayHaveGarbage = false;
    std::size_t m_credit = 0;
    std::size_t m_membersAtLastSweep = 0;
    std::size_t m_largestState = 0;
};

} // namespace tidemark::embed
