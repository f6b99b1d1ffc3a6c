#include "formats/recording/recording_writer.h"

#include "model/packing.h"

#include <fcntl.h>

namespace tidemark {

Expected<RecordingWriter> RecordingWriter::create(const std::string& path) {
    Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666));
    if (!file)
        return failure("cannot record to {}: {}", path, systemError());
    return RecordingWriter(path, std::move(file));
}

RecordingWriter::RecordingWriter(std::string path, Descriptor file)
    : m_path(std::move(path)), m_file(std::move(file)),
      m_pending(fmt::format("{}{}\n", kRecordingMagic, kRecordingVersion)) {}

void RecordingWriter::add(const RawBatch& batch) {
    std::size_t index = 0;
    const auto addRecordsUpTo = [&](std::size_t end) {
        for (; index < end; ++index)
            addRecord(batch[index], batch.layout(index));
    };
    for (const RawMark& mark : batch.marks()) {
        addRecordsUpTo(static_cast<std::size_t>(mark.mark.after));
        addMark(mark);
    }
    addRecordsUpTo(batch.size());
}

void RecordingWriter::addRecord(const RawRecord& record, const std::shared_ptr<const CsvLayout>& layout) {
    if (std::shared_ptr<const CsvLayout>& current = m_layouts[record.input]; current != layout) {
        current = layout;
        addLayout(record.input, layout.get());
    }
    m_payload.clear();
    packUnsigned(m_payload, record.input);
    packSigned(m_payload, record.line);
    packSigned(m_payload, toMicros(record.received));
    packUnsigned(m_payload, static_cast<std::uint64_t>(record.dateOrder));
    packOptionalText(m_payload, record.text);
    if (!record.fault.empty() || record.envelope != Envelope())
        packExtras(m_payload, record);
    appendFrame(m_pending, FrameKind::Record, m_payload);
}

void RecordingWriter::addLayout(InputId input, const CsvLayout* layout) {
    m_payload.clear();
    packUnsigned(m_payload, input);
    if (layout != nullptr) {
        packUnsigned(m_payload, static_cast<std::uint8_t>(layout->separator));
        packUnsigned(m_payload, layout->decimalComma ? 1 : 0);
        for (const std::string& column : layout->columns)
            packOptionalText(m_payload, column);
    }
    appendFrame(m_pending, FrameKind::Layout, m_payload);
}

void RecordingWriter::addMark(const RawMark& mark) {
    m_payload.clear();
    packUnsigned(m_payload, mark.mark.input);
    packUnsigned(m_payload, static_cast<std::uint64_t>(mark.mark.kind));
    packSigned(m_payload, toMicros(mark.mark.at));
    packOptionalText(m_payload, mark.partition);
    appendFrame(m_pending, FrameKind::Mark, m_payload);
}

void RecordingWriter::addTrigger(Seq after, Timestamp at) {
    m_payload.clear();
    packSigned(m_payload, after);
    packSigned(m_payload, toMicros(at));
    appendFrame(m_pending, FrameKind::Trigger, m_payload);
}

Expected<void> RecordingWriter::flush() {
    for (std::string_view rest = m_pending; !rest.empty();) {
        const ssize_t count = write(m_file.get(), rest.data(), rest.size());
        if (count < 0 && errno != EINTR)
            return writeError();
        rest.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    }
    m_pending.clear();
    return {};
}

Expected<void> RecordingWriter::finish() {
    return flush().and_then([this]() -> Expected<void> {
        // A pipe or a device has no disk to wait for.
        if (fdatasync(m_file.get()) != 0 && errno != EINVAL)
            return writeError();
        return {};
    });
}

tl::unexpected<Error> RecordingWriter::writeError() const {
    return failure("cannot record to {}: {}. The recording ends at its last whole record", m_path, systemError());
}

} // namespace tidemark
