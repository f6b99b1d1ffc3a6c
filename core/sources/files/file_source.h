#pragma once

#include "sources/files/file_bytes.h"
#include "sources/files/folder_fields.h"
#include "sources/source.h"
#include "sources/stream_framer.h"
#include "values/column_guesses.h"

namespace tidemark {

/// Reads a regular file, or several one after another, to the end. A fault in one of several ends only that one; the
/// source fails after the last.
class FileSource final : public Source {
public:
    static Expected<std::unique_ptr<FileSource>> open(const InputSettings& input, InputId id);
    FileSource(std::vector<std::string> paths, InputSettings input, InputId id);

    Expected<ReadState> read(RawBatch& batch) override;
    std::optional<double> progress() const override;
    std::vector<std::string> takeWarnings() override { return std::exchange(m_warnings, {}); }

    /// As set, or as found in the first file that has records.
    RecordFormat format() const { return m_format; }
    const std::string& recordsPath() const { return m_recordsPath; }

private:
    ReadState frame(RawBatch& batch);
    /// These are the steps of reading: a file, a stream in it, and a slice of that.
    Expected<void> openFile();
    Expected<void> openStream();
    Expected<void> frameSlice(RawBatch& batch);
    /// Frames the slice, or for an empty one what is left at the stream's end.
    Expected<void> push(std::string_view slice, RawBatch& batch);
    void collectFindings(const RawBatch& batch);
    void endStream();
    void endFile();
    void fail(const Error& error);
    void settleDateOrder(RawBatch& batch);
    TimeSurvey surveyDates(const std::string& field) const;

    std::vector<std::string> m_paths;
    InputSettings m_input;
    InputId m_id;
    /// The file that is being read, or the next.
    std::size_t m_index = 0;
    std::unique_ptr<FileBytes> m_file;
    std::optional<StreamFramer> m_framer;
    /// The stream's name as `$file`, and its name inside its archive.
    std::string m_name;
    std::string m_member;
    std::string_view m_unframed;
    /// Set if the stream's folders name fields. Its records then pass through `m_bare`.
    std::optional<FolderFields> m_folderFields;
    RawBatch m_bare;
    /// The size of all the files before each, and of all of them.
    std::vector<std::int64_t> m_starts{0};
    /// What the file's earlier streams unpacked to, and how much of this one has been read.
    std::int64_t m_unpackedBefore = 0;
    std::int64_t m_streamBytes = 0;
    RecordFormat m_format = RecordFormat::Guess;
    std::string m_recordsPath;
    std::vector<std::string> m_warnings;
    std::size_t m_warningCount = 0;
    /// Kept for the end, so that the other records are not lost.
    std::optional<Error> m_error;
    bool m_hasDelivered = false;
    std::optional<DateOrder> m_dateOrder;
};

} // namespace tidemark
