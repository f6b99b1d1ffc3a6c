#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

namespace tidemark {

/// Where reading stands in one Kafka partition. It makes sure that no record is skipped or repeated in silence.
class KafkaCursor {
public:
    enum class Verdict {
        Take,
        /// It was taken before.
        Skip,
        /// The partition is not the one that was being read, and has to be read from its start.
        StartOver
    };

    /// `fingerprint` stands for the record's content.
    Verdict meet(std::int64_t offset, std::size_t fingerprint);
    void reachEnd(std::int64_t offset);

    /// The topic may have been made anew. Gives the offset from which to read again, to find that out; none if there
    /// is no record to tell by.
    std::optional<std::int64_t> beginCheck();
    /// Reading is about to start again at the partition's first record.
    void startOver();

    bool canCheck() const { return m_last && !m_hasStartedOver; }
    bool hasStartedOver() const { return m_hasStartedOver; }

    /// The offset of the next record. Negative until it is known.
    std::int64_t position() const { return m_position; }

    /// What was missed or repeated, once. Empty if nothing was.
    std::string takeWarning() { return std::exchange(m_warning, {}); }

private:
    struct Landmark {
        std::int64_t offset;
        std::size_t fingerprint;
    };

    void land(std::int64_t offset);

    std::int64_t m_position = -1;
    std::optional<Landmark> m_last;
    bool m_isChecking = false;
    bool m_hasStartedOver = false;
    std::string m_warning;
};

} // namespace tidemark
