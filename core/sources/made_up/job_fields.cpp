#include "sources/made_up/job_fields.h"

#include "formats/output/flink_json.h"
#include "formats/rows/json_format.h"
#include "language/functions.h"
#include "language/local_time.h"
#include "model/text.h"
#include "model/time_text.h"
#include "plan/expression_tools.h"

#include <re2/re2.h>

namespace tidemark {
namespace {

using TimeSpeller = std::function<Json(Timestamp)>;

/// The column of a value that does not follow from one row of each table, such as a sum.
constexpr std::size_t kUntraced = SIZE_MAX;
/// Beyond these, a job's rows are made up with less care.
constexpr std::size_t kMostTraces = 8;
constexpr std::size_t kMostDemands = 200;
constexpr std::size_t kLargestTrace = 500;

template <typename Visitor>
void forEachPart(const Expression& expression, const Visitor& visit) {
    visit(expression);
    for (const Expression& argument : expression.arguments)
        forEachPart(argument, visit);
}

Expression untraced() {
    return Expression::ofColumn(kUntraced, {});
}

Value rowOfArguments(const Expression& call, const Scope& scope) {
    Values parts;
    for (const Expression& argument : call.arguments)
        parts.push_back(argument.evaluate(scope));
    return Value::ofList(std::move(parts));
}

/// Takes the field of a `ROW` straight from its parts.
void openRows(Expression& expression) {
    std::ranges::for_each(expression.arguments, openRows);
    if (!expression.calls("FIELD") || expression.arguments.front().body != rowOfArguments)
        return;
    Expressions parts = std::move(expression.arguments.front().arguments);
    Values places;
    while (places.size() < parts.size())
        places.push_back(Value::ofWhole(places.size()));
    expression.arguments.front() = Expression::ofConstant(Value::ofList(places), {TypeKind::Row});
    expression = parts.begin()[expression.evaluate({{}, absl::UTCTimeZone()}).integer()];
}

/// The expression over the fields, given each of its columns over them.
Expression traced(const Expression& expression, const Expressions& columns) {
    Expression result = plan::substituted(expression, columns);
    openRows(result);
    std::size_t size = 0;
    forEachPart(result, [&](const Expression& part) {
        const bool isUnknown = part.isColumn() ? part.column == kUntraced : !part.isConstant() && !isRepeatable(part);
        size += isUnknown ? kLargestTrace : 1;
    });
    return size < kLargestTrace ? result : untraced();
}

/// Takes a column's options for the connectors `datagen` and `faker`.
void readFieldOptions(const TablePlan& table, const std::string& path, MadeField& field) {
    const auto text = [&](const char* name) {
        return std::string(table.option(fmt::format("fields.{}.{}", path, name)));
    };
    const bool isSerial = text("kind") == "sequence";
    field.role = isSerial ? MadeField::Role::Serial : field.role;
    field.lowest = parseNumber(text(isSerial ? "start" : "min"));
    field.highest = parseNumber(text(isSerial ? "end" : "max"));
    field.length = static_cast<std::size_t>(std::clamp(parseNumber(text("length")).value_or(0), 0.0, 1000.0));
    field.nullShare = field.type.isNullable ? parseNumber(text("null-rate")).value_or(0) : 0;
    static const RE2 kRange(R"((?i)(?:numberBetween|randomDouble\s+'\d+',)\s*'(-?[\d.]+)',\s*'(-?[\d.]+)')");
    static const RE2 kChoices(R"((?i)#\{(?:options\.option\s+(.*)|regexify\s+'\(([\w |-]+)\)(?:\{1\})?')\})");
    static const RE2 kChoice(R"(([^'|,\s][^'|]*))");
    const std::string faker = text("expression");
    std::array<std::string, 2> parts;
    if (RE2::PartialMatch(faker, kRange, parts.data(), &parts[1])) {
        field.lowest = parseNumber(parts[0]);
        field.highest = parseNumber(parts[1]);
    } else if (RE2::FullMatch(faker, kChoices, parts.data(), &parts[1])) {
        re2::StringPiece rest(parts[parts[0].empty() ? 1 : 0]);
        for (std::string choice; RE2::FindAndConsume(&rest, kChoice, &choice);) {
            if (readWritten(choice, field.type, TimeStandard::Sql))
                field.choices.emplace_back(choice);
        }
    }
    if (field.lowest && field.highest && field.lowest > field.highest)
        std::swap(field.lowest, field.highest);
}

/// The ways in which a number or a text may hold the time that `reader` makes of it.
std::vector<TimeSpeller> timeSpellers(const DataType& type, const Expression& reader, const absl::TimeZone& zone) {
    std::vector<TimeSpeller> spellers;
    for (const std::int64_t unit : {1000, 1'000'000, 1})
        spellers.emplace_back([unit](Timestamp time) { return Json(toMicros(time) / unit); });
    spellers.emplace_back([](Timestamp time) { return Json(toMicros(time) * 1000); });
    if (!type.isText())
        return spellers;
    std::vector<Value> patterns;
    forEachPart(reader, [&](const Expression& part) {
        if (part.isConstant() && part.type.isText() && !part.constant.isNull())
            patterns.push_back(part.constant);
    });
    patterns.push_back(Value::ofText("yyyy-MM-dd HH:mm:ss"));
    for (const Value& pattern : patterns) {
        const Expression spell = bindCall(
            "DATE_FORMAT",
            {Expression::ofColumn(0, {TypeKind::TimestampLtz, 3}), Expression::ofColumn(1, DataType::string())}, {});
        spellers.emplace_back([spell, pattern, zone](Timestamp time) {
            return Json(spellValue(spell.evaluate({Values{Value::ofMillis(toMicros(time) / 1000), pattern}, zone}),
                                   spell.type));
        });
    }
    spellers.emplace_back([](Timestamp time) { return Json(formatIso(time)); });
    return spellers;
}

/// Evaluates an expression over made-up values.
class FieldExpression {
public:
    FieldExpression(Expression expression, const absl::TimeZone& zone)
        : m_expression(std::move(expression)), m_zone(zone) {
        forEachPart(m_expression, [&](const Expression& part) {
            if (part.isColumn())
                m_types[part.column] = part.type;
        });
    }

    /// None where it would stop the job.
    std::optional<Value> evaluate(const MadeRow& row) const {
        static const JsonFormat kReader = [] {
            JsonRules rules;
            rules.loose.emplace(FieldSettings(), absl::UTCTimeZone());
            return JsonFormat({}, rules);
        }();
        try {
            Values values(row.size());
            for (const auto& [field, type] : m_types) {
                const std::string json = toJsonText(row[field]);
                JsonTokens tokens(json);
                values[field] = kReader.readValue(tokens, type, {});
            }
            return m_expression.evaluate({values, m_zone});
        } catch (const UnreadableMessage&) {
        } catch (const JobFailure&) {
        }
        return std::nullopt;
    }

    std::vector<std::size_t> fields() const {
        std::vector<std::size_t> fields;
        for (const auto& [field, type] : m_types)
            fields.push_back(field);
        return fields;
    }

private:
    Expression m_expression;
    absl::TimeZone m_zone;
    std::map<std::size_t, DataType> m_types;
};

/// Follows the tables' columns through the stages. A *trace* has an expression over the fields for each column of a
/// stage. After a union, a stage has several.
class FieldTracer {
public:
    explicit FieldTracer(const JobPlan& job) : m_job(job) {
        for (const TablePlan& table : job.tables) {
            Expressions& columns = result.columns.emplace_back();
            for (const std::vector<Column>* part : {&table.physical, &table.metadata}) {
                for (const Column& column : *part)
                    columns.push_back(addField(table, column.name, column.type));
            }
            const bool isUnique = table.changes == TableChanges::Inserts && !table.isLookup;
            for (const std::size_t key : table.primaryKey)
                assignRole(columns[key], isUnique && key == table.primaryKey.front() ? Role::Serial : Role::Match);
        }
        for (const StagePlan& stage : job.stages) {
            m_traces.push_back(tracesInto(stage));
            for (Expressions& trace : m_traces.back()) {
                std::visit([&](const auto& detail) { pass(detail, trace); }, stage.detail);
                trace.resize(stage.columns.size(), untraced());
            }
        }
    }

    JobFields result;

private:
    using Role = MadeField::Role;
    enum class Wanted { NoFailure, Value, Truth };

    Expression addField(const TablePlan& table, const std::string& path, const DataType& type) {
        if (type.kind == TypeKind::Row) {
            Expression row{.form = Expression::Form::Call, .type = type, .name = "ROW", .body = rowOfArguments};
            for (std::size_t part = 0; part < type.parts.size(); ++part)
                row.arguments.push_back(addField(table, path + "." + type.names[part], type.parts[part]));
            return row;
        }
        MadeField& field = result.fields.emplace_back(MadeField{path.substr(path.rfind('.') + 1), type});
        if (type.isTimestamp()) {
            field.spellTime = [type, zone = m_job.zone](Timestamp time) {
                const Millis instant = floorDiv(toMicros(time), 1000);
                return Json(spellValue(
                    Value::ofMillis(type.kind == TypeKind::Timestamp ? localTimeOf(instant, zone) : instant), type));
            };
        }
        readFieldOptions(table, path, field);
        return Expression::ofColumn(result.fields.size() - 1, type);
    }

    /// The field that the expression is, apart from casts.
    MadeField* fieldOf(const Expression& expression) {
        if (expression.calls("CAST"))
            return fieldOf(expression.arguments.front());
        return expression.isColumn() && expression.column != kUntraced ? &result.fields[expression.column] : nullptr;
    }

    void assignRole(const Expression& expression, Role role) {
        MadeField* field = fieldOf(expression);
        if (field != nullptr && (field->role == Role::Measure || (field->role == Role::Match && role == Role::Key)))
            field->role = role;
    }

    void demand(const Expression& expression, Wanted wanted) {
        const bool isKnown = expression.isColumn() ? expression.column != kUntraced && wanted == Wanted::Truth
                                                   : !expression.isConstant();
        if (!isKnown || result.demands.size() >= kMostDemands)
            return;
        const FieldExpression test(expression, m_job.zone);
        Demand added{.fields = test.fields(), .isStrict = wanted == Wanted::NoFailure};
        forEachPart(expression, [&](const Expression& part) {
            std::string json;
            if (part.isConstant() && part.type.kind != TypeKind::Symbol)
                appendFlinkJson(json, part.constant, part.type);
            if (!json.empty() || part.calls("IS NULL"))
                added.constants.push_back(parseJson(json).value_or(Json()));
        });
        added.holds = [test, wanted](const MadeRow& row) {
            const std::optional<Value> value = test.evaluate(row);
            return value &&
                   (wanted == Wanted::NoFailure || (wanted == Wanted::Truth ? value->isTrue() : !value->isNull()));
        };
        result.demands.push_back(std::move(added));
    }

    void demandCondition(const Expression& condition, const Expressions& trace) {
        demand(traced(condition, trace), Wanted::NoFailure);
        for (const Expression& part : plan::conjunctsOf(condition))
            demand(traced(part, trace), Wanted::Truth);
    }

    std::vector<Expressions> tracesAlong(const Edge& edge) {
        std::vector<Expressions> traces = m_traces[edge.from];
        for (Expressions& trace : edge.projection ? std::span(traces) : std::span<Expressions>()) {
            Expressions projected;
            for (const Expression& column : *edge.projection) {
                projected.push_back(traced(column, trace));
                for (const Wanted wanted : {Wanted::NoFailure, Wanted::Value})
                    demand(column.isColumn() ? untraced() : projected.back(), wanted);
            }
            trace = std::move(projected);
        }
        return traces;
    }

    /// The columns of a join's sides come one after the other.
    std::vector<Expressions> tracesInto(const StagePlan& stage) {
        std::vector<Expressions> traces(std::holds_alternative<UnionPlan>(stage.detail) ? 0 : 1);
        for (const Edge& edge : stage.inputs) {
            const std::vector<Expressions> before = std::holds_alternative<UnionPlan>(stage.detail)
                                                        ? std::vector<Expressions>(1)
                                                        : std::exchange(traces, {});
            for (const Expressions& right : tracesAlong(edge)) {
                for (Expressions left : before) {
                    left.insert(left.end(), right.begin(), right.end());
                    traces.push_back(std::move(left));
                }
            }
            traces.resize(std::min(traces.size(), kMostTraces));
        }
        return traces;
    }

    /// Finds how each field that the watermark reads has to spell the time, by trying.
    void findTimes(const Expression& watermark) {
        const FieldExpression test(watermark, m_job.zone);
        const Timestamp time = GeneratorSettings().start;
        for (const std::size_t index : test.fields()) {
            MadeField& field = result.fields[index];
            MadeRow row = RowMaker(result.fields, {}).make(0, time);
            const auto givesTime = [&](const TimeSpeller& spell) {
                try {
                    row[index] = spell(time);
                } catch (const JobFailure&) {
                    return false;
                }
                const Value value = test.evaluate(row).value_or(Value());
                return !value.isNull() &&
                       std::abs(value.millis() - toMicros(time) / 1000) < 400 * (kDay / kMillisecond);
            };
            const std::vector<TimeSpeller> spellers = timeSpellers(field.type, watermark, m_job.zone);
            const bool isNeeded = !field.spellTime && !givesTime([&](Timestamp) { return row[index]; });
            if (const auto found = isNeeded ? std::ranges::find_if(spellers, givesTime) : spellers.end();
                found != spellers.end())
                field.spellTime = *found;
            field.role = field.spellTime ? Role::Time : field.role;
            field.nullShare = 0;
        }
    }

    void group(const ColumnList& key, Role role, const Expressions& trace) {
        for (const std::size_t column : key)
            assignRole(trace[column], role);
    }

    void pair(const Pairing& pairing, Role role, const Expressions& trace) {
        for (std::size_t index = 0; index < pairing.keys[0].size(); ++index) {
            const Expressions sides{trace[pairing.keys[0][index]], trace[pairing.widths[0] + pairing.keys[1][index]]};
            // An anti join shows the rows without a partner, so its right side gets fewer values than its left.
            assignRole(sides[1], pairing.type == JoinType::Anti ? Role::Key : role);
            if (pairing.type == JoinType::Anti)
                continue;
            assignRole(sides[0], role);
            if (std::ranges::any_of(sides,
                                    [](const Expression& side) { return side.isColumn() && side.column == kUntraced; }))
                continue;
            if (MadeField* left = fieldOf(sides[0]), *right = fieldOf(sides[1]); left != nullptr && right != nullptr)
                right->label = left->label;
            demand(bindCall("=", sides, {}), Wanted::Truth);
        }
        if (pairing.condition)
            demandCondition(*pairing.condition, trace);
    }

    template <typename Detail>
    void pass(const Detail& detail, Expressions& trace) {
        if constexpr (requires { detail.pairing; })
            pair(detail.pairing,
                 std::is_same_v<Detail, TemporalJoinPlan> || std::is_same_v<Detail, LookupJoinPlan> ? Role::Key
                                                                                                    : Role::Match,
                 trace);
        else if constexpr (requires { detail.ranking; })
            group(detail.ranking.key, Role::Key, trace);
    }

    void pass(const SourcePlan& source, Expressions& trace) {
        trace = result.columns[source.table];
        if (const Expression watermark = source.watermark ? traced(*source.watermark, trace) : untraced();
            !watermark.isColumn() || watermark.column != kUntraced)
            findTimes(watermark);
    }
    void pass(const FilterPlan& filter, Expressions& trace) { demandCondition(filter.condition, trace); }
    void pass(const DedupPlan& dedup, Expressions& trace) { group(dedup.key, Role::Match, trace); }
    void pass(const OverPlan& over, Expressions& trace) { group(over.key, Role::Key, trace); }
    void pass(const WindowPlan& window, Expressions& trace) { pass(AggregatePlan{window.key}, trace); }
    void pass(const AggregatePlan& aggregate, Expressions& trace) {
        group(aggregate.key, Role::Key, trace);
        Expressions key;
        for (const std::size_t column : aggregate.key)
            key.push_back(trace[column]);
        trace = std::move(key);
    }

    const JobPlan& m_job;
    std::vector<std::vector<Expressions>> m_traces;
};

} // namespace

JobFields fieldsOfJob(const JobPlan& job) {
    return std::move(FieldTracer(job).result);
}

} // namespace tidemark
