#pragma once

#include "formats/records/record_decoder.h"
#include "sources/source.h"

namespace tidemark {

/// Reads all of another source into memory, then delivers it in the order of its arrival field, or else of its
/// time field. Equal times keep their order, and a record without a usable one stays behind its predecessor.
class SortedSource final : public Source {
public:
    SortedSource(std::unique_ptr<Source> unsorted, const InputSettings& input, InputId id);

    Expected<ReadState> read(RawBatch& batch) override;
    std::optional<double> progress() const override;
    std::vector<std::string> takeWarnings() override { return m_unsorted->takeWarnings(); }

private:
    struct Place {
        Timestamp arrival;
        std::uint32_t batch;
        std::uint32_t index;

        auto operator<=>(const Place&) const = default;
    };

    Expected<ReadState> gather();

    std::unique_ptr<Source> m_unsorted;
    RecordDecoder m_decoder;
    std::vector<RawBatch> m_batches;
    std::vector<Place> m_places;
    bool m_isSorted = false;
    std::size_t m_next = 0;
};

} // namespace tidemark
