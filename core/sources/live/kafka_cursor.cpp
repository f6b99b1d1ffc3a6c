#include "sources/live/kafka_cursor.h"

#include "model/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace tidemark {

KafkaCursor::Verdict KafkaCursor::meet(std::int64_t offset, std::size_t fingerprint) {
    if (std::exchange(m_isChecking, false) && m_last && offset == m_last->offset)
        return fingerprint == m_last->fingerprint ? Verdict::Skip : Verdict::StartOver;
    land(offset);
    m_position = offset + 1;
    m_last = {offset, fingerprint};
    return Verdict::Take;
}

void KafkaCursor::reachEnd(std::int64_t offset) {
    m_isChecking = false;
    land(offset);
    m_position = offset;
}

void KafkaCursor::land(std::int64_t offset) {
    if (!std::exchange(m_hasStartedOver, false) || m_position < 0 || offset == m_position)
        return;
    m_last.reset();
    m_warning =
        offset > m_position
            ? fmt::format("{} deleted before being read, at offsets {} to {}",
                          countOf(offset - m_position, "record") + (offset - m_position == 1 ? " was" : " were"),
                          m_position, offset - 1)
            : fmt::format("it was made anew or cut back after offset {}, and is read again from offset {}; "
                          "records may be missing or repeated",
                          m_position - 1, offset);
}

std::optional<std::int64_t> KafkaCursor::beginCheck() {
    m_isChecking = canCheck();
    return m_isChecking ? std::optional(m_last->offset) : std::nullopt;
}

void KafkaCursor::startOver() {
    m_isChecking = false;
    m_hasStartedOver = true;
}

} // namespace tidemark
