#include "history/stage_log.h"

#include <bit>

#include <cstring>

namespace tidemark {
namespace {

// A row's values take about a third of their usual room once they are packed.

constexpr std::size_t kLongestNumber = 19;

template <typename Number>
void putNumber(char*& at, Number number) {
    for (; number >= 0x80; number >>= 7)
        *at++ = static_cast<char>(number | 0x80);
    *at++ = static_cast<char>(number);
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

std::size_t mostBytesOf(const Values& values) {
    std::size_t bytes = kLongestNumber + values.size() * (kLongestNumber + 1);
    for (const Value& value : values)
        bytes += value.shape() == Value::Shape::Text   ? value.text().size()
                 : value.shape() == Value::Shape::List ? mostBytesOf(value.list())
                                                       : 0;
    return bytes;
}

/// A number is its shape, with the count of its bytes in the upper half, and then those bytes.
void putValues(char*& at, const Values& values) {
    putNumber(at, values.size());
    for (const Value& value : values) {
        const Value::Shape shape = value.shape();
        if (shape == Value::Shape::Whole || shape == Value::Shape::Real) {
            const Int128 bits =
                shape == Value::Shape::Whole ? value.whole() : std::bit_cast<std::int64_t>(value.real());
            const auto low = static_cast<std::int64_t>(bits);
            const int size =
                low != bits ? 16
                            : static_cast<int>(std::bit_width(static_cast<std::uint64_t>(low ^ low >> 63))) / 8 + 1;
            *at = static_cast<char>(static_cast<int>(shape) | (size - 1) << 4);
            std::memcpy(at + 1, &bits, sizeof(bits));
            at += size + 1;
            continue;
        }
        *at++ = static_cast<char>(shape);
        if (shape == Value::Shape::Text) {
            putNumber(at, value.text().size());
            at = std::ranges::copy(value.text(), at).out;
        } else if (shape == Value::Shape::List) {
            putValues(at, value.list());
        }
    }
}

void takeValues(const char*& at, Values& values) {
    values.resize(takeNumber(at));
    for (Value& value : values) {
        const auto head = static_cast<unsigned char>(*at++);
        const auto shape = static_cast<Value::Shape>(head & 15);
        if (shape == Value::Shape::Whole || shape == Value::Shape::Real) {
            const int size = (head >> 4) + 1;
            __uint128_t bytes = 0;
            std::memcpy(&bytes, std::exchange(at, at + size), sizeof(bytes));
            const Int128 bits = static_cast<Int128>(bytes << (128 - 8 * size)) >> (128 - 8 * size);
            value = shape == Value::Shape::Whole
                        ? Value::ofWhole(bits)
                        : Value::ofReal(std::bit_cast<double>(static_cast<std::int64_t>(bits)));
        } else if (shape == Value::Shape::Text) {
            const std::size_t length = takeNumber(at);
            value = Value::ofText({std::exchange(at, at + length), length});
        } else if (shape == Value::Shape::List) {
            Values parts;
            takeValues(at, parts);
            value = Value::ofList(std::move(parts));
        } else {
            value = {};
        }
    }
}

std::int64_t& countIn(OutcomeTally& tally, Outcome outcome) {
    return tally[static_cast<std::size_t>(outcome)];
}

} // namespace

std::int64_t levelAt(const SharedLog<Level>& levels, Position position) {
    const std::int64_t next = levels.partitionPoint([&](const Level& level) { return level.when <= position; });
    return next == levels.beginIndex() ? kNoWatermark : levels[next - 1].value;
}

char* StageLog::Arena::room(std::size_t size, Seq row) {
    constexpr std::size_t kBlockSize = 1 << 16;
    if (size > m_free.size())
        m_free = *m_blocks.emplace_back(row, std::make_shared<std::vector<char>>(std::max(kBlockSize, size))).second;
    return m_free.data();
}

void StageLog::Arena::forgetBefore(Seq row) {
    while (m_blocks.size() > 1 && m_blocks[1].first <= row)
        m_blocks.pop_front();
}

void StageLog::add(LoggedRow row, std::span<const Seq> origins, const Values& values) {
    char* at = m_arena.room((origins.size() + 1) * kLongestNumber + mostBytesOf(values), lastSeq() + 1);
    row.packed = at;
    putNumber(at, origins.size());
    for (const Seq origin : origins)
        putNumber(at, static_cast<std::uint64_t>(origin));
    putValues(at, values);
    m_arena.keepUpTo(at);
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
    Values values;
    takeValues(at, values);
    return values;
}

void StageLog::read(Seq seq, std::vector<Seq>& origins, Values& values) const {
    const char* at = row(seq).packed;
    origins.resize(takeNumber(at));
    for (Seq& origin : origins)
        origin = static_cast<Seq>(takeNumber(at));
    takeValues(at, values);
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
