#pragma once

#include "language/expression.h"

#include <map>

namespace tidemark {

struct AggregateFunction;

/// An aggregate function over some columns of a stage's rows.
struct AggregateCall {
    const AggregateFunction* function = nullptr;
    /// In capitals.
    std::string name;
    /// Each is a column or a constant.
    Expressions arguments;
    /// The column of its `FILTER (WHERE …)`.
    std::optional<std::size_t> filter;
    bool isDistinct = false;
    /// Rows may be taken back, so `MIN` and its kin have to keep every value.
    bool retracts = false;
    DataType type;
    /// The arithmetic of an average or a variance, over rows of its own. It follows from the arguments' types.
    Expressions formulas;

    bool operator==(const AggregateCall&) const = default;
};

/// The name is in capitals. `LAG`, `ROW_NUMBER` and the others that need `OVER` count too.
bool isAggregate(std::string_view name);
std::vector<std::string_view> aggregateNames();

/// Checks the types, and fills in `function`, `name`, `arguments` and `type`. `COUNT(*)` has no argument.
/// Throws `ScriptError`.
AggregateCall bindAggregate(std::string_view name, Expressions arguments, Span span);
/// Whether Flink can add up two partial results of the call, which hopping windows and sessions need.
bool canMerge(const AggregateCall& call);
/// Whether Flink can take a row back out of the call's result.
bool canRetract(const AggregateCall& call);

/// The state of one aggregate call for one group of rows. Every function gets the same call.
class AggregateTally {
public:
    void add(const AggregateCall& call, std::span<const Value> row);
    void retract(const AggregateCall& call, std::span<const Value> row);
    /// The rows of `other` count as having come after those of this one.
    void merge(const AggregateCall& call, const AggregateTally& other);
    Value result(const AggregateCall& call) const;
    /// How many single values it keeps.
    std::size_t keptValues() const { return m_state.counts.size() + m_state.values.size(); }

    /// Each function uses the parts that it needs.
    struct State {
        std::int64_t count = 0;
        Value total;
        std::map<Value, std::int64_t> counts;
        Values values;
    };

private:
    void change(const AggregateCall& call, std::span<const Value> row, int step);

    State m_state;
};

} // namespace tidemark
