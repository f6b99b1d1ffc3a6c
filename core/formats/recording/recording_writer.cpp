#include "formats/recording/recording_writer.h"

#include "formats/atomic_file.h"
#include "model/packing.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

namespace tidemark {
namespace {

/// Gives a file the first free name like `capture.1.tidemark`, and returns that. It is empty if that fails.
std::string moveAside(const std::filesystem::path& path) {
    for (int number = 1;; ++number) {
        const std::filesystem::path aside =
            path.parent_path() / fmt::format("{}.{}{}", path.stem().string(), number, path.extension().string());
        if (std::error_code error; !exists(symlink_status(aside, error)))
            return std::rename(path.c_str(), aside.c_str()) == 0 ? aside.string() : "";
    }
}

} // namespace

Expected<RecordingWriter> RecordingWriter::create(const std::string& path) {
    const std::filesystem::path target = resolvedPath(path);
    std::string notice;
    for (;;) {
        Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
        struct stat status {};
        if (!file || fstat(file.get(), &status) != 0)
            return failure("cannot record to {}: {}", path, systemError());
        // The lock lasts as long as the file is open.
        if (S_ISREG(status.st_mode) && flock(file.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
            return failure("cannot record to {}: another run is recording to it", path);
        if (!S_ISREG(status.st_mode) || status.st_size == 0) {
            RecordingWriter writer(path, std::move(file));
            writer.m_notice = std::move(notice);
            return writer;
        }
        const std::string aside = moveAside(target);
        if (aside.empty())
            return failure("cannot record to {}: the file that is there cannot be moved aside: {}", path,
                           systemError());
        notice = fmt::format("{} was already there, and is kept as {}", path, aside);
    }
}

RecordingWriter::RecordingWriter(std::string path, Descriptor file)
    : m_path(std::move(path)), m_file(std::move(file)),
      m_pending(fmt::format("{}{}\n", kRecordingMagic, kRecordingVersion)) {
    appendFrame(m_pending, FrameKind::Edge, "<");
}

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
        packUnsigned(m_payload, kHabitsByColumn);
        for (std::size_t column = 0; column < layout->columns.size(); ++column) {
            packOptionalText(m_payload, layout->columns[column]);
            packUnsigned(m_payload, static_cast<std::uint8_t>(layout->habits[column].decimalMark));
            packUnsigned(m_payload, layout->habits[column].naIsText ? 1 : 0);
        }
    }
    appendFrame(m_pending, FrameKind::Layout, m_payload);
}

void RecordingWriter::addMark(const RawMark& mark) {
    m_payload.clear();
    packUnsigned(m_payload, mark.mark.input);
    packUnsigned(m_payload, static_cast<std::uint64_t>(mark.mark.kind));
    packSigned(m_payload, toMicros(mark.mark.at));
    packOptionalText(m_payload, mark.partition);
    if (!mark.mark.note.empty())
        packOptionalText(m_payload, mark.mark.note);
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
    appendFrame(m_pending, FrameKind::Edge, ">");
    return flush().and_then([this]() -> Expected<void> {
        // A pipe or a device has no disk to wait for.
        if (fsync(m_file.get()) != 0 && errno != EINVAL)
            return writeError();
        return {};
    });
}

tl::unexpected<Error> RecordingWriter::writeError() const {
    return failure("cannot record to {}: {}. The recording ends at its last whole record", m_path, systemError());
}

} // namespace tidemark
