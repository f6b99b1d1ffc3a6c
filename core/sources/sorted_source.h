#pragma once

#include "formats/records/field_reader.h"
#include "formats/records/record_decoder.h"
#include "sources/source.h"

#include <map>

namespace tidemark {

/// Reads all of another source into memory, then delivers it in the order of its arrival field, or else of its
/// time field. Equal times keep their order, and a record without a usable one stays behind its predecessor.
/// To merge partitions, a record that is earlier than one before it in its partition takes that one's time.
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
    Timestamp turnOf(const RawBatch& batch, std::size_t index);
    Timestamp turnInPartition(const std::string& partition, Timestamp arrival);

    std::unique_ptr<Source> m_unsorted;
    RecordDecoder m_decoder;
    /// Set if it merges partitions.
    std::optional<FieldReader> m_partitions;
    std::map<std::string, Timestamp> m_newestByPartition;
    /// Set for a dump that a job reads. As on a broker, its partitions are known before their records.
    std::optional<InputId> m_announcesFor;
    std::optional<Error> m_error;
    std::vector<RawBatch> m_batches;
    std::vector<Place> m_places;
    bool m_isSorted = false;
    std::size_t m_next = 0;
};

} // namespace tidemark
