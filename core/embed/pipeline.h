#pragma once

#include "embed/row_store.h"
#include "embed/row_text.h"
#include "formats/records/record_decoder.h"

namespace tidemark::embed {

/// One run from rows to results: the decoder, the engine and the kept rows. It has no clock, thread or lock.
class Pipeline : private DecisionSink {
public:
    /// The scenario outlives it.
    Pipeline(const Scenario& scenario, bool keepRows);

    /// `row` is what the text was made from, if it was.
    Receipt add(Timestamp now, const RowText& text, const Row* row, std::string_view input);
    Receipt refuse(std::string reason);
    void runClockTo(Timestamp now);
    void trigger(Timestamp now);
    void end(Timestamp now);

    std::vector<Result> takeResults() { return std::exchange(m_results, {}); }
    std::vector<std::string> takeWarnings() { return m_decoder.takeWarnings(); }
    /// All but those about delivery.
    Counts counts() const;

private:
    void decode(const RowText& text, std::string_view input);
    void keepRow(const Row* row);
    void sweepRows(std::size_t effort);
    Result& addResult(const Firing& firing);
    Value valueOf(Cell cell) const;

    void fired(Firing& firing) override;
    void retracted(const Firing& firing, Timestamp at) override;
    void watermarkMoved(TaskId task, const WatermarkStep& step) override;

    const Scenario& m_scenario;
    RecordDecoder m_decoder;
    Engine m_engine;
    Names m_names;
    Batch m_batch;
    FieldReader m_reader;
    std::optional<RowStore> m_rows;
    std::vector<Result> m_results;
    std::int64_t m_keysAtFreeing = 0;
    std::int64_t m_refused = 0;
    std::int64_t m_retracted = 0;
};

} // namespace tidemark::embed
