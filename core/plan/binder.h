#pragma once

#include "plan/builder.h"

namespace tidemark::plan {

/// Turns the expressions of a script into typed ones, over the fields of a relation.
class Binder {
public:
    /// After a `GROUP BY`, `ungrouped` has the fields from before it.
    Binder(Builder& builder, const Fields& fields, const Fields* ungrouped = nullptr)
        : m_builder(builder), m_fields(fields), m_ungrouped(ungrouped) {}

    Expression bind(const syntax::Node& node) const;
    /// It must be a boolean.
    Expression bindCondition(const syntax::Node& node) const;
    Expressions bindAll(std::span<const syntax::Node> nodes) const;
    /// The fields that a Star lists, with their values.
    Fields expand(const syntax::Node& star) const;

private:
    const Field* findField(std::string_view table, const syntax::Node& name) const;
    std::optional<Expression> findGrouped(const syntax::Node& node) const;
    Expression bindName(const syntax::Node& name) const;
    Expression bindMember(const syntax::Node& member) const;
    Expression bindWord(const syntax::Node& word) const;
    Expression bindOperator(const syntax::Node& node) const;
    Expression bindCase(const syntax::Node& node) const;
    Expression bindFunction(const syntax::Node& call) const;
    Expressions bindArguments(std::string_view function, const syntax::Node& call) const;
    [[noreturn]] void refuseUngrouped(Span span) const;

    Builder& m_builder;
    const Fields& m_fields;
    const Fields* m_ungrouped;
};

/// The name of a Call in capitals, also through its `FILTER`. Empty for any other node.
std::string functionOf(const syntax::Node& node);
/// The parts of `(a, b)`. Any other node is its own only part.
std::span<const syntax::Node> partsOfRow(const syntax::Node& node);
/// Such as `TUMBLE_START`: a bound of the window that the query groups by.
WindowRole groupWindowRoleOf(const syntax::Node& node);

/// The parts of some expressions that a stage has to work out first. It does not look into subqueries.
struct StagedParts {
    std::vector<const syntax::Node*> aggregates;
    std::vector<const syntax::Node*> windowBounds;
    std::vector<const syntax::Node*> overs;
    std::vector<const syntax::Node*> subqueries;

    void collect(const syntax::Node& node);
    bool empty() const { return aggregates.empty() && windowBounds.empty() && overs.empty() && subqueries.empty(); }
};

} // namespace tidemark::plan
