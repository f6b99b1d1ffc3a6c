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

    /// Prints the line at once, except as CSV, whose header has to name the fields of all lines.
    void add(const Json& line);
    /// Prints the rows of CSV that have been waiting. No later line may have a field that is new.
    void printWaitingRows();
    /// Prints what is left, and returns the exit status.
    int print();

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
    struct CsvRow {
        std::string text;
        /// How many columns were known when it was written.
        std::size_t width;
    };

    void addCsvRow(const Json& line);

    OutputOptions m_options;
    std::vector<std::string> m_columns{"type"};
    std::vector<CsvRow> m_rows;
    bool m_hasHeader = false;
};

} // namespace tidemark
