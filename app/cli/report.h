#pragma once

#include "analysis/fix.h"
#include "formats/output/result_writer.h"
#include "formats/scenario/json.h"
#include "history/journal.h"

#include <nlohmann/json.hpp>

namespace tidemark {

/// The lines of a command that studies a run. As a table it prints each line's `text`, and as CSV a column per field.
class Report {
public:
    explicit Report(const OutputOptions& options) : m_options(options) {}

    void add(Json line) { m_lines.push_back(std::move(line)); }
    /// Returns the exit status.
    int print() const;

    /// Null if it is infinite.
    Json time(Timestamp time) const;
    static Json duration(std::optional<Duration> span);
    /// Whole, if it is.
    static Json number(double number);
    /// Paths and values, as `--set` takes them.
    static Json edits(const Fix& fix);
    static Json key(const Scenario& scenario, const Names& names, KeyId key);
    /// `count` and `values`.
    static Json result(const Scenario& scenario, const Names& names, const WindowValues& window);

private:
    void printCsv() const;

    OutputOptions m_options;
    std::vector<Json> m_lines;
};

} // namespace tidemark
