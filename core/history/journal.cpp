#include "history/journal.h"

#include <algorithm>

namespace tidemark {
namespace {

/// A plain copy would keep the room that the text's buffer has to spare.
std::shared_ptr<const Batch> tightCopy(const Batch& batch) {
    auto copy = std::make_shared<Batch>();
    copy->append(batch, 0, batch.size());
    return copy;
}

} // namespace

Journal Journal::emptied() const {
    Journal journal(m_forgotten);
    if (m_forgotten > 0) {
        journal.m_firstArrival = m_firstArrival;
        journal.m_latestForgotten = m_latestForgotten;
    }
    return journal;
}

void Journal::append(const Batch& batch) {
    const Seq before = lastSeq();
    for (std::size_t from = 0; from < batch.size();) {
        const std::size_t to = std::min(batch.size(), from + kChunkSize - m_tail.size());
        m_tail.append(batch, from, to);
        from = to;
        if (m_tail.size() == kChunkSize) {
            m_chunks.push_back(tightCopy(m_tail));
            m_tail.clear();
        }
    }
    Seq seq = before;
    for (const Event& event : batch.events)
        summarise(event, ++seq);
    if (!batch.events.empty()) {
        m_firstArrival = m_firstArrival.value_or(batch.events.front().arrival);
        m_clock = std::max(m_clock, batch.events.back().arrival);
    }
    for (Mark mark : batch.marks) {
        mark.after += before;
        m_clock = std::max(m_clock, mark.at);
        if (mark.kind != MarkKind::ClockRan)
            m_marks.push_back(mark);
    }
}

void Journal::summarise(const Event& event, Seq seq) {
    if ((seq - 1 - m_base) % kBlockSize == 0)
        m_blocks.push({});
    EventBlock& block = m_blocks.back();
    if (!isEvent(event))
        return;
    if (event.time < block.earliest) {
        block.earliest = event.time;
        block.earliestSeq = seq;
    }
    if (event.time > block.latest) {
        block.latest = event.time;
        block.latestSeq = seq;
    }
}

void Journal::insertTrigger(Position position) {
    const auto later = std::ranges::find_if(m_marks, [&](const Mark& mark) { return !isReached(mark, position); });
    m_marks.insert(later, {.after = position.seq, .at = position.clock, .kind = MarkKind::ManualTrigger});
}

void Journal::forgetThrough(Seq seq) {
    if (seq <= m_forgotten)
        return;
    for (std::int64_t block = (m_forgotten - m_base) / kBlockSize; firstSeqOfBlock(block) <= seq; ++block)
        m_latestForgotten = std::max(m_latestForgotten, m_blocks[block].latest);
    m_forgotten = seq;
    const Seq chunks = (m_forgotten - m_chunkBase) / kChunkSize;
    m_chunks.erase(m_chunks.begin(), m_chunks.begin() + chunks);
    m_chunkBase += chunks * kChunkSize;
    m_blocks.forgetBefore((m_forgotten - m_base) / kBlockSize);
}

Position Journal::at(Timestamp clock) const {
    Seq taken = firstSeq() - 1;
    for (Seq later = lastSeq() + 1; later - taken > 1;) {
        const Seq middle = taken + (later - taken) / 2;
        (event(middle).arrival <= clock ? taken : later) = middle;
    }
    return {taken, std::min(clock, m_clock)};
}

RawRecord Journal::raw(Seq seq) const {
    const Place found = place(seq);
    return found.batch.raw[found.index];
}

const std::string& Journal::reason(Seq seq) const {
    const Place found = place(seq);
    return found.batch.reasonOf(found.index);
}

} // namespace tidemark
