#include "audit/sink_audit.h"

#include "analysis/job/journey.h"
#include "analysis/job/sink_rows.h"
#include "formats/rows/written_values.h"
#include "model/text.h"

#include <fmt/format.h>

namespace tidemark {
namespace {

/// A search for where the records stopped reads all rows of all stages.
constexpr std::size_t kMostRowsTraced = 30;

const JobOutput::Column* columnFor(const JobOutput& output, const Column& column) {
    const auto found = std::ranges::find(output.columns, lowerCase(column.name),
                                         [](const JobOutput::Column& each) { return lowerCase(each.name); });
    return found == output.columns.end() || !column.type.parts.empty() ? nullptr : &*found;
}

class SinkAuditor {
public:
    SinkAuditor(const JobView& job, StageId sink, const JobOutput& output)
        : m_job(job), m_sink(sink), m_output(output), m_columns(job.plan.stages[sink].columns) {
        for (Column& column : m_columns) {
            m_cells.push_back(columnFor(output, column));
            if (m_cells.back() == nullptr && !output.isEmpty())
                m_audit.warnings.push_back(
                    fmt::format("the column {} was compared with nothing", std::exchange(column.name, "")));
        }
    }

    SinkAudit finish() {
        m_audit.sink = m_job.titleOf(m_sink);
        std::map<Values, std::int64_t> actual = readActual();
        std::vector<std::pair<Values, Seq>> missing;
        for (const auto& [values, rows] : rowsOfSink(m_job, m_sink)) {
            for (const Seq row : rows) {
                std::int64_t& left = actual[comparable(values)];
                m_audit.matched += left > 0 ? 1 : 0;
                if (left-- <= 0)
                    missing.emplace_back(comparable(values), row);
            }
        }
        std::multimap<Values, Values> extra;
        for (const auto& [values, count] : actual) {
            for (std::int64_t copy = 0; copy < count; ++copy)
                extra.emplace(identityOf(values), values);
        }
        for (const auto& [values, row] : missing) {
            const auto twin = extra.extract(identityOf(values));
            add(values, row, twin ? std::optional(twin.mapped()) : std::nullopt);
        }
        for (const auto& [identity, values] : extra)
            add(std::nullopt, 0, values);
        const auto countOfKind = [&](const char* kind) {
            return formatCount(std::ranges::count(m_audit.mismatches, kind, &SinkMismatch::kind));
        };
        m_audit.verdict = m_audit.mismatches.empty()
                              ? fmt::format("The real job wrote the same {} as the script gives here.",
                                            countOf(m_audit.matched, "row"))
                              : fmt::format("The two agree on {}. They differ in {}. The real job lacks {}, and has {} "
                                            "that the script does not give here.",
                                            countOf(m_audit.matched, "row"), countOfKind("different"),
                                            countOfKind("missing"), countOfKind("extra"));
        return std::move(m_audit);
    }

private:
    /// Sums of doubles depend on their order, so only their first digits count.
    Values comparable(Values row) const {
        for (std::size_t column = 0; column < row.size(); ++column) {
            if (m_columns[column].name.empty())
                row[column] = {};
            else if (row[column].shape() == Value::Shape::Real)
                row[column] =
                    Value::ofReal(parseNumber(fmt::format("{:.{}g}", row[column].real(),
                                                          m_columns[column].type.kind == TypeKind::Float ? 6 : 12))
                                      .value_or(row[column].real()));
        }
        return row;
    }

    /// Its primary key, or else all but its figures.
    Values identityOf(Values row) const {
        const ColumnList& key = m_job.detail<SinkPlan>(m_sink)->primaryKey;
        for (std::size_t column = 0; column < row.size(); ++column)
            row[column] = key.empty() && m_columns[column].type.isNumber() ? Value() : row[column];
        return key.empty() ? row : pick(row, key);
    }

    std::map<Values, std::int64_t> readActual() {
        const LooseValues reader({}, m_job.plan.zone);
        const bool hasKey = !m_job.detail<SinkPlan>(m_sink)->primaryKey.empty();
        std::map<Values, std::int64_t> rows;
        std::map<Values, Values> latest;
        std::int64_t unreadable = 0;
        for (std::size_t index = 0; index < m_output.withdraws.size(); ++index) {
            Values row(m_columns.size());
            for (std::size_t column = 0; column < row.size(); ++column) {
                const std::optional<std::string> text =
                    m_cells[column] != nullptr ? m_cells[column]->cells[index] : std::nullopt;
                const std::optional<Value> value =
                    text ? reader.read({.kind = FieldKind::Text, .text = *text}, m_columns[column].type) : Value();
                unreadable += value ? 0 : 1;
                row[column] = value.value_or(Value());
            }
            row = comparable(std::move(row));
            if (const auto old = hasKey ? latest.extract(identityOf(row)) : decltype(latest)::node_type())
                --rows[old.mapped()];
            if (hasKey && !m_output.withdraws[index])
                latest[identityOf(row)] = row;
            rows[row] += !m_output.withdraws[index] ? 1 : hasKey ? 0 : -1;
        }
        if (unreadable > 0)
            m_audit.warnings.push_back(
                fmt::format("{} of the output did not fit the sink's types", countOf(unreadable, "value")));
        return rows;
    }

    void add(const std::optional<Values>& expected, Seq row, const std::optional<Values>& actual) {
        SinkMismatch mismatch{!actual    ? "missing"
                              : expected ? "different"
                                         : "extra",
                              expected ? jsonOfRow(*expected, m_columns) : "",
                              actual ? jsonOfRow(*actual, m_columns) : ""};
        if (expected)
            mismatch.place = {m_sink, row};
        if (m_audit.mismatches.size() < kMostRowsTraced && actual) {
            mismatch.text = whereRecordsStopped(m_job, m_sink, *actual, mismatch.place);
            if (mismatch.text.empty())
                mismatch.text = "No row that could belong to it was seen to wait or be lost here.";
        } else if (m_audit.mismatches.size() < kMostRowsTraced) {
            const std::vector<Seq> records = recordsBehind(m_job, *mismatch.place);
            mismatch.text =
                fmt::format("Here it is made from {}, and written at {}.", countOf(std::ssize(records), "record"),
                            m_job.run.times.brief(m_job.log(m_sink).row(row).when.clock));
        }
        m_audit.mismatches.push_back(std::move(mismatch));
    }

    const JobView& m_job;
    StageId m_sink;
    const JobOutput& m_output;
    /// One that the output lacks has no name.
    std::vector<Column> m_columns;
    std::vector<const JobOutput::Column*> m_cells;
    SinkAudit m_audit;
};

} // namespace

TextTable SinkAudit::table(std::size_t mostRows) const {
    TextTable table{"", {"mismatch", "the script gives", "the real job wrote", "why"}};
    for (const SinkMismatch& each : std::span(mismatches).first(std::min(mismatches.size(), mostRows)))
        table.rows.push_back({each.kind, each.expected, each.actual, each.text});
    return table;
}

Expected<SinkAudit> auditSink(const RunCopy& run, const JobOutput& output) {
    const JobView job(run);
    std::pair<std::int64_t, StageId> best{-1, 0};
    for (StageId stage = 0; stage < job.size(); ++stage) {
        const auto shared = std::ranges::count_if(
            job.plan.stages[stage].columns, [&](const Column& column) { return columnFor(output, column) != nullptr; });
        if (job.detail<SinkPlan>(stage) != nullptr && shared > best.first)
            best = {shared, stage};
    }
    if (best.first == 0 && !output.isEmpty())
        return failure("{} has none of the columns of {}", output.name, job.mention(best.second));
    SinkAudit audit = SinkAuditor(job, best.second, output).finish();
    audit.warnings.insert(audit.warnings.end(), output.warnings.begin(), output.warnings.end());
    return audit;
}

} // namespace tidemark
