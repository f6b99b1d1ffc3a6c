#pragma once

#include "formats/descriptor.h"
#include "formats/records/framing/record_framer.h"
#include "sources/source.h"

namespace tidemark {

/// Reads a regular file to its end.
class FileSource final : public Source {
public:
    static Expected<std::unique_ptr<FileSource>> open(const InputSettings& input, InputId id);
    FileSource(Descriptor file, std::int64_t size, InputSettings input, InputId id);

    Expected<ReadState> read(RawBatch& batch) override;
    std::optional<double> progress() const override;
    std::vector<std::string> takeWarnings() override;

    const RecordFramer& framer() const { return m_framer; }

private:
    Expected<ReadState> frame(RawBatch& batch);
    Expected<void> fillBuffer();
    void settleDateOrder(RawBatch& batch);
    DateOrder surveyDates() const;

    Descriptor m_file;
    InputSettings m_input;
    RecordFramer m_framer;
    std::int64_t m_size;
    std::int64_t m_bytesFramed = 0;
    std::vector<char> m_buffer;
    std::string_view m_unframed;
    /// Kept for the next read, so that the records before it are not lost.
    std::optional<Error> m_error;
    bool m_hasDelivered = false;
    std::optional<DateOrder> m_dateOrder;
};

} // namespace tidemark
