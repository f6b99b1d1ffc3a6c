#include "history/stage_log.h"

#include <bit>

namespace tidemark {
namespace {

// A row's values take about a tenth of their usual room once they are packed.

void putNumber(std::string& bytes, __uint128_t number) {
    for (; number >= 0x80; number >>= 7)
        bytes += static_cast<char>(number | 0x80);
    bytes += static_cast<char>(number);
}

template <typename Number = std::uint64_t>
Number takeNumber(const char*& at) {
    Number number = 0;
    for (int shift = 0;; shift += 7) {
        const auto byte = static_cast<unsigned char>(*at++);
        number |= static_cast<Number>(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
}

void putValues(std::string& bytes, const Values& values) {
    putNumber(bytes, values.size());
    for (const Value& value : values) {
        bytes += static_cast<char>(value.shape());
        if (value.shape() == Value::Shape::Whole) {
            putNumber(bytes,
                      static_cast<__uint128_t>(value.whole()) << 1 ^ static_cast<__uint128_t>(value.whole() >> 127));
        } else if (value.shape() == Value::Shape::Real) {
            putNumber(bytes, std::bit_cast<std::uint64_t>(value.real()));
        } else if (value.shape() == Value::Shape::Text) {
            putNumber(bytes, value.text().size());
            bytes += value.text();
        } else if (value.shape() == Value::Shape::List) {
            putValues(bytes, value.list());
        }
    }
}

Values takeValues(const char*& at) {
    Values values(takeNumber(at));
    for (Value& value : values) {
        const auto shape = static_cast<Value::Shape>(*at++);
        if (shape == Value::Shape::Whole) {
            const auto folded = takeNumber<__uint128_t>(at);
            value = Value::ofWhole(static_cast<Int128>(folded >> 1 ^ -(folded & 1)));
        } else if (shape == Value::Shape::Real) {
            value = Value::ofReal(std::bit_cast<double>(takeNumber(at)));
        } else if (shape == Value::Shape::Text) {
            const std::size_t length = takeNumber(at);
            value = Value::ofText({std::exchange(at, at + length), length});
        } else if (shape == Value::Shape::List) {
            value = Value::ofList(takeValues(at));
        }
    }
    return values;
}

std::int64_t& countIn(OutcomeTally& tally, Outcome outcome) {
    return tally[static_cast<std::size_t>(outcome)];
}

} // namespace

std::int64_t levelAt(const SharedLog<Level>& levels, Position position) {
    const std::int64_t next = levels.partitionPoint([&](const Level& level) { return level.when <= position; });
    return next == levels.beginIndex() ? kNoWatermark : levels[next - 1].value;
}

const char* StageLog::Arena::keep(std::string_view bytes, Seq row) {
    constexpr std::size_t kBlockSize = 1 << 16;
    if (bytes.size() > m_free.size())
        m_free =
            *m_blocks.emplace_back(row, std::make_shared<std::vector<char>>(std::max(kBlockSize, bytes.size()))).second;
    std::ranges::copy(bytes, m_free.begin());
    return std::exchange(m_free, m_free.subspan(bytes.size())).data();
}

void StageLog::Arena::forgetBefore(Seq row) {
    while (m_blocks.size() > 1 && m_blocks[1].first <= row)
        m_blocks.pop_front();
}

void StageLog::add(LoggedRow row, std::span<const Seq> origins, const Values& values) {
    m_scratch.clear();
    putNumber(m_scratch, origins.size());
    for (const Seq origin : origins)
        putNumber(m_scratch, static_cast<std::uint64_t>(origin));
    putValues(m_scratch, values);
    row.packed = m_arena.keep(m_scratch, lastSeq() + 1);
    m_rows.push(row);
    m_rulings.push_back({m_lastChange = row.when});
    countIn(m_tally, Outcome::Waiting) += isReference(row) ? 0 : 1;
}

void StageLog::decide(Seq row, Outcome outcome, Seq other, Position when) {
    // A forgotten row is taken to have been waiting, unless it is merely used once more.
    if (row < m_first) {
        if (outcome != Outcome::Passed || countIn(m_tally, Outcome::Waiting) > 0) {
            countIn(m_tally, Outcome::Waiting) = std::max<std::int64_t>(countIn(m_tally, Outcome::Waiting) - 1, 0);
            ++countIn(m_tally, outcome);
        }
        return;
    }
    Ruling& ruling = m_rulings[static_cast<std::size_t>(row - m_first)];
    if (outcome == Outcome::Passed && ruling.outcome != Outcome::Waiting)
        return;
    if (!m_hasReferenceSide || this->row(row).side == 0) {
        --countIn(m_tally, ruling.outcome);
        ++countIn(m_tally, outcome);
    }
    ruling.hadPassed = ruling.outcome == Outcome::Passed;
    ruling.when = m_lastChange = when;
    ruling.other = other & 0x7fff'ffff'ffff;
    ruling.outcome = outcome;
}

void StageLog::forgetBefore(Position position) {
    const Seq first = std::max(m_first, lastBy(position) + 1);
    m_rulings.erase(m_rulings.begin(), m_rulings.begin() + (first - m_first));
    m_first = first;
    m_rows.forgetBefore(first - 1);
    m_arena.forgetBefore(first);
    for (SharedLog<Level>* levels : {&watermarks, &sizes})
        levels->forgetBefore(levels->partitionPoint([&](const Level& level) { return level.when <= position; }) - 1);
}

Seq StageLog::lastBy(Position position) const {
    return m_rows.partitionPoint([&](const LoggedRow& row) { return row.when <= position; });
}

void StageLog::readOrigins(Seq seq, std::vector<Seq>& origins) const {
    const char* at = row(seq).packed;
    origins.resize(takeNumber(at));
    for (Seq& origin : origins)
        origin = static_cast<Seq>(takeNumber(at));
}

Values StageLog::valuesOf(Seq seq) const {
    const char* at = row(seq).packed;
    for (std::uint64_t origins = takeNumber(at); origins > 0; --origins)
        takeNumber(at);
    return takeValues(at);
}

OutcomeTally StageLog::tallyAt(Position position) const {
    OutcomeTally tally = m_tally;
    if (position >= m_lastChange)
        return tally;
    const Seq last = lastBy(position);
    for (Seq seq = m_first; const Ruling& ruling : m_rulings) {
        if (ruling.when > position && !isReference(row(seq))) {
            --countIn(tally, ruling.outcome);
            countIn(tally, ruling.at(position)) += seq <= last ? 1 : 0;
        }
        ++seq;
    }
    return tally;
}

} // namespace tidemark
