#include "model/raw_batch.h"

#include "model/packing.h"

#include <algorithm>
#include <fmt/format.h>
#include <span>

namespace tidemark {
namespace {

constexpr std::uint64_t kOffsetMask = (std::uint64_t{1} << 40) - 1;
constexpr std::uint64_t kLayoutMask = (std::uint64_t{1} << 24) - 1;

} // namespace

std::string describePlace(const RawRecord& record) {
    const Envelope& envelope = record.envelope;
    if (envelope.partition && envelope.offset)
        return fmt::format("{}partition {}, offset {}",
                           envelope.topic ? fmt::format("topic {}, ", *envelope.topic) : "", *envelope.partition,
                           *envelope.offset);
    return fmt::format("{}{}line {}", envelope.file, envelope.file.empty() ? "" : ", ", record.line);
}

void packExtras(std::string& bytes, const RawRecord& record) {
    packOptionalText(bytes, record.fault);
    packOptionalText(bytes, record.envelope.topic);
    packOptionalText(bytes, record.envelope.key);
    packSigned(bytes, record.envelope.partition.value_or(-1));
    packSigned(bytes, toMicros(record.envelope.timestamp));
    packSigned(bytes, record.envelope.offset.value_or(-1));
    packOptionalText(bytes, record.envelope.headers);
    packOptionalText(bytes, record.envelope.file);
    packUnsigned(bytes, record.envelope.isTombstone ? 1 : 0);
    packOptionalText(bytes, record.envelope.parent);
}

void unpackExtras(Unpacker& bytes, RawRecord& record) {
    record.fault = bytes.text();
    record.envelope.topic = bytes.optionalText();
    record.envelope.key = bytes.optionalText();
    if (const std::int64_t partition = bytes.signedNumber(); partition >= 0)
        record.envelope.partition = partition;
    record.envelope.timestamp = fromMicros(bytes.signedNumber());
    if (bytes.atEnd()) // as in older recordings
        return;
    if (const std::int64_t offset = bytes.signedNumber(); offset >= 0)
        record.envelope.offset = offset;
    record.envelope.headers = bytes.text();
    record.envelope.file = bytes.text();
    record.envelope.isTombstone = bytes.unsignedNumber() != 0;
    record.envelope.parent = bytes.atEnd() ? "" : bytes.text();
}

void RawBatch::addText(std::string_view text, InputId input, std::int64_t line,
                       const std::shared_ptr<const CsvLayout>& layout) {
    Entry& entry = m_entries.emplace_back();
    entry.line = line;
    entry.received = kMinusInfinity;
    entry.offset = m_used & kOffsetMask;
    entry.layout = indexOf(layout) & kLayoutMask;
    entry.length = static_cast<std::uint32_t>(text.size());
    entry.input = input;
    appendBytes(text);
}

void RawBatch::add(const RawRecord& record, const std::shared_ptr<const CsvLayout>& layout) {
    addText(record.text, record.input, record.line, layout);
    m_entries.back().received = record.received;
    m_entries.back().dateOrder = record.dateOrder;
    if (record.fault.empty() && record.envelope == Envelope())
        return;
    thread_local std::string extras;
    extras.clear();
    packExtras(extras, record);
    appendBytes(extras);
}

void RawBatch::append(const RawBatch& other, std::size_t from, std::size_t to) {
    if (from == to)
        return;
    const std::size_t start = other.m_entries[from].offset;
    m_entries.insert(m_entries.end(), other.m_entries.data() + from, other.m_entries.data() + to);
    for (Entry& entry : std::span(m_entries).last(to - from)) {
        entry.layout = indexOf(other.m_layouts[entry.layout]) & kLayoutMask;
        entry.offset = (m_used + entry.offset - start) & kOffsetMask;
    }
    appendBytes({other.m_bytes.data() + start, other.endOf(to - 1) - start});
}

void RawBatch::addMark(RawMark mark) {
    mark.mark.after = std::ssize(m_entries);
    m_marks.push_back(std::move(mark));
}

void RawBatch::clear() {
    m_used = 0;
    m_entries.clear();
    m_layouts.clear();
    m_marks.clear();
}

void RawBatch::shrinkToFit() {
    m_bytes.resize(m_used + kPadding);
    m_bytes.shrink_to_fit();
    m_entries.shrink_to_fit();
}

RawRecord RawBatch::operator[](std::size_t index) const {
    return recordOf(m_entries[index], m_bytes.data(), endOf(index));
}

RawRecord RawBatch::recordOf(const Entry& entry, const char* bytes, std::size_t end) {
    RawRecord record{.text = {bytes + entry.offset, entry.length},
                     .input = entry.input,
                     .line = entry.line,
                     .received = entry.received,
                     .dateOrder = entry.dateOrder};
    const std::size_t textEnd = entry.offset + std::size_t{entry.length};
    if (textEnd != end) {
        Unpacker extras({bytes + textEnd, end - textEnd});
        unpackExtras(extras, record);
    }
    return record;
}

void RawBatch::appendBytes(std::string_view bytes) {
    const std::size_t needed = m_used + bytes.size() + kPadding;
    if (needed > m_bytes.size())
        m_bytes.resize(std::max(needed, 2 * m_bytes.size()));
    std::copy_n(bytes.data(), bytes.size(), m_bytes.data() + m_used);
    m_used += bytes.size();
}

std::uint64_t RawBatch::indexOf(const std::shared_ptr<const CsvLayout>& layout) {
    if (m_layouts.empty() || m_layouts.back() != layout)
        m_layouts.push_back(layout);
    return m_layouts.size() - 1;
}

PackedRawBatch::PackedRawBatch(const RawBatch& batch)
    : m_bytes(batch.m_bytes.data(), batch.m_bytes.data() + batch.m_used + RawBatch::kPadding),
      m_layouts(batch.m_layouts) {
    const RawBatch::Entry* entries = batch.m_entries.data();
    const std::size_t count = batch.size();
    m_offsets = {count + 1, [&](std::size_t index) { return index < count ? entries[index].offset : batch.m_used; }};
    m_lengths = {count, [=](std::size_t index) { return entries[index].length; }};
    m_lines = {count, [=](std::size_t index) { return entries[index].line; }};
    m_received = {count, [=](std::size_t index) { return toMicros(entries[index].received); }};
    m_layoutIndexes = {count, [=](std::size_t index) { return std::uint64_t{entries[index].layout}; }};
    m_inputs = {count, [=](std::size_t index) { return entries[index].input; }};
    m_dateOrders = {count, [=](std::size_t index) { return entries[index].dateOrder; }};
}

RawRecord PackedRawBatch::operator[](std::size_t index) const {
    return RawBatch::recordOf({.line = m_lines.at(index),
                               .received = fromMicros(m_received.at(index)),
                               .length = m_lengths.at<std::uint32_t>(index),
                               .input = m_inputs.at<InputId>(index),
                               .dateOrder = m_dateOrders.at<DateOrder>(index)},
                              m_bytes.data() + m_offsets.at(index),
                              static_cast<std::size_t>(m_offsets.at(index + 1) - m_offsets.at(index)));
}

} // namespace tidemark
