#include "analysis/search.h"

#include "analysis/field_scan.h"
#include "analysis/job/journey.h"
#include "model/text.h"
#include "model/time_text.h"
#include "syntax/tokens.h"
#include "values/date_text.h"

#include <cstring>

namespace tidemark {
namespace {

std::optional<Timestamp> timeIn(std::string_view text) {
    const std::optional<WrittenTime> written = parseDateText(text, DateOrder::Unknown);
    return written ? std::optional(written->local - written->utcOffset.value_or(kZeroDuration)) : std::nullopt;
}

/// As a condition reads it, so that a time which is written out equals itself.
double secondsOf(Timestamp time) {
    return static_cast<double>(toMicros(time)) / 1e6;
}

/// A time of day on the run's first day, or a date with a time. It lasts as long as its last digit says.
std::optional<TimeSpan> typedTime(std::string_view text, const TimeDisplay& times) {
    const bool isTimeOfDay = text.find_first_not_of("0123456789:.") == std::string_view::npos;
    const auto colons = std::ranges::count(text, ':');
    if (colons == 0)
        return std::nullopt;
    const Duration shift = times.shift(times.origin);
    const std::string day = formatIso(plus(times.origin, shift)).substr(0, std::size("2026-01-01") - 1);
    const std::optional<WrittenTime> written =
        parseDateText(isTimeOfDay ? fmt::format("{} {}", day, text) : std::string(text), DateOrder::Unknown);
    if (!written)
        return std::nullopt;
    const Timestamp start = written->local - written->utcOffset.value_or(shift);
    return TimeSpan{start, plus(start, colons == 1                                ? kMinute
                                       : text.find('.') == std::string_view::npos ? kSecond
                                                                                  : kMillisecond)};
}

bool looksLikeCondition(std::string_view text) {
    const std::string lower = lowerCase(text);
    const auto has = [&](const char* sign) { return lower.find(sign) != std::string::npos; };
    return std::ranges::any_of(std::array{"=", "<", ">", " like '", " in (", " is null", " is not null", " between "},
                               has);
}

/// Tests the records of one chunk after another against a condition.
class ConditionTest {
public:
    ConditionTest(const RunCopy& run, Condition condition)
        : m_run(run), m_condition(std::move(condition)), m_values(m_condition.variables().size()) {
        for (const std::string& name : m_condition.variables())
            m_sources.push_back(
                {static_cast<std::size_t>(std::ranges::find(kOwnNames, lowerCase(name)) - kOwnNames.begin())});
    }

    bool holds(Seq seq) {
        for (std::size_t index = 0; index < m_sources.size(); ++index) {
            if (m_sources[index].own < kOwnNames.size())
                readOwn(kOwnNames[m_sources[index].own], seq, m_values[index]);
            else
                m_values[index] = fieldValue(index, seq);
        }
        return m_condition.holds(m_values);
    }

private:
    static constexpr std::array<std::string_view, 5> kOwnNames{"$fate", "$seq", "$arrival", "$time", "$delay"};

    struct Source {
        /// Its place among `kOwnNames`, or past them for a field.
        std::size_t own;
        std::shared_ptr<const FieldColumn> column;
        std::vector<ConditionValue> values;
        Seq preparedUntil = 0;
    };

    // Values are made in place: GCC 12 may copy a temporary one as a long double, which loses bytes of a text.
    void readOwn(std::string_view name, Seq seq, ConditionValue& value) const {
        Event event = m_run.journal.event(seq);
        // The journal of a job has only the arrivals.
        if (m_run.job && (name == "$time" || name == "$delay"))
            event.time = JobView(m_run).eventTimeOf(seq).value_or(kMinusInfinity);
        if (name == "$fate")
            value.emplace<std::string_view>(nameOf(m_run.log.fate(seq)));
        else if (name == "$seq")
            value.emplace<ExactNumber>(static_cast<double>(seq));
        else if (name == "$arrival")
            value.emplace<ExactNumber>(secondsOf(event.arrival));
        else if (!isEvent(event) || !isFinite(event.time))
            value.emplace<std::monostate>();
        else
            value.emplace<ExactNumber>(
                secondsOf(name == "$time" ? event.time : Timestamp(elapsed(event.time, event.arrival))));
    }

    const ConditionValue& fieldValue(std::size_t index, Seq seq) {
        Source& source = m_sources[index];
        if (!source.column || seq > source.column->last) {
            if (seq > source.preparedUntil)
                source.preparedUntil = prepareFieldColumns(m_run, m_condition.variables()[index], seq);
            source.column = fieldColumn(m_run, m_condition.variables()[index], seq);
            source.values.clear();
            for (const std::optional<std::string>& text : source.column->values) {
                ConditionValue& value = source.values.emplace_back();
                if (const std::optional<ExactNumber> number = text ? numberIn(*text) : std::nullopt)
                    value.emplace<ExactNumber>(*number);
                else if (text)
                    value.emplace<std::string_view>(*text);
            }
        }
        return source.values[source.column->codeOf(seq)];
    }

    const RunCopy& m_run;
    Condition m_condition;
    std::vector<Source> m_sources;
    std::vector<ConditionValue> m_values;
};

std::function<bool(Seq)> testForKey(const RunCopy& run, KeyId key) {
    return [&run, key](Seq seq) {
        const Event event = run.journal.event(seq);
        return event.kind == EventKind::Data && event.key == key;
    };
}

std::function<bool(Seq)> testFor(const RunCopy& run, const Chip& chip) {
    if (chip.kind == Chip::Kind::Condition) {
        Expected<Condition> condition = parseSearchCondition(chip.text);
        if (!condition)
            return [](Seq) { return false; };
        return [test = ConditionTest(run, std::move(*condition))](Seq seq) mutable { return test.holds(seq); };
    }
    const Names& names = run.journal.names();
    const bool mayBeKey = chip.kind == Chip::Kind::KeyOrText && !run.scenario.groupBy.empty();
    for (KeyId key = 0; mayBeKey && key < names.keyCount(); ++key) {
        if (names.keyLabel(key) == chip.text)
            return testForKey(run, key);
    }
    return [&run, wanted = chip.text, copy = std::string()](Seq seq) mutable {
        const RawRecord record = run.journal.raw(seq);
        copy.assign(record.text).append("\n").append(record.envelope.key.value_or(""));
        return strcasestr(copy.c_str(), wanted.c_str()) != nullptr;
    };
}

} // namespace

Expected<Condition> parseSearchCondition(std::string_view text) {
    // A date that is compared with `$time` or `$arrival` is turned into seconds.
    std::string plain;
    std::size_t copied = 0;
    bool followsTime = false;
    for (const syntax::Token& token : syntax::tokenize(text, syntax::Dialect::Condition)) {
        const std::optional<Timestamp> time =
            followsTime && token.kind == syntax::TokenKind::Text ? timeIn(token.text) : std::nullopt;
        if (time) {
            plain.append(text.substr(copied, token.span.begin - copied)).append(fmt::format("{}", secondsOf(*time)));
            copied = token.span.end;
        } else if (token.kind != syntax::TokenKind::Symbol && !token.is("BETWEEN AND")) {
            followsTime = token.isName() && (lowerCase(token.text) == "$time" || lowerCase(token.text) == "$arrival");
        }
    }
    return Condition::parse(plain.append(text.substr(copied)), Condition::Subject::Fields);
}

Expected<Chip> interpretSearch(std::string_view typed, const TimeDisplay& times) {
    typed = trimmed(typed);
    if (const std::optional<TimeSpan> span = typedTime(typed, times))
        return chipForTimes(*span, times);
    if (typed.size() > 1 && typed.front() == '#' && parseNumber(typed.substr(1)))
        return Chip{Chip::Kind::Condition, fmt::format("$seq = {}", typed.substr(1)), std::string(typed)};
    if (typed.size() > 2 && typed.front() == '"' && typed.find('"', 1) == typed.size() - 1)
        return Chip{Chip::Kind::Text, std::string(typed.substr(1, typed.size() - 2)), std::string(typed)};
    if (!looksLikeCondition(typed))
        return Chip{Chip::Kind::KeyOrText, std::string(typed)};
    if (const Expected<Condition> condition = parseSearchCondition(typed); !condition)
        return failure("{}. To search for it as text, put it in double quotes", condition.error().message);
    return Chip{Chip::Kind::Condition, std::string(typed)};
}

Chip chipForValue(const std::string& field, const std::optional<std::string>& value) {
    return {Chip::Kind::Condition, Condition::nameOf(field) + (value ? " = " + inQuotes(*value, '\'') : " IS NULL")};
}

Chip chipForTimes(const TimeSpan& span, const TimeDisplay& times) {
    return {Chip::Kind::Condition,
            fmt::format("$time >= {} AND $time < {}", secondsOf(span.start), secondsOf(span.end)), times.span(span),
            span};
}

std::optional<Matches> Matches::find(const RunCopy& run, const std::vector<Chip>& chips, std::optional<KeyId> key,
                                     const Progress& progress) {
    std::vector<std::function<bool(Seq)>> tests;
    if (key)
        tests.push_back(testForKey(run, *key));
    for (const Chip& chip : chips)
        tests.push_back(testFor(run, chip));
    Matches matches;
    matches.m_first = run.journal.firstSeq();
    for (Seq seq = matches.m_first; seq <= run.until.seq; ++seq) {
        if (seq % Journal::kChunkSize == 0 && progress && !progress(0))
            return std::nullopt;
        matches.m_bits.push_back(std::ranges::all_of(tests, [seq](const auto& test) { return test(seq); }));
        if (matches.m_bits.back())
            matches.m_records.push_back(seq);
    }
    matches.summarise(run);
    return matches;
}

void Matches::summarise(const RunCopy& run) {
    m_keys.resize(static_cast<std::size_t>(run.journal.names().keyCount()));
    m_counts.records = std::ssize(m_records);
    if (run.job) {
        const JobView job(run);
        m_rows = rowsMadeFrom(job, m_records);
        for (StageId stage = 0; stage < job.size(); ++stage) {
            OutcomeTally& tally = m_tallies.emplace_back();
            for (const Seq row : m_rows[stage])
                tally[static_cast<std::size_t>(job.outcomeOf(stage, row))] +=
                    job.log(stage).isReference(job.log(stage).row(row)) ? 0 : 1;
        }
        return;
    }
    for (const Seq seq : m_records) {
        ++m_counts.of(run.log.fate(seq));
        if (const Event event = run.journal.event(seq); event.kind == EventKind::Data) {
            m_keys[event.key] = true;
            m_events.emplace_back(event.key, event.time);
        }
    }
    std::sort(m_events.begin(), m_events.end());
    for (FiringId id = run.log.firstFiring(); id < run.counts.fired; ++id) {
        if (const FiringFacts& firing = run.log.firings()[id]; touches(firing.key, extentOf(firing)))
            m_firings.push_back(id);
    }
    m_counts.fired = std::ssize(m_firings);
}

std::optional<KeyId> Matches::onlyKey() const {
    const bool isOne = !m_events.empty() && m_events.front().first == m_events.back().first;
    return isOne ? std::optional(m_events.front().first) : std::nullopt;
}

bool Matches::touches(KeyId key, const TimeSpan& times) const {
    if (!hasKey(key))
        return false;
    const auto next = std::lower_bound(m_events.begin(), m_events.end(), std::pair(key, times.start));
    return next != m_events.end() && next->first == key && next->second < times.end;
}

} // namespace tidemark
