#pragma once

#include "model/decision.h"
#include "model/names.h"
#include "model/raw_batch.h"
#include "model/scenario.h"

#include <memory>
#include <optional>
#include <ostream>

namespace tidemark {

enum class OutputFormat { JsonLines, Csv, Table };
enum class TimeStyle { Iso, Milliseconds };
/// Which records to print. `Lost` includes the rejected ones.
enum class RecordChoice { All, Results, Lost, None };

struct OutputOptions {
    OutputFormat format = OutputFormat::JsonLines;
    TimeStyle times = TimeStyle::Iso;
    bool members = false;
    RecordChoice only = RecordChoice::All;
};

/// What a writer needs to put ids and times into words. The scenario and the names outlive it.
struct OutputContext {
    const Scenario& scenario;
    const Names& names;
    OutputOptions options;

    /// Empty for an infinite time.
    std::string time(Timestamp time) const;
    /// Empty for a missing value.
    std::string value(Cell cell) const;
};

/// Writes the records of a run, one to a line. This base writes nothing.
class ResultWriter {
public:
    virtual ~ResultWriter() = default;

    /// A firing, or with `retractedAt`, its retraction.
    virtual void result(const Firing& /*firing*/, std::optional<Timestamp> /*retractedAt*/) {}
    virtual void loss(const Loss& /*loss*/, const Event& /*event*/, const RawRecord& /*record*/) {}
    virtual void rejection(Seq /*seq*/, Timestamp /*at*/, const RawRecord& /*record*/, std::string_view /*reason*/) {}
    virtual void summary(const Counts& /*counts*/) {}
    /// For output with no summary: even an empty table gets its header.
    virtual void finish() {}
};

std::unique_ptr<ResultWriter> makeResultWriter(const OutputContext& context, std::ostream& out);

/// The summary's fields, in the order of output.
std::vector<std::pair<std::string_view, std::int64_t>> summaryFields(const Counts& counts);

} // namespace tidemark
