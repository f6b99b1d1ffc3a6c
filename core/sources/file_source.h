#pragma once

#include "formats/records/framing/record_framer.h"
#include "sources/source.h"

namespace tidemark {

/// Reads a file, a pipe or standard input to its end.
class FileSource final : public Source {
public:
    static Expected<std::unique_ptr<FileSource>> open(const InputSettings& input, InputId id);
    /// Takes over the open `descriptor`.
    FileSource(int descriptor, InputSettings input, InputId id);
    FileSource(const FileSource&) = delete;
    FileSource& operator=(const FileSource&) = delete;
    ~FileSource() override;

    Expected<ReadState> read(RawBatch& batch) override;
    std::optional<double> progress() const override;
    std::vector<std::string> takeWarnings() override;

    const RecordFramer& framer() const { return m_framer; }

private:
    Expected<ReadState> frame(RawBatch& batch);
    Expected<void> fillBuffer();
    void settleDateOrder(RawBatch& batch);
    DateOrder surveyDates() const;

    int m_descriptor;
    InputSettings m_input;
    RecordFramer m_framer;
    /// None for a pipe.
    std::optional<std::int64_t> m_size;
    std::int64_t m_bytesFramed = 0;
    std::vector<char> m_buffer;
    std::string_view m_unframed;
    /// Kept for the next read, so that the records before it are not lost.
    std::optional<Error> m_error;
    bool m_hasDelivered = false;
    std::optional<DateOrder> m_dateOrder;
};

} // namespace tidemark
