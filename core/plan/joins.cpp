#include "plan/operators.h"

#include <algorithm>

namespace tidemark::plan {
namespace {

bool keepsLeft(JoinType type) {
    return type == JoinType::Left || type == JoinType::Full || type == JoinType::Anti;
}

bool keepsRight(JoinType type) {
    return type == JoinType::Right || type == JoinType::Full;
}

bool givesRight(JoinType type) {
    return type != JoinType::Semi && type != JoinType::Anti;
}

/// Filters one side of a join before it is joined. The conditions are over the fields of both sides.
void filterSide(Builder& builder, JoinRecipe& recipe, std::size_t side, Expressions& conditions) {
    const std::size_t split = recipe.left.fields.size();
    Expressions values = recipe.left.values();
    std::ranges::copy(recipe.right.values(), std::back_inserter(values));
    Expressions pushed;
    std::erase_if(conditions, [&](const Expression& condition) {
        if (!isPure(condition) || !(side == 0 ? readsOnly(condition, 0, split) : readsOnly(condition, split, SIZE_MAX)))
            return false;
        pushed.push_back(builder.spend(substituted(condition, values), condition.span));
        return true;
    });
    Relation& relation = side == 0 ? recipe.left : recipe.right;
    const Span span = pushed.empty() ? Span() : pushed.front().span;
    relation = planFilter(builder, relation, std::move(pushed), span);
}

/// One side of a comparison of times: a time attribute, moved by a constant.
struct MovedTime {
    std::size_t field = 0;
    TimeAttribute attribute = TimeAttribute::None;
    Millis offset = 0;
};

std::optional<MovedTime> movedTimeOf(const Expression& value, const Fields& fields) {
    if (value.isColumn()) {
        const TimeAttribute attribute = fields[value.column].value.type.attribute;
        return attribute == TimeAttribute::None || value.type.attribute == TimeAttribute::None
                   ? std::nullopt
                   : std::optional(MovedTime{value.column, attribute});
    }
    if (value.calls("CAST") && value.type.isTimestamp())
        return movedTimeOf(value.arguments[0], fields);
    const bool isAddition = value.calls("+") || value.calls("TIMESTAMPADD");
    if ((!isAddition && !value.calls("-")) || !value.type.isTimestamp())
        return std::nullopt;
    // The offset is what the expression gives for the first instant of 1970.
    const auto time =
        std::ranges::find_if(value.arguments, [](const Expression& part) { return part.type.isTimestamp(); });
    std::optional<MovedTime> moved = time == value.arguments.end() ? std::nullopt : movedTimeOf(*time, fields);
    if (!moved)
        return std::nullopt;
    if (std::ranges::any_of(value.arguments,
                            [](const Expression& part) { return part.type.kind == TypeKind::MonthInterval; }))
        refuseAt(value.span, "Tidemark cannot run a join whose times are months or years apart. Use days.");
    Expression probe = value;
    probe.arguments[static_cast<std::size_t>(time - value.arguments.begin())] =
        Expression::ofConstant(Value::ofMillis(moved->offset), time->type);
    const Value offset = constantValueOf(probe).value_or(Value());
    if (offset.isNull())
        return std::nullopt;
    moved->offset = offset.millis();
    return moved;
}

/// Says which kind of join the conditions make, and builds its stage.
class JoinPlanner {
public:
    JoinPlanner(Builder& builder, const JoinRecipe& recipe)
        : m_builder(builder), m_recipe(recipe), m_fields(recipe.fields()), m_split(recipe.left.fields.size()),
          m_intakes{Intake(recipe.left, recipe.left.values()), Intake(recipe.right, recipe.right.values())},
          m_conditions(recipe.conditions) {
        m_pairing.type = recipe.type;
    }

    Stage plan() {
        if (m_recipe.asOf)
            return planAsOf();
        if (std::optional<Stage> stage = planWindowJoin())
            return std::move(*stage);
        if (std::optional<Stage> stage = planIntervalJoin())
            return std::move(*stage);
        Stage stage = begin(JoinPlan{pairing()});
        bool canOmitBefore = stage.facts.canOmitBefore;
        for (const std::size_t side : {0U, 1U}) {
            const std::vector<ColumnList> keys = keysKeptBy(side);
            std::get<JoinPlan>(stage.plan.detail).upsertKeys[side] = shortestOf(keys);
            canOmitBefore &= !keys.empty() || !m_builder[m_intakes[side].edge().from].plan.givesUpdates;
        }
        if (keepsLeft(m_recipe.type) || keepsRight(m_recipe.type))
            m_builder.beginUpdates(stage);
        stage.facts.canOmitBefore = canOmitBefore;
        m_builder.forgetTimes(stage, "A regular join may pair rows of any age, so it loses their time attributes. Put "
                                     "bounds on the times into its condition, or join FOR SYSTEM_TIME AS OF.");
        return stage;
    }

private:
    /// The two sides of `a = b`, the left one first, if each reads only its own side.
    std::optional<std::array<Expression, 2>> sidesOf(const Expression& condition) const {
        if (condition.arguments.size() != 2)
            return std::nullopt;
        for (const std::size_t first : {0U, 1U}) {
            const Expression& left = condition.arguments[first];
            const Expression& right = condition.arguments[1 - first];
            if (readsOnly(left, 0, m_split) && readsOnly(right, m_split, SIZE_MAX) && isPure(condition))
                return std::array{left, right};
        }
        return std::nullopt;
    }

    /// As an expression over the stage before that side.
    Expression overInput(const Expression& value) const {
        Expressions values = m_recipe.left.values();
        std::ranges::copy(m_recipe.right.values(), std::back_inserter(values));
        return substituted(value, values);
    }

    bool takeKey(const Expression& condition) {
        const bool matchesNull = condition.calls("NOT") && condition.arguments[0].calls("IS DISTINCT FROM");
        const auto sides = matchesNull            ? sidesOf(condition.arguments[0])
                           : condition.calls("=") ? sidesOf(condition)
                                                  : std::nullopt;
        const std::optional<DataType> type = sides ? commonType((*sides)[0].type, (*sides)[1].type) : std::nullopt;
        if (!type)
            return false;
        for (const std::size_t side : {0U, 1U}) {
            const Expression value = overInput((*sides)[side]);
            const bool isAlike =
                (value.type.isText() && type->isText()) || (value.type.isInteger() && type->isInteger());
            m_pairing.keys[side].push_back(
                m_intakes[side].columnOf(isAlike ? value : bindCast(value, *type, value.span)));
        }
        m_pairing.matchesNull.push_back(matchesNull);
        return true;
    }

    /// Turns what is left of the conditions into keys and a rest.
    Pairing pairing() {
        std::erase_if(m_conditions, [this](const Expression& condition) { return takeKey(condition); });
        m_pairing.widths = {m_intakes[0].columns().size(), m_intakes[1].columns().size()};
        Expressions columns;
        for (std::size_t index = 0; index < m_fields.size(); ++index)
            columns.push_back(Expression::ofColumn(index < m_split ? index : index - m_split + m_pairing.widths[0],
                                                   m_fields[index].value.type));
        if (const std::optional<Expression> rest = allOf(m_conditions))
            m_pairing.condition = substituted(*rest, columns);
        return m_pairing;
    }

    bool hasUniqueKey(std::size_t side) const {
        return std::ranges::any_of(m_builder.keysThrough(m_intakes[side].edge()),
                                   [&](const ColumnList& key) { return isWithin(key, m_pairing.keys[side]); });
    }

    /// The rows of an upsert key stay in order only if the join sends them all to one subtask.
    std::vector<ColumnList> keysKeptBy(std::size_t side) const {
        std::vector<ColumnList> keys = m_builder.keysThrough(m_intakes[side].edge());
        std::erase_if(keys, [&](const ColumnList& key) { return !isWithin(m_pairing.keys[side], key); });
        return keys;
    }

    std::vector<ColumnList> upsertKeys() const {
        std::array own{keysKeptBy(0), keysKeptBy(1)};
        for (ColumnList& key : own[1]) {
            for (std::size_t& column : key)
                column += m_pairing.widths[0];
        }
        if (!givesRight(m_recipe.type))
            return own[0];
        std::vector<ColumnList> keys;
        for (const ColumnList& left : own[0]) {
            for (ColumnList right : own[1]) {
                right.insert(right.end(), left.begin(), left.end());
                keys.push_back(std::move(right));
            }
        }
        if (hasUniqueKey(1) && !keepsRight(m_recipe.type))
            std::ranges::copy(own[0], std::back_inserter(keys));
        if (hasUniqueKey(0) && !keepsLeft(m_recipe.type))
            std::ranges::copy(own[1], std::back_inserter(keys));
        keys.resize(std::min<std::size_t>(keys.size(), 32));
        return keys;
    }

    Stage begin(StagePlan::Detail detail) const {
        Stage stage = m_builder.begin(std::move(detail), {m_intakes[0].edge(), m_intakes[1].edge()}, m_recipe.span);
        if (givesRight(m_recipe.type))
            m_builder.addColumns(stage, m_intakes[1].edge());
        for (std::size_t column = 0; column < stage.plan.columns.size(); ++column) {
            const bool mayBeMissing =
                column < m_pairing.widths[0] ? keepsRight(m_recipe.type) : keepsLeft(m_recipe.type);
            stage.plan.columns[column].type.isNullable |= mayBeMissing;
            if (mayBeMissing)
                stage.facts.columns[column].role = WindowRole::None;
        }
        stage.facts.upsertKeys = upsertKeys();
        return stage;
    }

    std::optional<Stage> planWindowJoin() {
        std::array<std::array<ColumnFacts, 2>, 2> facts;
        WindowJoinPlan plan;
        Expressions others = m_conditions;
        std::erase_if(others, [&](const Expression& condition) {
            const auto sides = condition.calls("=") ? sidesOf(condition) : std::nullopt;
            if (!sides)
                return false;
            const std::array found{m_builder.factsOf(m_recipe.left.stage, overInput((*sides)[0])),
                                   m_builder.factsOf(m_recipe.right.stage, overInput((*sides)[1]))};
            const WindowRole role = found[0].role;
            if (role != found[1].role || (role != WindowRole::Start && role != WindowRole::End))
                return false;
            facts[role == WindowRole::End ? 1 : 0] = found;
            if (role == WindowRole::End)
                plan.windowEnds = {(*sides)[0].column, (*sides)[1].column - m_split};
            return true;
        });
        // Flink plans a regular join even if one time only differs in being NOT NULL, as a `window_time` is.
        if (facts[0][0].role == WindowRole::None || facts[1][0].role == WindowRole::None ||
            facts[1][0].windowedTime != facts[1][1].windowedTime)
            return std::nullopt;
        const Windowing& left = *facts[1][0].windowing;
        const Windowing& right = *facts[1][1].windowing;
        if (left.settings != right.settings || left.followsZone != right.followsZone)
            return std::nullopt;
        m_conditions = std::move(others);
        plan.pairing = pairing();
        plan.followsZone = left.followsZone;
        Stage stage = begin(plan);

        if (facts[1][0].followsClock || facts[1][1].followsClock)
            stage.facts.refusal = {m_recipe.span, "Flink cannot join windows in processing time."};
        m_builder.demandInserts(stage, "A window join");
        return stage;
    }

    /// An interval join has one lower and one upper bound on the difference of two time attributes, or one equation.
    std::optional<Stage> planIntervalJoin() {
        IntervalJoinPlan plan{.clearingDelay = m_builder.settings().clearingDelay()};
        int lowerBounds = 0;
        int upperBounds = 0;
        TimeAttribute attribute = TimeAttribute::None;
        Expressions others = m_conditions;
        std::erase_if(others, [&](const Expression& condition) {
            const std::string_view name = condition.name;
            const bool compares = name == "=" || name == "<" || name == "<=" || name == ">" || name == ">=";
            const auto sides = compares ? sidesOf(condition) : std::nullopt;
            const auto left = sides ? movedTimeOf((*sides)[0], m_fields) : std::nullopt;
            const auto right = sides ? movedTimeOf((*sides)[1], m_fields) : std::nullopt;
            if (!left || !right || left->attribute != right->attribute)
                return false;
            attribute = left->attribute;
            plan.times = {left->field, right->field - m_split};
            const bool isFlipped = !readsOnly(condition.arguments[0], 0, m_split);
            const Millis margin = name.ends_with('=') ? 0 : 1;
            if (name == "=" || name.starts_with(isFlipped ? '<' : '>')) {
                plan.lowest = right->offset - left->offset + margin;
                ++lowerBounds;
            }
            if (name == "=" || name.starts_with(isFlipped ? '>' : '<')) {
                plan.highest = right->offset - left->offset - margin;
                ++upperBounds;
            }
            return true;
        });
        if (lowerBounds != 1 || upperBounds != 1 || !givesRight(m_recipe.type))
            return std::nullopt;
        m_conditions = std::move(others);
        plan.pairing = pairing();
        Stage stage = begin(plan);
        stage.plan.followsClock = attribute == TimeAttribute::Processing;
        checkSameTimes(stage, plan.times);
        m_builder.demandInserts(stage, "An interval join");
        for (ColumnFacts& facts : stage.facts.columns)
            facts.role = WindowRole::None;
        return stage;
    }

    void checkSameTimes(Stage& stage, const std::array<std::size_t, 2>& times) const {
        const DataType& left = m_intakes[0].columns()[times[0]].type;
        const DataType& right = m_intakes[1].columns()[times[1]].type;
        if (left.kind != right.kind) {
            stage.facts.refusal = {
                m_recipe.span, fmt::format("The times of both sides must have the same type, but they are {} and {}.",
                                           describe(left), describe(right))};
        }
    }

    Stage planAsOf() {
        const Expression time = overInput(*m_recipe.asOf);
        if (!readsOnly(*m_recipe.asOf, 0, m_split) && time.type.attribute != TimeAttribute::Processing)
            refuseAt(time.span, "FOR SYSTEM_TIME AS OF takes a time attribute of the table on the left.");
        if (time.type.attribute == TimeAttribute::None)
            throw m_builder.timeError(m_recipe.left.stage, time, "FOR SYSTEM_TIME AS OF");
        if (m_recipe.type != JoinType::Inner && m_recipe.type != JoinType::Left)
            refuseAt(m_recipe.span, "FOR SYSTEM_TIME AS OF works only with JOIN and LEFT JOIN.");
        Stage stage =
            time.type.attribute == TimeAttribute::Event ? planTemporalJoin(time) : begin(LookupJoinPlan{pairing()});
        if (m_pairing.keys[0].empty() && !stage.facts.refusal && !comparesWithConstant())
            stage.facts.refusal = {m_recipe.span,
                                   "This join needs a condition that says which columns of both sides are equal."};
        // Its rows change only as those of the left side do.
        const Stage& left = m_builder[m_recipe.left.stage];
        stage.plan.givesUpdates = left.plan.givesUpdates;
        stage.facts.updatesFrom = left.facts.updatesFrom;
        stage.facts.canOmitBefore = left.facts.canOmitBefore;
        if (time.type.attribute == TimeAttribute::Processing)
            stage.facts.upsertKeys =
                hasUniqueKey(1) ? m_builder.keysThrough(m_intakes[0].edge()) : std::vector<ColumnList>();
        for (std::size_t column = m_pairing.widths[0]; column < stage.plan.columns.size(); ++column) {
            stage.plan.columns[column].type.attribute = TimeAttribute::None;
            stage.facts.columns[column] = {.whyNoTime =
                                               "After FOR SYSTEM_TIME AS OF, only the left side has time attributes."};
        }
        return stage;
    }

    bool comparesWithConstant() const {
        return std::ranges::any_of(m_conditions, [](const Expression& condition) { return condition.calls("="); });
    }

    Stage planTemporalJoin(const Expression& time) {
        // The join keeps the versions itself, so it takes upserts as they come.
        if (const StagePlan& right = m_builder[m_recipe.right.stage].plan;
            std::holds_alternative<NormalizePlan>(right.detail))
            m_intakes[1] = Intake({right.inputs[0].from}, m_intakes[1].columns());
        const Expressions& versions = m_intakes[1].columns();
        const auto version = std::ranges::find(versions, TimeAttribute::Event,
                                               [](const Expression& each) { return each.type.attribute; });
        const auto place = static_cast<std::size_t>(version - versions.begin());
        if (version == versions.end() || m_builder.keysThrough(m_intakes[1].edge()).empty()) {
            refuseAt(m_recipe.span, "The table of versions needs a PRIMARY KEY and a WATERMARK. A view that keeps the "
                                    "last row of each key with ROW_NUMBER() will do too.");
        }
        TemporalJoinPlan plan{.times = {m_intakes[0].columnOf(time), place}};
        plan.pairing = pairing();
        Stage stage = begin(plan);
        Edge& right = stage.plan.inputs[1];
        right.omitsUpdateBefore = m_builder[right.from].facts.canOmitBefore;
        checkSameTimes(stage, plan.times);
        if (!hasUniqueKey(1))
            stage.facts.refusal = {m_recipe.span,
                                   "The condition must compare the whole primary key of the table of versions with =."};
        return stage;
    }

    Builder& m_builder;
    const JoinRecipe& m_recipe;
    Fields m_fields;
    /// The first of the right fields.
    std::size_t m_split;
    std::array<Intake, 2> m_intakes;
    Expressions m_conditions;
    Pairing m_pairing;
};

std::size_t leftWidthOf(const StagePlan& join) {
    return join.inputs[0].projection->size();
}

} // namespace

Fields JoinRecipe::fields() const {
    Fields all = left.fields;
    all.insert(all.end(), right.fields.begin(), right.fields.end());
    for (std::size_t index = 0; index < all.size(); ++index)
        all[index].value = Expression::ofColumn(index, all[index].value.type, all[index].value.span);
    return all;
}

Relation planJoin(Builder& builder, JoinRecipe recipe) {
    if (!keepsLeft(recipe.type))
        filterSide(builder, recipe, 0, recipe.conditions);
    if (!keepsRight(recipe.type) && !recipe.asOf)
        filterSide(builder, recipe, 1, recipe.conditions);
    Stage stage = JoinPlanner(builder, recipe).plan();
    const std::size_t leftWidth = leftWidthOf(stage.plan);
    stage.facts.join = std::make_shared<const JoinRecipe>(recipe);
    Relation joined{builder.add(std::move(stage)), recipe.fields()};
    const std::size_t split = recipe.left.fields.size();
    joined.fields.resize(givesRight(recipe.type) ? joined.fields.size() : split);
    Expressions columns = builder.columnsOf(joined.stage, 0, split);
    std::ranges::copy(builder.columnsOf(joined.stage, leftWidth), std::back_inserter(columns));
    return joined.movedTo(joined.stage, columns);
}

Relation refineJoin(Builder& builder, const Relation& joined, Expressions& conditions) {
    const Stage& before = builder[joined.stage];
    JoinRecipe recipe = *before.facts.join;
    const std::size_t split = recipe.left.fields.size();
    // From the columns of the stage to the fields of the recipe. No expression reads the columns that only hold keys.
    Expressions fieldOfColumn = Relation{0, recipe.fields()}.values();
    fieldOfColumn.insert(fieldOfColumn.begin() + static_cast<std::ptrdiff_t>(split), leftWidthOf(before.plan) - split,
                         {});
    for (Expression& condition : conditions)
        condition = substituted(condition, fieldOfColumn);

    // A condition that no row without a partner can meet makes an outer join an inner one.
    const auto rejects = [&](std::size_t first, std::size_t end) {
        return std::ranges::any_of(conditions, [&](const Expression& each) { return rejectsNulls(each, first, end); });
    };
    if (givesRight(recipe.type)) {
        const bool left = keepsLeft(recipe.type) && !rejects(split, SIZE_MAX);
        const bool right = keepsRight(recipe.type) && !rejects(0, split);
        recipe.type = left && right ? JoinType::Full
                      : left        ? JoinType::Left
                      : right       ? JoinType::Right
                                    : JoinType::Inner;
    }
    if (!keepsRight(recipe.type))
        filterSide(builder, recipe, 0, conditions);
    if (recipe.type == JoinType::Right)
        filterSide(builder, recipe, 1, conditions);
    std::erase_if(conditions, [&](const Expression& condition) {
        // After a join with versions, a condition on one side stays a filter, which says more about a lost row.
        const bool joins = recipe.type == JoinType::Inner && isPure(condition) &&
                           (!recipe.asOf || (condition.calls("=") && readsAnyOf(condition, 0, split)));
        if (joins)
            recipe.conditions.push_back(condition);
        return joins;
    });

    const Relation after = planJoin(builder, std::move(recipe));
    Expressions columns = after.values();
    for (Expression& condition : conditions)
        condition = substituted(condition, columns);
    columns.insert(columns.begin() + static_cast<std::ptrdiff_t>(split), leftWidthOf(before.plan) - split, {});
    return joined.movedTo(after.stage, columns);
}

} // namespace tidemark::plan
