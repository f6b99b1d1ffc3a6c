#include "history/journal.h"

#include <algorithm>

namespace tidemark {

Journal::Journal(Seq recordsBefore)
    : m_base(recordsBefore), m_forgotten(recordsBefore), m_tailFirst(recordsBefore + 1) {}
Journal::Journal(const Journal&) = default;
Journal::Journal(Journal&&) noexcept = default;
Journal& Journal::operator=(const Journal&) = default;
Journal& Journal::operator=(Journal&&) noexcept = default;
Journal::~Journal() = default;

Journal Journal::emptied() const {
    Journal journal(m_forgotten);
    journal.m_fieldColumns = m_fieldColumns;
    if (m_forgotten > 0) {
        journal.m_firstArrival = m_firstArrival;
        journal.m_latestForgotten = m_latestForgotten;
    }
    return journal;
}

void Journal::append(const Batch& batch, const Journal* twin) {
    const Seq before = lastSeq();
    for (std::size_t from = 0; from < batch.size();) {
        const Seq end = chunkEnd(m_tailFirst);
        const std::size_t to = std::min(batch.size(), from + static_cast<std::size_t>(end - lastSeq()));
        m_tail.append(batch, from, to);
        from = to;
        if (lastSeq() == end)
            sealTail(twin);
    }
    Seq seq = before;
    for (const Event& event : batch.events)
        summarise(event, ++seq);
    if (!batch.events.empty() && isFinite(batch.events.back().arrival)) {
        // The rows of a job's lookup tables come before the clock starts.
        m_firstArrival =
            m_firstArrival.value_or(std::ranges::find_if(batch.events, isFinite, &Event::arrival)->arrival);
        m_clock = std::max(m_clock, batch.events.back().arrival);
    }
    for (Mark mark : batch.marks) {
        mark.after += before;
        m_clock = std::max(m_clock, mark.at);
        if (mark.kind != MarkKind::ClockRan)
            m_marks.push_back(mark);
    }
}

void Journal::sealTail(const Journal* twin) {
    const Chunk* same = twin != nullptr && twin->contains(lastSeq()) ? twin->chunkOf(lastSeq()) : nullptr;
    Chunk chunk{m_tailFirst, m_tailFirst, m_tail.events.back().arrival, nullptr,
                std::make_shared<const PackedEvents>(m_tail)};
    if (same != nullptr && same->textFirst <= m_tailFirst) {
        chunk.textFirst = same->textFirst;
        chunk.text = same->text;
    } else {
        chunk.text = std::make_shared<const PackedRawBatch>(m_tail.raw);
    }
    if (same != nullptr && same->eventsFirst == m_tailFirst && *same->events == *chunk.events)
        chunk.events = same->events;
    m_chunks.push_back(std::move(chunk));
    m_tailFirst = lastSeq() + 1;
    m_tail.clear();
}

void Journal::summarise(const Event& event, Seq seq) {
    if ((seq - 1 - m_base) % kBlockSize == 0)
        m_blocks.push({});
    EventBlock& block = m_blocks.back();
    if (!isEvent(event))
        return;
    block.ahead += isAheadOfArrival(event) ? 1 : 0;
    if (event.time < block.earliest) {
        block.earliest = event.time;
        block.earliestSeq = seq;
        block.earliestArrival = event.arrival;
    }
    if (event.time > block.latest) {
        block.latest = event.time;
        block.latestSeq = seq;
        block.latestArrival = event.arrival;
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
    m_chunks.erase(m_chunks.begin(), m_chunks.begin() + (seq / kChunkSize - m_forgotten / kChunkSize));
    m_forgotten = seq;
    if (seq == lastSeq()) {
        m_tail.clear();
        m_tailFirst = seq + 1;
    }
    m_blocks.forgetBefore((m_forgotten - m_base) / kBlockSize);
}

Position Journal::at(Timestamp clock) const {
    const auto chunk = std::ranges::upper_bound(m_chunks, clock, {}, &Chunk::lastArrival);
    const bool isInTail = chunk == m_chunks.end();
    Seq taken = std::max(firstSeq(), isInTail ? m_tailFirst : chunk->eventsFirst) - 1;
    for (Seq later = (isInTail ? lastSeq() : chunkEnd(chunk->eventsFirst)) + 1; later - taken > 1;) {
        const Seq middle = taken + (later - taken) / 2;
        const Timestamp arrival =
            isInTail ? event(middle).arrival : chunk->events->arrivalOf(chunk->eventIndex(middle));
        (arrival <= clock ? taken : later) = middle;
    }
    return {taken, std::min(clock, m_clock)};
}

std::span<const Cell> Journal::cells(Seq seq) const {
    const Chunk* chunk = chunkOf(seq);
    return chunk != nullptr ? chunk->events->cellsOf(chunk->eventIndex(seq)) : m_tail.cellsOf(tailIndex(seq));
}

RawRecord Journal::raw(Seq seq) const {
    const Chunk* chunk = chunkOf(seq);
    return chunk != nullptr ? (*chunk->text)[chunk->textIndex(seq)] : m_tail.raw[tailIndex(seq)];
}

const std::shared_ptr<const CsvLayout>& Journal::layout(Seq seq) const {
    const Chunk* chunk = chunkOf(seq);
    return chunk != nullptr ? chunk->text->layout(chunk->textIndex(seq)) : m_tail.raw.layout(tailIndex(seq));
}

const std::string& Journal::reason(Seq seq) const {
    const Chunk* chunk = chunkOf(seq);
    return chunk != nullptr ? chunk->events->reasonOf(chunk->eventIndex(seq)) : m_tail.reasonOf(tailIndex(seq));
}

std::span<const Event> Journal::events(Seq first, std::span<Event> buffer) const {
    const std::size_t count =
        std::min(buffer.size(), static_cast<std::size_t>(std::min(chunkEnd(first), lastSeq()) - first + 1));
    const Chunk* chunk = chunkOf(first);
    if (chunk == nullptr)
        return std::span(m_tail.events).subspan(tailIndex(first), count);
    chunk->events->unpack(chunk->eventIndex(first), buffer.first(count));
    return buffer.first(count);
}

} // namespace tidemark
