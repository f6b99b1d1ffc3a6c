#include "sources/made_up/made_up_table.h"

#include "formats/rows/table_format.h"
#include "model/text.h"
#include "sources/made_up/job_fields.h"

#include <set>

namespace tidemark {
namespace {

Duration spanOfMillis(Millis millis) {
    return std::min(std::abs(std::max(millis, -kNever)), 1000 * (kDay / kMillisecond)) * kMillisecond;
}

template <typename Detail>
void widenPace(const Detail& detail, Pace& pace) {
    if constexpr (requires { detail.windowing; }) {
        const WindowTraits traits = detail.windowing.settings.traits();
        Duration& longest = traits.merges ? pace.gap : pace.window;
        longest = std::max(longest, traits.length);
    } else if constexpr (std::is_same_v<Detail, IntervalJoinPlan>) {
        pace.window = std::max({pace.window, spanOfMillis(detail.lowest), spanOfMillis(detail.highest)});
    }
}

Duration waitOf(const Expression& watermark) {
    const Expression* wait = watermark.calls("-") ? &watermark.arguments.back() : nullptr;
    const bool isPlain = wait != nullptr && wait->isConstant() && wait->type.kind == TypeKind::DayInterval;
    return isPlain && !wait->constant.isNull() ? spanOfMillis(wait->constant.integer()) : kZeroDuration;
}

Json jsonOfColumn(const Expression& column, const MadeRow& row) {
    if (column.isColumn())
        return row[column.column];
    Json object = Json::object();
    for (std::size_t part = 0; part < column.arguments.size(); ++part)
        object[column.type.names[part]] = jsonOfColumn(column.arguments[part], row);
    return object;
}

/// How many rows `datagen` would give.
double rowLimitOf(const TablePlan& table) {
    double limit = parseNumber(table.option("number-of-rows")).value_or(HUGE_VAL);
    for (const Column& column : table.physical) {
        const auto bound = [&](const char* name) { return parseNumber(table.option("fields." + column.name + name)); };
        if (bound(".start") && bound(".end"))
            limit = std::min(limit, *bound(".end") - *bound(".start") + 1);
    }
    return limit;
}

class TableRecords {
public:
    TableRecords(const InputSettings& input, JobFields fields)
        : m_job(input.source.job), m_table(tableOf(input)), m_limit(rowLimitOf(m_table)),
          m_columns(fields.columns.begin()[&m_table - m_job->tables.data()]),
          m_maker(std::move(fields.fields), std::move(fields.demands), input.source.generator.seed),
          m_count(static_cast<double>(input.source.generator.count)) {}

    std::string operator()(std::int64_t number, Timestamp time) {
        // A table with few rows spreads them over the whole time.
        const double share = m_count > m_limit ? m_limit / m_count : 1;
        const double place = std::ceil(static_cast<double>(number) * share);
        if (place >= m_limit || place == std::ceil(static_cast<double>(number + 1) * share))
            return {};
        const MadeRow row = m_maker.make(static_cast<std::int64_t>(place), time, true);
        Json record = Json::object();
        for (std::size_t column = 0; column < m_table.physical.size(); ++column)
            record[m_table.physical[column].name] = jsonOfColumn(m_columns[column], row);
        return isRepeat(record) ? "" : toJsonText(record);
    }

private:
    /// A table that stands for one of a database has each key once. Without a primary key, that is its first column.
    bool isRepeat(const Json& record) {
        if (!m_table.isLookup || record.empty())
            return false;
        std::string key;
        for (const std::size_t column : m_table.primaryKey.empty() ? ColumnList{0} : m_table.primaryKey)
            key += toJsonText(record[m_table.physical[column].name]) + ",";
        return !m_keys.insert(key).second;
    }

    std::shared_ptr<const JobPlan> m_job;
    const TablePlan& m_table;
    double m_limit;
    Expressions m_columns;
    RowMaker m_maker;
    double m_count;
    std::set<std::string> m_keys;
};

} // namespace

Json generatorForJob(const JobPlan& job) {
    Pace pace{.wait = Duration::max(), .count = 180};
    Duration longestWait{};
    for (const StagePlan& stage : job.stages) {
        std::visit([&](const auto& detail) { widenPace(detail, pace); }, stage.detail);
        if (const auto* source = std::get_if<SourcePlan>(&stage.detail); source != nullptr && source->watermark) {
            pace.wait = std::min(pace.wait, waitOf(*source->watermark));
            longestWait = std::max(longestWait, waitOf(*source->watermark));
        }
    }
    pace.wait = std::min(pace.wait, longestWait);
    pace.window = (pace.window + pace.gap == kZeroDuration ? 30 * kSecond : pace.window) + longestWait / 3;
    return pacedGenerator(pace);
}

GeneratorSource::RecordMaker recordMakerFor(const InputSettings& input) {
    if (tableOf(input).name.empty())
        return [](std::int64_t, Timestamp) { return std::string(); };
    return TableRecords(input, fieldsOfJob(*input.source.job));
}

} // namespace tidemark
