#include "audit/lineup.h"

#include "audit/column_kinds.h"
#include "values/time_reader.h"

#include <absl/container/flat_hash_set.h>

namespace tidemark {

Expected<std::vector<Timestamp>> timesIn(const JobOutput::Column& column, Timestamp unknown) {
    std::vector<Timestamp> times(column.cells.size(), unknown);
    const bool isOfKafkaStreams = column.name.starts_with("$window");
    TimeReader reader =
        TimeReader::forEventTime({.timeUnit = isOfKafkaStreams ? TimeUnit::Milliseconds : TimeUnit::Guess});
    for (std::size_t row = 0; row < times.size() && !reader.isSettled(); ++row) {
        if (column.cells[row])
            reader.survey({.kind = FieldKind::Text, .text = *column.cells[row]});
    }
    for (std::size_t row = 0; row < times.size(); ++row) {
        if (!column.cells[row])
            continue;
        const FieldValue value{.kind = FieldKind::Text, .text = *column.cells[row]};
        times[row] = reader.read(value, DateOrder::Unknown);
        if (isFinite(times[row]))
            continue;
        return failure("row {} of the output, column {}: {} {}", row + 1, column.name, quotedExcerpt(value.text),
                       isFinite(reader.read(value, DateOrder::DayFirst))
                           ? "does not show whether the day or the month comes first; write it like 2026-03-14"
                           : "is not a time");
    }
    return times;
}

Expected<Lineup> Lineup::of(const JobOutput& output, const ColumnMapping& mapping, const RunCopy& run, Duration shift) {
    const WindowSettings& window = run.policy().window;
    if (!window.isTimed())
        return failure("an audit lines windows up by their times, and {} have none", window.describe());
    const JobOutput::Column* startColumn = columnOf(output, mapping, "start");
    const JobOutput::Column* endColumn = columnOf(output, mapping, "end");
    const auto timesOf = [&](const JobOutput::Column* column, Timestamp unknown) -> Expected<std::vector<Timestamp>> {
        return column != nullptr ? timesIn(*column, unknown) : std::vector(output.withdraws.size(), unknown);
    };
    const auto starts =
        checkMapping(output, mapping, run.scenario).and_then([&] { return timesOf(startColumn, kMinusInfinity); });
    const auto ends = starts ? timesOf(endColumn, kPlusInfinity) : starts;
    if (!ends)
        return tl::unexpected(ends.error());
    Lineup lineup;
    lineup.m_output = &output;
    lineup.m_hasStart = startColumn != nullptr;
    lineup.m_hasEnd = endColumn != nullptr;
    lineup.m_measures = measuresOf(output, mapping, run);
    std::vector<const JobOutput::Column*> keyColumns;
    for (const std::string& field : run.scenario.groupBy)
        keyColumns.push_back(columnOf(output, mapping, field));
    // A session may end in any millisecond, so only the column's name can tell.
    const bool endsEarly = endColumn != nullptr && isWindowTime(*endColumn) &&
                           (!window.traits().merges || !endColumn->name.ends_with("end"));
    for (std::size_t row = 0; row < output.withdraws.size(); ++row) {
        std::string key;
        for (const JobOutput::Column* column : keyColumns)
            appendKeyPart(key, column->cells[row]);
        const TimeSpan bounds{plus((*starts)[row], shift),
                              plus((*ends)[row], endsEarly ? shift + kMillisecond : shift)};
        if (isFinite(bounds.start) == lineup.m_hasStart && isFinite(bounds.end) == lineup.m_hasEnd)
            lineup.addRow(row, std::move(key), bounds, window.traits().merges);
        else
            ++lineup.m_skippedRows;
    }
    for (const JobWindow& each : lineup.m_windows) {
        const auto isResult = [&](std::size_t row) { return !output.withdraws[row]; };
        lineup.m_replacedRows += std::max<std::int64_t>(std::ranges::count_if(each.rows, isResult) - 1, 0);
    }
    return lineup;
}

void Lineup::addRow(std::size_t row, std::string key, const TimeSpan& bounds, bool areSessions) {
    KeyFacts& facts = m_keys.try_emplace(key, KeyFacts{m_keys.size()}).first->second;
    facts.latest = std::max(facts.latest, m_hasEnd ? bounds.end : plus(bounds.start, Duration(1)));
    m_latest = std::max(m_latest, facts.latest);
    const auto [entry, isNew] = m_indexes.try_emplace(identityOf(facts, bounds), m_windows.size());
    if (isNew && areSessions && m_hasStart)
        m_sessions[{facts.number, toMicros(bounds.start)}].push_back(m_windows.size());
    if (isNew)
        m_windows.push_back({std::move(key), bounds});
    m_windows[entry->second].rows.push_back(row);
    m_windows[entry->second].isWithdrawn = m_output->withdraws[row];
}

Lineup::Identity Lineup::identityOf(const KeyFacts& key, const TimeSpan& window) const {
    return {key.number, m_hasStart ? toMicros(window.start) : 0, m_hasEnd ? toMicros(window.end) : 0};
}

std::optional<std::size_t> Lineup::findExactly(const std::string& key, const TimeSpan& window) const {
    const auto facts = m_keys.find(key);
    const auto index = facts == m_keys.end() ? m_indexes.end() : m_indexes.find(identityOf(facts->second, window));
    return index == m_indexes.end() ? std::nullopt : std::optional(index->second);
}

std::optional<std::size_t> Lineup::find(const RunCopy& run, const std::string& key, const TimeSpan& window) const {
    if (m_sessions.empty()) {
        const std::optional<std::size_t> index = findExactly(key, window);
        return index && !m_windows[*index].isWithdrawn ? index : std::nullopt;
    }
    const auto facts = m_keys.find(key);
    const auto sessions =
        facts == m_keys.end() ? m_sessions.end() : m_sessions.find({facts->second.number, toMicros(window.start)});
    if (sessions == m_sessions.end())
        return std::nullopt;
    // The last with this end, or else the last of all.
    std::optional<std::size_t> last;
    for (auto index = sessions->second.rbegin(); index != sessions->second.rend(); ++index) {
        if (m_windows[*index].isWithdrawn)
            continue;
        if (m_windows[*index].endsLike(window, run.windowLength()))
            return *index;
        last = last.value_or(*index);
    }
    return last;
}

Lineup::Sample Lineup::sample(const RunCopy& run, const ResultSet& results, Duration shift) const {
    constexpr std::size_t kSampleSize = 2000;
    Sample sample;
    for (std::size_t at = 0; at < results.all().size(); at += results.all().size() / kSampleSize + 1) {
        const WindowResult& result = results.all()[at];
        const std::optional<std::size_t> index =
            find(run, run.journal.names().keyText(result.key),
                 {plus(result.window.start, shift), plus(result.window.end, shift)});
        if (!index)
            continue;
        const auto agrees = [&, values = run.log.result(result.last)](const Measure& measure) {
            return measure.distance(run, values, m_windows[*index].resultRows(run.policy())) == 0;
        };
        ++sample.shared;
        sample.agreeing += std::ranges::all_of(m_measures, agrees) ? 1 : 0;
    }
    return sample;
}

Timestamp Lineup::latestOf(const std::string& key) const {
    const auto facts = m_keys.find(key);
    return facts == m_keys.end() ? kMinusInfinity : facts->second.latest;
}

std::int64_t replacedResults(const RunCopy& run) {
    absl::flat_hash_set<std::tuple<KeyId, std::int64_t, std::int64_t>> windows;
    for (FiringId id = run.log.firstFiring(); id < run.counts.fired; ++id) {
        const FiringFacts& firing = run.log.firings()[id];
        windows.emplace(firing.key, toMicros(firing.window.start), toMicros(firing.window.end));
    }
    return run.counts.fired - run.log.firstFiring() - std::ssize(windows);
}

} // namespace tidemark
