#pragma once

#include "language/data_type.h"
#include "language/value.h"
#include "syntax/script_error.h"

#include <absl/time/time.h>

#include <span>

namespace tidemark {

/// All that an expression can read.
struct Scope {
    std::span<const Value> row;
    /// The job's `table.local-time-zone`.
    const absl::TimeZone& zone;
    /// The arrival clock.
    Millis now = 0;
    Millis watermark = kNoWatermark;
    /// The state that `RAND` and `UUID` draw from. It is a part of the run, so that a replay repeats them.
    std::uint64_t* dice = nullptr;
};

/// A typed expression over the columns of one row.
struct Expression {
    enum class Form : std::uint8_t { Constant, Column, Call };
    /// It evaluates the call's arguments itself, so that `AND` and `CASE` can leave some out.
    using Body = Value (*)(const Expression& call, const Scope& scope);

    Form form = Form::Constant;
    DataType type;
    Span span;
    Value constant;
    std::size_t column = 0;
    /// The name that was given to `bindCall`, or `CAST`, `TRY_CAST` or `FIELD`.
    std::string name;
    std::vector<Expression> arguments;
    Body body = nullptr;
    /// What binding has prepared for the body, such as a compiled pattern. It follows from the arguments.
    std::shared_ptr<const void> prepared;

    static Expression ofConstant(Value value, DataType type, Span span = {}) {
        type.isNullable = value.isNull();
        return {Form::Constant, std::move(type), span, std::move(value)};
    }
    static Expression ofColumn(std::size_t index, DataType type, Span span = {}) {
        return {Form::Column, std::move(type), span, {}, index};
    }

    bool isConstant() const { return form == Form::Constant; }
    bool isColumn() const { return form == Form::Column; }
    bool calls(std::string_view function) const { return form == Form::Call && name == function; }

    /// It gives the same values, wherever in a script it stands.
    bool operator==(const Expression& other) const {
        return std::tie(form, type, constant, column, name, arguments, body) ==
               std::tie(other.form, other.type, other.constant, other.column, other.name, other.arguments, other.body);
    }

    /// Throws `JobFailure`.
    Value evaluate(const Scope& scope) const {
        return form == Form::Column ? scope.row[column] : form == Form::Call ? body(*this, scope) : constant;
    }
};

using Expressions = std::vector<Expression>;

} // namespace tidemark
