#pragma once

#include "engine/stages/stage_flow.h"
#include "history/journal.h"
#include "model/shared_log.h"

#include <deque>

namespace tidemark {

/// A row that reached a stage.
struct LoggedRow {
    Position when;
    /// The first record that it was made from, or 0.
    Seq record = 0;
    /// The event time that the stage goes by; `kNever` if it has none.
    Millis time = kNever;
    /// Its origins and its values.
    const char* packed = nullptr;
    /// Which of the stage's inputs it came by.
    std::uint16_t side = 0;
    std::uint16_t lane = 0;
    RowKind kind = RowKind::Insert;
};

/// The last thing that was decided about a row.
struct Ruling {
    Position when;
    /// The row of the same stage that decided the matter, or 0.
    Seq other : 48 = 0;
    Outcome outcome : 8 = Outcome::Waiting;
    /// It went on before this was decided, as a row does that a later one replaces.
    bool hadPassed : 1 = false;

    Outcome at(Position position) const {
        return when <= position ? outcome : hadPassed ? Outcome::Passed : Outcome::Waiting;
    }
};

/// A watermark, or the size of a state, from some moment on.
struct Level {
    Position when;
    std::int64_t value = 0;
};

/// The value by then, or `kNoWatermark`.
std::int64_t levelAt(const SharedLog<Level>& levels, Position position);

/// How many rows have each `Outcome`.
using OutcomeTally = std::array<std::int64_t, kOutcomeCount>;

/// The journal and the log of one stage. Its journal is derived: it has the rows that reached the stage, numbered from
/// 1, each with the rows of the stage before that it was made from.
class StageLog {
public:
    /// The rows of a *reference side* are only looked up, as the versions of a temporal join are. They are not tallied.
    explicit StageLog(bool hasReferenceSide = false) : m_hasReferenceSide(hasReferenceSide) {}

    void add(LoggedRow row, std::span<const Seq> origins, const Values& values);
    void decide(Seq row, Outcome outcome, Seq other, Position when);
    void forgetBefore(Position position);

    Seq firstSeq() const { return m_first; }
    Seq lastSeq() const { return m_rows.endIndex(); }
    /// The last row that had come by then.
    Seq lastBy(Position position) const;
    bool has(Seq seq) const { return seq >= m_first && seq <= lastSeq(); }
    const LoggedRow& row(Seq seq) const { return m_rows[seq - 1]; }
    const Ruling& ruling(Seq seq) const { return m_rulings[static_cast<std::size_t>(seq - m_first)]; }
    bool isReference(const LoggedRow& row) const { return m_hasReferenceSide && row.side == 1; }
    /// For a source, it is the record. `origins` is emptied first.
    void readOrigins(Seq seq, std::vector<Seq>& origins) const;
    Values valuesOf(Seq seq) const;
    /// Both at once, into memory that is used again.
    void read(Seq seq, std::vector<Seq>& origins, Values& values) const;
    OutcomeTally tallyAt(Position position) const;

    SharedLog<Level> watermarks;
    /// Now and then, how much the stage holds.
    SharedLog<Level> sizes;

private:
    /// Bytes that never move. A copy shares them, and goes on in a block of its own.
    class Arena {
    public:
        Arena() = default;
        Arena(const Arena& other) : m_blocks(other.m_blocks) {}
        Arena(Arena&&) = default;
        Arena& operator=(const Arena&) = delete;
        Arena& operator=(Arena&&) = default;
        ~Arena() = default;

        /// Room for at least so many bytes, of which `keepUpTo` then says how many were used.
        char* room(std::size_t size, Seq row);
        void keepUpTo(const char* end) { m_free = m_free.subspan(static_cast<std::size_t>(end - m_free.data())); }
        void forgetBefore(Seq row);

    private:
        /// Each with its first row.
        std::deque<std::pair<Seq, std::shared_ptr<std::vector<char>>>> m_blocks;
        std::span<char> m_free;
    };

    bool m_hasReferenceSide;
    Seq m_first = 1;
    SharedLog<LoggedRow> m_rows;
    std::deque<Ruling> m_rulings;
    Arena m_arena;

    OutcomeTally m_tally{};
    Position m_lastChange;
};

} // namespace tidemark
