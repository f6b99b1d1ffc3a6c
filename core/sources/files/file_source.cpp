#include "sources/files/file_source.h"

#include "formats/output/escaping.h"
#include "formats/records/field_reader.h"
#include "model/text.h"
#include "sources/batch_size.h"
#include "sources/files/file_list.h"
#include "values/column_guesses.h"

#include <algorithm>
#include <filesystem>
#include <unistd.h>

namespace tidemark {
namespace {

/// Small, so that a batch stays near its size even if the bytes unpack to many times theirs.
constexpr std::size_t kSliceBytes = std::size_t{16} << 10;
constexpr int kMostStepsPerRead = 64;
constexpr std::size_t kMostFileWarnings = 50;
/// A file may unpack to this many times its size, which gzip alone never reaches, or to the least if that is more.
constexpr std::int64_t kMostGrowth = 2000;
constexpr std::int64_t kLeastUnpackedLimit = std::int64_t{64} << 20;

void scanRecords(const RawBatch& batch, const std::string& field, TimeSurvey& survey) {
    FieldReader reader({}, {{field}});
    for (std::size_t index = 0; index < batch.size() && !survey.isSettled(); ++index) {
        if (reader.read(batch, index) && !reader.wanted().front().isNull())
            survey.add(trimmed(reader.wanted().front().text));
    }
}

} // namespace

Expected<std::unique_ptr<FileSource>> FileSource::open(const InputSettings& input, InputId id) {
    Expected<std::vector<std::string>> paths = listFiles(input.source.path);
    if (!paths)
        return tl::unexpected(paths.error());
    if (paths->size() == 1 && access(paths->front().c_str(), R_OK) != 0)
        return failure("cannot open {}: {}", paths->front(), systemError());
    return std::make_unique<FileSource>(std::move(*paths), input, id);
}

FileSource::FileSource(std::vector<std::string> paths, InputSettings input, InputId id)
    : m_paths(std::move(paths)), m_input(std::move(input)), m_id(id) {
    for (const std::string& path : m_paths) {
        std::error_code error;
        const auto size = static_cast<std::int64_t>(std::filesystem::file_size(path, error));
        m_starts.push_back(m_starts.back() + (error ? 0 : size));
    }
}

Expected<ReadState> FileSource::read(RawBatch& batch) {
    const ReadState state = frame(batch);
    settleDateOrder(batch);
    if (state != ReadState::Ended || !m_error)
        return state;
    return batch.empty() ? Expected<ReadState>(tl::unexpected(*m_error)) : ReadState::More;
}

std::optional<double> FileSource::progress() const {
    const std::int64_t done = m_starts[m_index] + (m_file ? m_file->position() : 0);
    return done >= m_starts.back() ? 1 : static_cast<double>(done) / static_cast<double>(m_starts.back());
}

ReadState FileSource::frame(RawBatch& batch) {
    for (int steps = 0; steps < kMostStepsPerRead && !isFull(batch) && m_index < m_paths.size(); ++steps) {
        const bool isInStream = m_framer.has_value();
        const Expected<void> outcome = isInStream ? frameSlice(batch) : m_file ? openStream() : openFile();
        if (outcome)
            continue;
        fail(outcome.error());
        // What is wrong with one member of an archive need not be wrong with the next.
        if (isInStream && !m_member.empty() && m_file)
            endStream();
        else
            endFile();
    }
    return m_index < m_paths.size() ? ReadState::More : ReadState::Ended;
}

Expected<void> FileSource::openFile() {
    const RecordFormat format = m_input.source.format;
    m_unpackedBefore = 0;
    if (format == RecordFormat::Parquet && !isParquetFile(m_paths[m_index]))
        return failure("this is not a Parquet file");
    return FileBytes::open(m_paths[m_index], format == RecordFormat::Avro || format == RecordFormat::Protobuf)
        .map([this](std::unique_ptr<FileBytes>&& file) { m_file = std::move(file); });
}

Expected<void> FileSource::openStream() {
    const Expected<std::optional<std::string>> member = m_file->nextStream();
    if (!member)
        return tl::unexpected(member.error());
    if (!*member) {
        endFile();
        return {};
    }
    const std::string& path = m_paths[m_index];
    // A file goes by its path from the folder that the input names, or from the last one in its pattern that is spelled
    // out.
    const std::string& whole = m_input.source.path;
    const std::size_t wildcard = whole.find_first_of("*?[");
    const std::size_t common = wildcard == std::string::npos ? whole.size() : whole.rfind('/', wildcard) + 1;
    const std::string own = path == whole ? "" : spellBytes(path.substr(path.find_first_not_of('/', common)));
    m_member = **member;
    m_name = own + (own.empty() || m_member.empty() ? "" : "/") + m_member;

    SourceSettings source = m_input.source;
    source.path = m_member.empty() ? path : m_member;
    if (isParquetFile(path))
        source.format = RecordFormat::JsonLines;
    FramerSettings settings = framerSettings({.source = source, .fields = m_input.fields}, m_id);
    settings.file = m_name;
    m_framer.emplace(source, settings);
    if (m_folderFields.emplace(m_name).empty())
        m_folderFields.reset();
    return {};
}

Expected<void> FileSource::frameSlice(RawBatch& batch) {
    const Expected<std::string_view> bytes = m_unframed.empty() ? m_file->read() : m_unframed;
    if (!bytes || bytes->empty()) {
        const Expected<void> finished = push({}, batch);
        if (bytes && finished)
            endStream();
        return bytes ? finished : tl::unexpected(bytes.error());
    }
    const std::string_view slice = bytes->substr(0, kSliceBytes);
    m_unframed = bytes->substr(slice.size());
    m_streamBytes += std::ssize(slice);
    Expected<void> framed = push(slice, batch);
    const std::int64_t size = m_starts[m_index + 1] - m_starts[m_index];
    const std::int64_t unpacked = m_unpackedBefore + std::max(m_streamBytes, m_framer->text().textBytes());
    if (unpacked <= std::max(kLeastUnpackedLimit, kMostGrowth * std::min(size, m_file->position())) ||
        m_file->position() == 0)
        return framed;
    m_file.reset();
    return failure("it unpacks to over {} times its size: unpack it first, if you trust it", formatCount(kMostGrowth));
}

Expected<void> FileSource::push(std::string_view slice, RawBatch& batch) {
    RawBatch& records = m_folderFields ? m_bare : batch;
    Expected<void> framed = slice.empty() ? m_framer->finish(records) : m_framer->push(slice, records);
    if (m_folderFields)
        m_folderFields->addTo(m_bare, batch);
    collectFindings(batch);
    return framed;
}

void FileSource::collectFindings(const RawBatch& batch) {
    if (m_format == RecordFormat::Guess && !batch.empty()) {
        m_format = isParquetFile(m_paths[m_index]) ? RecordFormat::Parquet : m_framer->format();
        m_recordsPath = m_framer->text().recordsPath();
    }
    for (const std::string& warning : m_framer->text().takeWarnings()) {
        if (m_warningCount++ < kMostFileWarnings)
            m_warnings.push_back(fmt::format("input {}{}{}: {}", quotedExcerpt(m_input.name),
                                             m_name.empty() ? "" : ", ", m_name, warning));
    }
}

void FileSource::endStream() {
    if (m_framer)
        m_unpackedBefore += std::max(std::exchange(m_streamBytes, 0), m_framer->text().textBytes());
    m_framer.reset();
    m_unframed = {};
    m_member.clear();
}

void FileSource::endFile() {
    endStream();
    m_file.reset();
    ++m_index;
}

void FileSource::fail(const Error& error) {
    std::string message = fmt::format("cannot read {}{}{}: {}", m_member, m_member.empty() ? "" : " in ",
                                      m_paths[m_index], error.message);
    if (!m_error)
        m_error = Error{std::move(message)};
    else if (m_warningCount++ < kMostFileWarnings)
        m_warnings.push_back(std::move(message));
}

/// The date that settles the order of day and month may come last, so a field whose first dates leave it open is
/// surveyed to its end.
void FileSource::settleDateOrder(RawBatch& batch) {
    if (batch.size() > 0 && !std::exchange(m_hasDelivered, true)) {
        for (const std::string& field : {m_input.fields.timeField, m_input.fields.arrivalField}) {
            TimeSurvey survey;
            if (!field.empty() && !m_dateOrder)
                scanRecords(batch, field, survey);
            if (survey.needsDateOrder())
                m_dateOrder = (survey.isSettled() ? survey : surveyDates(field)).dateOrder(batch[0].dateOrder);
        }
    }
    for (std::size_t index = 0; m_dateOrder && index < batch.size(); ++index)
        batch.setDateOrder(index, *m_dateOrder);
}

TimeSurvey FileSource::surveyDates(const std::string& field) const {
    FileSource again(m_paths, m_input, 0);
    TimeSurvey survey;
    RawBatch batch;
    for (bool more = true; more && !survey.isSettled(); batch.clear()) {
        more = again.frame(batch) == ReadState::More;
        scanRecords(batch, field, survey);
    }
    return survey;
}

} // namespace tidemark
