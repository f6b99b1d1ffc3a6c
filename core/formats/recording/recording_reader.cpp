#include "formats/recording/recording_reader.h"

#include "model/packing.h"

#include <algorithm>

namespace tidemark {

Expected<bool> RecordingSurvey::advance() {
    constexpr int kFramesAtOnce = 8192;
    for (int count = 0; count < kFramesAtOnce; ++count) {
        const Expected<bool> more = m_frames.next();
        if (more != true) {
            if (m_scenario.empty())
                return more ? failure("it ends before its scenario") : more;
            std::ranges::sort(m_triggers, {}, [](const Mark& mark) { return std::pair(mark.after, mark.at); });
            return false;
        }
        if (m_frames.kind() == FrameKind::Scenario) {
            m_scenario = m_frames.payload();
        } else if (m_frames.kind() == FrameKind::Trigger) {
            Unpacker payload(m_frames.payload());
            const Mark trigger{payload.signedNumber(), fromMicros(payload.signedNumber()), MarkKind::ManualTrigger};
            if (trigger.at != kPlusInfinity)
                m_triggers.push_back(trigger);
        }
    }
    return true;
}

RecordingReader::RecordingReader(std::istream& in, std::vector<std::optional<InputId>> inputs,
                                 const std::vector<Mark>& triggers)
    : m_frames(in), m_inputs(std::move(inputs)), m_layouts(m_inputs.size()),
      m_triggers(triggers.begin(), triggers.end()) {}

Expected<bool> RecordingReader::read(RawBatch& batch) {
    Expected<bool> more = m_frames.next();
    if (more != true) {
        addTriggersBefore(kPlusInfinity, batch);
        return more;
    }
    const FrameKind kind = m_frames.kind();
    const bool isOfInput = kind == FrameKind::Layout || kind == FrameKind::Record || kind == FrameKind::Mark;
    if (kind == FrameKind::Scenario || kind == FrameKind::Trigger || (!isOfInput && m_frames.maySkipUnknown()))
        return true;
    Unpacker payload(m_frames.payload());
    const std::uint64_t input = payload.unsignedNumber();
    bool isSound = input < m_inputs.size();
    if (isSound && kind == FrameKind::Layout)
        readLayout(payload, input);
    else if (isSound && kind == FrameKind::Record)
        isSound = readRecord(payload, input, batch);
    else
        isSound = isSound && kind == FrameKind::Mark && readMark(payload, input, batch);
    if (!isSound || payload.overran())
        return m_frames.damage();
    return true;
}

bool RecordingReader::readRecord(Unpacker& payload, std::size_t input, RawBatch& batch) {
    RawRecord record{.line = payload.signedNumber(), .received = fromMicros(payload.signedNumber())};
    const std::uint64_t dateOrder = payload.unsignedNumber();
    record.text = payload.text();
    if (!payload.atEnd())
        unpackExtras(payload, record);
    if (payload.overran() || !isFinite(record.received) || dateOrder > static_cast<std::uint64_t>(DateOrder::YearFirst))
        return false;
    addTriggersBefore(kPlusInfinity, batch);
    ++m_records;
    if (m_inputs[input]) {
        record.input = *m_inputs[input];
        record.dateOrder = static_cast<DateOrder>(dateOrder);
        batch.add(record, m_layouts[input]);
    }
    return true;
}

bool RecordingReader::readMark(Unpacker& payload, std::size_t input, RawBatch& batch) {
    const std::uint64_t kind = payload.unsignedNumber();
    const Timestamp at = fromMicros(payload.signedNumber());
    const std::string_view partition = payload.text();
    const std::string_view note = payload.atEnd() ? "" : payload.text();
    const bool isKnown = kind <= static_cast<std::uint64_t>(MarkKind::PartitionGone);
    if (payload.overran() || at == kPlusInfinity || (!isKnown && !m_frames.maySkipUnknown()))
        return false;
    addTriggersBefore(at, batch);
    if (m_inputs[input] && isKnown)
        batch.addMark(
            {{.at = at, .kind = static_cast<MarkKind>(kind), .input = *m_inputs[input], .note = std::string(note)},
             std::string(partition)});
    else
        batch.addMark({{.at = at}});
    return true;
}

void RecordingReader::readLayout(Unpacker& payload, std::size_t input) {
    m_layouts[input].reset();
    if (payload.atEnd())
        return;
    CsvLayout layout{static_cast<char>(payload.unsignedNumber())};
    const std::uint64_t style = payload.unsignedNumber();
    while (!payload.atEnd()) {
        layout.columns.emplace_back(payload.text());
        layout.habits.push_back(style == kHabitsByColumn ? ColumnHabits{static_cast<char>(payload.unsignedNumber()),
                                                                        payload.unsignedNumber() != 0}
                                                         : ColumnHabits{style == 1 ? ',' : '\0'});
    }
    m_layouts[input] = std::make_shared<const CsvLayout>(std::move(layout));
}

void RecordingReader::addTriggersBefore(Timestamp time, RawBatch& batch) {
    for (; !m_triggers.empty(); m_triggers.pop_front()) {
        if (std::pair(m_triggers.front().after, m_triggers.front().at) >= std::pair(m_records, time))
            return;
        batch.addMark({m_triggers.front()});
    }
}

} // namespace tidemark
