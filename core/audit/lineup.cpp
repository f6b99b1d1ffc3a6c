#include "audit/lineup.h"

#include "formats/records/time_reader.h"
#include "history/result_set.h"
#include "model/text.h"

#include <fmt/format.h>

#include <absl/container/flat_hash_set.h>
#include <cmath>

namespace tidemark {
namespace {

/// A window that the watermark had not closed when the input ended.
class OpenAtEnd {
public:
    explicit OpenAtEnd(const RunCopy& run) : m_run(run), m_watermarks(run.log.taskCount(), kMinusInfinity) {
        for (TaskId task = 0; task < m_watermarks.size(); ++task) {
            const SharedLog<WatermarkStep>& steps = run.log.watermarkSteps(task);
            for (std::int64_t index = run.log.stepsBy(task, run.until);
                 index-- > steps.beginIndex() && !isFinite(m_watermarks[task]);)
                m_watermarks[task] = isFinite(steps[index].value) ? steps[index].value : kMinusInfinity;
        }
    }

    bool operator()(const WindowResult& result) const {
        const FiringFacts& last = m_run.log.firings()[result.last];
        if (m_run.rules.emission == EmissionRule::AtEnd)
            return last.cause == Cause::EndOfInput || last.timing == Timing::Early;
        const TaskId task = result.key < m_run.tasksByKey.size() ? m_run.tasksByKey[result.key] : 0;
        return task >= m_watermarks.size() || m_watermarks[task] < result.window.end;
    }

private:
    const RunCopy& m_run;
    std::vector<Timestamp> m_watermarks;
};

Expected<std::vector<Timestamp>> timesOf(const JobOutput::Column* column, std::size_t rows, Timestamp unknown,
                                         Duration shift) {
    std::vector<Timestamp> times(rows, unknown);
    const bool isOfKafkaStreams = column != nullptr && column->name.starts_with("$window");
    TimeReader reader =
        TimeReader::forEventTime({.timeUnit = isOfKafkaStreams ? TimeUnit::Milliseconds : TimeUnit::Guess});
    for (std::size_t row = 0; column != nullptr && row < rows; ++row) {
        if (!column->cells[row])
            continue;
        const FieldValue value{.kind = FieldKind::Text, .text = *column->cells[row]};
        const Timestamp time = reader.read(value, DateOrder::Unknown);
        if (!isFinite(time))
            return failure("row {} of the output, column {}: {} is not a time", row + 1, column->name,
                           quotedExcerpt(value.text));
        times[row] = plus(time, shift);
    }
    return times;
}

Expected<void> checkMapping(const JobOutput& output, const ColumnMapping& mapping, const Scenario& scenario) {
    std::vector<std::string> names;
    std::ranges::transform(output.columns, std::back_inserter(names), &JobOutput::Column::name);
    const std::string columns = abridged(fmt::to_string(fmt::join(names, ", ")), 400);
    const std::vector<std::string> roles = rolesOf(scenario);
    for (const auto& [role, column] : mapping) {
        if (std::ranges::count(roles, role) == 0)
            return failure("{} is none of the scenario's {}", quotedExcerpt(role), fmt::join(roles, ", "));
        if (!column.empty() && output.find(column) == nullptr)
            return failure("the output has no column {}; it has {}", quotedExcerpt(column), columns);
    }
    const auto has = [&](const std::string& role) { return mapping.contains(role) && !mapping.at(role).empty(); };
    const auto key = std::ranges::find_if_not(scenario.groupBy, has);
    const bool hasValue = has("count") || std::ranges::any_of(scenario.policy.aggregates, has, &Aggregate::name);
    if ((has("start") || has("end")) && key == scenario.groupBy.end() && hasValue)
        return {};
    return failure("say which column of the output holds {}; it has {}",
                   !has("start") && !has("end") ? "the window's start or end"
                   : hasValue                   ? "the key " + *key
                                                : "the count or an aggregate",
                   columns);
}

} // namespace

std::vector<std::string> rolesOf(const Scenario& scenario) {
    std::vector<std::string> roles = scenario.groupBy;
    roles.insert(roles.end(), {"start", "end", "count"});
    for (const Aggregate& aggregate : scenario.policy.aggregates) {
        if (aggregate.name != "count")
            roles.push_back(aggregate.name);
    }
    return roles;
}

std::string_view nameOf(MismatchKind kind) {
    return kind == MismatchKind::Missing ? "missing" : kind == MismatchKind::Extra ? "extra" : "different";
}

Cell valueOf(const Lineup::Measure& measure, const WindowValues& result) {
    return measure.aggregate ? result.values[*measure.aggregate] : Cell::ofNumber(static_cast<double>(result.count));
}

bool isWrittenAs(double number, std::string_view text) {
    const std::optional<double> written = parseNumber(text);
    if (!written)
        return false;
    // A job may round to two decimals or more. With fewer, a near miss could pass for a match.
    const std::size_t point =
        text.find_first_of("eE") == std::string_view::npos ? text.find('.') : std::string_view::npos;
    const double decimals =
        point == std::string_view::npos ? 15 : std::max(static_cast<double>(text.size() - point - 1), 2.0);
    return std::abs(*written - number) <= std::max(0.500001 * std::pow(10, -decimals), 1e-9 * std::abs(number));
}

Expected<Lineup> Lineup::of(const JobOutput& output, const ColumnMapping& mapping, const Scenario& scenario,
                            Duration shift) {
    if (!scenario.policy.window.isTimed())
        return failure("an audit lines windows up by their times, and {} have none", scenario.policy.window.describe());
    const auto columnOf = [&](const std::string& role) {
        return mapping.contains(role) ? output.find(mapping.at(role)) : nullptr;
    };
    const std::size_t rows = output.withdraws.size();
    const auto starts = checkMapping(output, mapping, scenario).and_then([&] {
        return timesOf(columnOf("start"), rows, kMinusInfinity, shift);
    });
    const auto ends = starts ? timesOf(columnOf("end"), rows, kPlusInfinity, shift) : starts;
    if (!ends)
        return tl::unexpected(ends.error());
    Lineup lineup;
    lineup.m_hasStart = columnOf("start") != nullptr;
    lineup.m_hasEnd = columnOf("end") != nullptr;
    if (columnOf("count") != nullptr)
        lineup.m_measures.push_back({"count", std::nullopt, columnOf("count")});
    for (std::size_t index = 0; const Aggregate& aggregate : scenario.policy.aggregates) {
        if (aggregate.name != "count" && columnOf(aggregate.name) != nullptr)
            lineup.m_measures.push_back({aggregate.name, index, columnOf(aggregate.name)});
        ++index;
    }
    std::vector<const JobOutput::Column*> keyColumns;
    std::ranges::transform(scenario.groupBy, std::back_inserter(keyColumns), columnOf);

    // A window's last row counts, so the rows are taken from the end.
    absl::flat_hash_set<Identity> seen;
    for (std::size_t row = rows; row-- > 0;) {
        ActualResult result{{}, {(*starts)[row], (*ends)[row]}, row};
        for (const JobOutput::Column* column : keyColumns)
            appendKeyPart(result.key, column->cells[row]);
        if (isFinite(result.window.start) != lineup.m_hasStart || isFinite(result.window.end) != lineup.m_hasEnd) {
            ++lineup.m_skippedRows;
            continue;
        }
        Timestamp& latest = lineup.m_latestByKey.try_emplace(result.key, kMinusInfinity).first->second;
        latest = std::max(latest, lineup.m_hasEnd ? result.window.end : result.window.start);
        const std::size_t key = lineup.m_keys.try_emplace(result.key, lineup.m_keys.size()).first->second;
        const bool isLast = seen.insert(lineup.identityOf(key, result.window, false)).second;
        lineup.m_replacedRows += !isLast && !output.withdraws[row] ? 1 : 0;
        if (isLast && !output.withdraws[row] &&
            lineup.m_indexes
                .try_emplace(lineup.identityOf(key, result.window, scenario.policy.window.traits().merges),
                             lineup.m_results.size())
                .second)
            lineup.m_results.push_back(std::move(result));
    }
    return lineup;
}

/// Engines differ in where they say that a session ends, and its start is enough to know it by.
Lineup::Identity Lineup::identityOf(std::size_t key, const TimeSpan& window, bool areSessions) const {
    return {key, m_hasStart ? toMicros(window.start) : 0,
            m_hasEnd && !(areSessions && m_hasStart) ? toMicros(window.end) : 0};
}

const ActualResult* Lineup::find(const std::string& key, const TimeSpan& window, bool areSessions) const {
    const auto number = m_keys.find(key);
    const auto index =
        number == m_keys.end() ? m_indexes.end() : m_indexes.find(identityOf(number->second, window, areSessions));
    return index == m_indexes.end() ? nullptr : &m_results[index->second];
}

bool Lineup::agrees(const RunCopy& run, FiringId firing, std::size_t row, double& distance) const {
    const WindowValues result = run.log.result(firing);
    bool isSame = true;
    for (const Measure& measure : m_measures) {
        const Cell ours = valueOf(measure, result);
        const std::optional<std::string>& theirs = measure.column->cells[row];
        if (ours.isMissing() ? !theirs
                             : theirs && (ours.isText() ? run.journal.names().text(ours.text()).text == *theirs
                                                        : isWrittenAs(ours.number(), *theirs)))
            continue;
        isSame = false;
        const std::optional<double> number = theirs && ours.isNumber() ? parseNumber(*theirs) : std::nullopt;
        distance += number ? std::abs(*number - ours.number()) / (std::abs(*number) + std::abs(ours.number())) : 1;
    }
    return isSame;
}

std::int64_t replacedResults(const RunCopy& run) {
    return run.counts.fired - run.log.firstFiring() - std::ssize(ResultSet(run.log, run.counts.fired).all());
}

Agreement Lineup::compare(const RunCopy& run, std::vector<Mismatch>* mismatches) const {
    Agreement agreement;
    const auto add = [&](Mismatch mismatch) {
        agreement.distance += mismatch.kind == MismatchKind::Different ? 0 : 1;
        if (mismatches != nullptr)
            mismatches->push_back(std::move(mismatch));
    };
    const OpenAtEnd isOpen(run);
    const bool areSessions = run.policy().window.traits().merges;
    const ResultSet ours(run.log, run.counts.fired);
    std::vector<bool> isPaired(m_results.size());
    for (const WindowResult& result : ours.all()) {
        const std::string& key = run.journal.names().keyText(result.key);
        const ActualResult* theirs = find(key, result.window, areSessions);
        if (theirs == nullptr && isOpen(result)) {
            const auto latest = m_latestByKey.find(key);
            agreement.overtaken += latest != m_latestByKey.end() && latest->second > result.window.end ? 1 : 0;
            continue;
        }
        ++agreement.of;
        if (theirs == nullptr) {
            add({MismatchKind::Missing, key, result.window, result.last});
            continue;
        }
        isPaired[static_cast<std::size_t>(theirs - m_results.data())] = true;
        if (agrees(run, result.last, theirs->row, agreement.distance))
            ++agreement.matched;
        else
            add({MismatchKind::Different, key, result.window, result.last, theirs->row});
    }
    const Duration length = run.windowLength();
    for (std::size_t index = 0; index < m_results.size(); ++index) {
        const ActualResult& theirs = m_results[index];
        if (isPaired[index])
            continue;
        ++agreement.of;
        add({MismatchKind::Extra,
             theirs.key,
             {m_hasStart ? theirs.window.start : minus(theirs.window.end, length),
              m_hasEnd ? theirs.window.end : plus(theirs.window.start, length)},
             std::nullopt,
             theirs.row});
    }
    return agreement;
}

} // namespace tidemark
