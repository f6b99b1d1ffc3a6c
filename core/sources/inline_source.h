#pragma once

#include "sources/source.h"

namespace tidemark {

/// Delivers the records written in a scenario.
class InlineSource final : public Source {
public:
    InlineSource(std::vector<std::string> records, InputId id);

    Expected<ReadState> read(RawBatch& batch) override;
    std::optional<double> progress() const override;

private:
    std::vector<std::string> m_records;
    InputId m_id;

    std::size_t m_next = 0;
};

} // namespace tidemark
