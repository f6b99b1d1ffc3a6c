#pragma once

#include "plan/catalog.h"
#include "plan/expression_tools.h"

#include <deque>

namespace tidemark::plan {

/// A name that a query can read.
struct Field {
    std::string name;
    /// Over the columns of its relation's stage.
    Expression value;
    /// The alias or the name of its table.
    std::string table;
    /// A name is looked up among the fields of the lowest depth that has it. `*` lists only those of depth 0.
    int depth = 0;
    /// Set if it stands for this aggregate, `OVER` or subquery of the script, and has no name.
    const syntax::Node* node = nullptr;
    /// Set if it is a key of a `GROUP BY`: what was grouped by, over the rows before the grouping.
    std::optional<Expression> groupedAs;
};

using Fields = std::vector<Field>;

/// What a table, a view or a query is: expressions over the rows of a stage. As in Flink, they are worked out only once
/// a later stage needs them, so a column that a filter protects never sees the rows that fail it.
struct Relation {
    StageId stage = 0;
    Fields fields;

    Expressions values() const;
    /// The same fields on another stage, where `columns[i]` has what column i of this one had.
    Relation movedTo(StageId other, const Expressions& columns) const;
};

enum class WindowRole : std::uint8_t { None, Start, End, Time };

/// What the planner knows of a column of a stage, besides its type.
struct ColumnFacts {
    WindowRole role = WindowRole::None;
    /// Those of a column with a role.
    std::shared_ptr<const Windowing> windowing;
    bool followsClock = false;
    /// For a timestamp that is no time attribute: sentences that say why not, and what to do.
    std::string whyNoTime;
    std::optional<TextEdit> mend;
    /// For a column with a role: the type of the time that its windows went by.
    DataType windowedTime;
    /// It is no time attribute, but Flink still takes it for one while it checks types.
    bool looksLikeTime = false;
    /// The stage cannot run if anything reads this column.
    std::optional<ScriptError> refusal;
};

struct JoinRecipe;

/// What the planner knows of a stage, besides its plan.
struct StageFacts {
    std::vector<ColumnFacts> columns;
    /// Each is a set of columns by which an update finds the row that it replaces.
    std::vector<ColumnList> upsertKeys;
    /// Its updates still make sense without their `-U` rows.
    bool canOmitBefore = true;
    /// The stage at which its updates begin.
    StageId updatesFrom = 0;
    /// A later `WHERE` may turn a join into another kind, or a `ROW_NUMBER()` into a ranking. These say how.
    std::shared_ptr<const JoinRecipe> join;
    std::optional<Ranking> ranking;
    /// The stage cannot run. That matters only if it is still in use at the end.
    std::optional<ScriptError> refusal;
};

struct Stage {
    StagePlan plan;
    StageFacts facts;
};

/// The columns that a stage gets from a relation.
class Intake {
public:
    explicit Intake(const Relation& relation, Expressions columns = {}) : m_edge{relation.stage, std::move(columns)} {}

    /// The place of the column with this value, which is added if there is none.
    std::size_t columnOf(const Expression& value);
    const Edge& edge() const { return m_edge; }
    const Expressions& columns() const { return *m_edge.projection; }

private:
    Edge m_edge;
};

/// Collects the stages of a job. Some are replaced later, and `finishPlan` leaves those out.
class Builder {
public:
    Builder(std::string_view script, const ScriptSettings& settings) : m_script(script), m_settings(settings) {}

    /// A stage with these inputs, whose columns, keys and updates are so far those that reach it by the first.
    Stage begin(StagePlan::Detail detail, std::vector<Edge> inputs, Span span) const;
    /// Adds the columns that reach a stage by the edge.
    void addColumns(Stage& stage, const Edge& edge) const;
    static void addColumn(Stage& stage, std::string name, DataType type, ColumnFacts facts = {});
    /// The stage updates its own rows, whatever it is given.
    void beginUpdates(Stage& stage) const;
    /// None of the stage's columns is a time attribute or a bound of a window any more.
    void forgetTimes(Stage& stage, std::string_view cause) const;
    /// Notes a refusal unless all that reaches the stage is inserts.
    void demandInserts(Stage& stage, std::string_view what) const;
    StageId add(Stage stage);

    const Stage& operator[](StageId id) const { return m_stages[id]; }
    std::deque<Stage>& stages() { return m_stages; }
    std::vector<TablePlan>& tables() { return m_tables; }
    /// Some columns of a stage, as expressions.
    Expressions columnsOf(StageId id, std::size_t first = 0, std::size_t count = SIZE_MAX) const;
    /// A field for each column of a stage.
    Relation wholeOf(StageId id) const;
    ColumnFacts factsOf(StageId id, const Expression& value) const;
    /// The upsert keys of the rows that reach a stage by the edge.
    std::vector<ColumnList> keysThrough(const Edge& edge) const;
    /// Such as `the aggregate of line 7`.
    std::string describeUpdates(StageId id) const;
    /// Says that `what` needs a time attribute, and why the value is none.
    ScriptError timeError(StageId id, const Expression& value, std::string_view what) const;

    /// Counts a copy of an expression against the limits on a plan's size.
    const Expression& spend(const Expression& copied, Span span);

    std::string_view script() const { return m_script; }
    int lineOf(Span span) const { return locate(m_script, span.begin).line; }
    const ScriptSettings& settings() const { return m_settings; }

private:
    std::string_view m_script;
    const ScriptSettings& m_settings;
    std::deque<Stage> m_stages;
    std::vector<TablePlan> m_tables;
    std::size_t m_partsSpent = 0;
};

/// Whether all columns of `part` are among `whole`.
bool isWithin(const ColumnList& part, const ColumnList& whole);
/// Empty if there are no keys.
ColumnList shortestOf(const std::vector<ColumnList>& keys);

} // namespace tidemark::plan
