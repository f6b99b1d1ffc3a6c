#pragma once

#include "formats/output/result_writer.h"

#include <string>
#include <vector>

namespace tidemark {

/// Writes every kind of record under one header: all columns as CSV, or the main ones aligned for a terminal.
class ColumnWriter : public ResultWriter {
public:
    ColumnWriter(const OutputContext& context, std::ostream& out) : m_context(context), m_out(out) {}

    void result(const Firing& firing, std::optional<Timestamp> retractedAt) override;
    void loss(const Loss& loss, const Event& event, const RawRecord& record) override;
    void rejection(Seq seq, Timestamp at, const RawRecord& record, std::string_view reason) override;
    void summary(const Counts& counts) override;
    void finish() override;

private:
    struct Row {
        std::string type, at;
        std::vector<std::string> key;
        std::string start, end, timing, cause, pane, watermark, count, first, last;
        std::vector<std::string> values;
        std::string seq, time, detail, record, delay;
    };

    Row header() const;
    std::vector<std::string> keyCells(KeyId key) const;
    void write(Row row);
    void writeCsv(const Row& row);
    void writeAligned(const Row& row);

    OutputContext m_context;
    std::ostream& m_out;
    bool m_hasHeader = false;
    /// They only grow, since earlier lines are already out.
    std::vector<std::size_t> m_widths;
};

} // namespace tidemark
