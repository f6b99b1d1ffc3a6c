#pragma once

#include "formats/output/result_writer.h"

namespace tidemark {

class JsonLinesWriter : public ResultWriter {
public:
    JsonLinesWriter(const OutputContext& context, std::ostream& out) : m_context(context), m_out(out) {}

    void result(const Firing& firing, std::optional<Timestamp> retractedAt) override;
    void loss(const Loss& loss, const Event& event, const RawRecord& record) override;
    void rejection(Seq seq, Timestamp at, const RawRecord& record, std::string_view reason) override;
    void summary(const Counts& counts) override;

private:
    OutputContext m_context;
    std::ostream& m_out;
};

} // namespace tidemark
