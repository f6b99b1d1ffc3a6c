#include "audit/column_kinds.h"
#include "audit/lineup.h"
#include "model/text.h"

#include <set>

namespace tidemark {
namespace {

/// `Window_Start()` gives `windowstart`.
std::string lettersOf(std::string_view name) {
    std::string letters = lowerCase(name);
    std::erase_if(letters, [](char c) { return c > 0 && std::isalnum(c) == 0; });
    return letters;
}

std::string lastPartOf(const std::string& path) {
    return lettersOf(path.substr(path.rfind('.') + 1));
}

/// What a column for the role may be called, in letters only, the likeliest first.
std::vector<std::string> namesFor(const std::string& role, const Scenario& scenario) {
    if (role == "start" || role == "end")
        return {"window" + role, role,        "win" + role, "w" + role,
                role + "time",   role + "ts", role + "ms",  role == "start" ? "window" : role};
    if (role == "count")
        return {"count", "count1", "cnt", "n", "events", "eventcount", "num"};
    const auto aggregate = std::ranges::find(scenario.policy.aggregates, role, &Aggregate::name);
    if (aggregate == scenario.policy.aggregates.end())
        return {"key" + lettersOf(role), lettersOf(role), lastPartOf(role),
                scenario.groupBy.size() == 1 ? "windowkey" : "", scenario.groupBy.size() == 1 ? "key" : ""};
    const std::string function = lettersOf(role.substr(0, role.find('(')));
    const std::string other = function == "sum" ? "total" : function == "avg" ? "mean" : function;
    const std::string field = lastPartOf(aggregate->field);
    return {lettersOf(role),
            function + field,
            field + function,
            other + field,
            field + other,
            function == "count" ? "" : function,
            other == "count" ? "" : other};
}

class MappingGuess {
public:
    MappingGuess(const JobOutput& output, const RunCopy& run, ColumnMapping given, Duration shift)
        : m_output(output), m_run(run), m_roles(rolesOf(run.scenario)), m_mapping(std::move(given)), m_shift(shift) {}

    ColumnMapping guess() {
        for (const std::string& role : m_roles) {
            for (const std::string& name : namesFor(role, m_run.scenario))
                takeFirst(role, [&](const JobOutput::Column& column) { return isCalled(column.name, name); });
        }
        for (const auto& [role, endings] :
             {std::pair("start", std::array{"start", "from", "begin"}), {"end", {"end", "to", "until"}}}) {
            for (const char* ending : endings)
                takeFirst(role, [ending](const JobOutput::Column& column) {
                    return lettersOf(column.name).ends_with(ending) && holdsTimes(column);
                });
        }
        takeFirst("end", isWindowTime);
        for (std::size_t part = 0; part < m_run.scenario.groupBy.size(); ++part)
            takeFirst(m_run.scenario.groupBy[part],
                      [&](const JobOutput::Column& column) { return holdsKeys(column, part); });
        const auto values = std::span(m_roles).subspan(m_run.scenario.groupBy.size() + 2);
        for (const std::string& role : values)
            takeFirst(role, [&](const JobOutput::Column& column) { return reproduces(role, column); });
        pairTheLastTwo(values.subspan(1));
        // With nothing else to go by, whole numbers are a count.
        if (std::ranges::none_of(values, [&](const std::string& role) { return m_mapping.contains(role); })) {
            takeFirst("count",
                      [&](const JobOutput::Column& column) { return isMeasure(column) && holdsCounts(column); });
            if (values.size() > 1 && !m_mapping.contains("count"))
                takeFirst(values[1], [&](const JobOutput::Column& column) { return isMeasure(column); });
        }
        return std::move(m_mapping);
    }

private:
    /// A column may be inside an object, such as `values.sum(amount)`.
    static bool isCalled(const std::string& column, const std::string& name) {
        return !name.empty() && (lettersOf(column) == name || lastPartOf(column) == name ||
                                 lettersOf(column.substr(column.find('.') + 1)) == name);
    }

    bool isFree(const JobOutput::Column& column) const {
        return std::ranges::count(m_mapping, column.name, &ColumnMapping::value_type::second) == 0 &&
               !isRepeatedCount(m_output, column);
    }

    bool isMeasure(const JobOutput::Column& column) const { return holdsAmounts(m_output, column, m_run); }

    void takeFirst(const std::string& role, const std::function<bool(const JobOutput::Column&)>& suits) {
        for (const JobOutput::Column& column : m_output.columns) {
            if (!m_mapping.contains(role) && isFree(column) && suits(column))
                m_mapping[role] = column.name;
        }
    }

    /// A column that is wrong in every window has only this to be known by.
    void pairTheLastTwo(std::span<const std::string> aggregates) {
        const auto lacksColumn = [&](const std::string& role) { return !m_mapping.contains(role); };
        const auto isLeft = [&](const JobOutput::Column& column) { return isFree(column) && isMeasure(column); };
        if (std::ranges::count_if(aggregates, lacksColumn) == 1 && std::ranges::count_if(m_output.columns, isLeft) == 1)
            takeFirst(*std::ranges::find_if(aggregates, lacksColumn), isLeft);
    }

    bool holdsKeys(const JobOutput::Column& column, std::size_t part) const {
        const Names& names = m_run.journal.names();
        std::set<std::string_view> known;
        for (KeyId key = 0; key < names.keyCount(); ++key)
            known.insert(names.keyParts(key)[part].value_or(""));
        return holdsMostly(column, [&](const std::string& text) { return known.contains(text); });
    }

    /// Taken alone, the column agrees with the run on many windows.
    bool reproduces(const std::string& role, const JobOutput::Column& column) const {
        ColumnMapping trial{{role, column.name}};
        for (const std::string& other : std::span(m_roles).first(m_run.scenario.groupBy.size() + 2))
            trial[other] = m_mapping.contains(other) ? m_mapping.at(other) : "";
        const Expected<Lineup> lineup =
            isMeasure(column) ? Lineup::of(m_output, trial, m_run, m_shift) : failure("it holds no amounts");
        const Lineup::Sample sample =
            lineup ? lineup->sample(m_run, ResultSet(m_run.log, m_run.counts.fired)) : Lineup::Sample();
        return sample.agreeing * 10 > sample.shared * 3;
    }

    const JobOutput& m_output;
    const RunCopy& m_run;
    std::vector<std::string> m_roles;
    ColumnMapping m_mapping;
    Duration m_shift;
};

} // namespace

ColumnMapping guessMapping(const JobOutput& output, const RunCopy& run, ColumnMapping given, Duration shift) {
    return MappingGuess(output, run, std::move(given), shift).guess();
}

} // namespace tidemark
