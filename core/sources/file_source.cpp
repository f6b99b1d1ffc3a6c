#include "sources/file_source.h"

#include "formats/records/date_order_survey.h"
#include "formats/records/field_value.h"
#include "model/text.h"
#include "sources/batch_size.h"
#include "sources/framer_settings.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

namespace tidemark {
namespace {

constexpr std::size_t kBufferBytes = std::size_t{128} << 10;
/// Small, so that a batch stays near its size even if the bytes unpack to many times theirs.
constexpr std::size_t kSliceBytes = std::size_t{16} << 10;
constexpr int kMostSlicesPerRead = 64;

void scanRecords(const RawBatch& batch, DateOrderSurvey& survey) {
    for (std::size_t index = 0; index < batch.size(); ++index)
        survey.scan(batch[index].text);
}

} // namespace

Expected<std::unique_ptr<FileSource>> FileSource::open(const InputSettings& input, InputId id) {
    const std::string& path = input.source.path;
    Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    struct stat status {};
    if (!file || fstat(file.get(), &status) != 0)
        return failure("cannot open {}: {}", path, systemError());
    if (S_ISDIR(status.st_mode))
        return failure("cannot open {}: it is a folder", path);
    return std::make_unique<FileSource>(std::move(file), status.st_size, input, id);
}

FileSource::FileSource(Descriptor file, std::int64_t size, InputSettings input, InputId id)
    : m_file(std::move(file)), m_input(std::move(input)), m_framer(framerSettings(m_input.source, id)), m_size(size),
      m_buffer(kBufferBytes) {}

Expected<ReadState> FileSource::read(RawBatch& batch) {
    if (m_error)
        return tl::unexpected(*m_error);
    Expected<ReadState> state = frame(batch);
    settleDateOrder(batch);
    if (state)
        return state;
    m_error = Error{fmt::format("cannot read {}: {}", m_input.source.path, state.error().message)};
    if (batch.empty())
        return tl::unexpected(*m_error);
    return ReadState::More;
}

std::optional<double> FileSource::progress() const {
    return m_bytesFramed >= m_size ? 1 : static_cast<double>(m_bytesFramed) / static_cast<double>(m_size);
}

std::vector<std::string> FileSource::takeWarnings() {
    std::vector<std::string> warnings = m_framer.takeWarnings();
    for (std::string& warning : warnings)
        warning = fmt::format("input {}: {}", quotedExcerpt(m_input.name), warning);
    return warnings;
}

Expected<ReadState> FileSource::frame(RawBatch& batch) {
    for (int slices = 0; slices < kMostSlicesPerRead && !isFull(batch); ++slices) {
        if (m_unframed.empty()) {
            if (const Expected<void> filled = fillBuffer(); !filled)
                return tl::unexpected(filled.error());
            if (m_unframed.empty())
                return m_framer.finish(batch).map([] { return ReadState::Ended; });
        }
        const std::string_view slice = m_unframed.substr(0, kSliceBytes);
        m_unframed.remove_prefix(slice.size());
        m_bytesFramed += std::ssize(slice);
        if (const Expected<void> framed = m_framer.push(slice, batch); !framed)
            return tl::unexpected(framed.error());
    }
    return ReadState::More;
}

Expected<void> FileSource::fillBuffer() {
    ssize_t count = 0;
    do {
        count = ::read(m_file.get(), m_buffer.data(), m_buffer.size());
    } while (count < 0 && errno == EINTR);
    if (count < 0)
        return failure("{}", systemError());
    m_unframed = {m_buffer.data(), static_cast<std::size_t>(count)};
    return {};
}

/// The date that settles the order of day and month may come last, so the first date has the whole file surveyed.
void FileSource::settleDateOrder(RawBatch& batch) {
    if (batch.empty())
        return;
    // Dashes are everywhere, so dates with dashes are sought only at the start.
    const bool isFirst = !std::exchange(m_hasDelivered, true);
    if (!m_dateOrder && (isFirst || batch.bytes().find('/') != std::string_view::npos)) {
        DateOrderSurvey survey;
        scanRecords(batch, survey);
        if (survey.sawDate())
            m_dateOrder = surveyDates();
    }
    for (std::size_t index = 0; m_dateOrder && index < batch.size(); ++index)
        batch.setDateOrder(index, *m_dateOrder);
}

DateOrder FileSource::surveyDates() const {
    const auto again = open(m_input, 0);
    DateOrderSurvey survey;
    RawBatch batch;
    for (bool more = again.has_value(); more; batch.clear()) {
        more = (*again)->frame(batch) == ReadState::More;
        scanRecords(batch, survey);
    }
    return survey.order();
}

} // namespace tidemark
