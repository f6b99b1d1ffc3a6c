#pragma once

#include "language/decimal.h"
#include "language/functions.h"

#include <absl/container/inlined_vector.h>

// What the files that define functions share. Nothing outside this folder needs it.

namespace tidemark {

class Arguments;

enum class Nulls : std::uint8_t { AsArguments, Never, Possible };

/// The type of a function's result. With the kind `Null`, it is that of the first argument.
struct ResultRule {
    TypeKind kind = TypeKind::Null;
    Nulls nulls = Nulls::AsArguments;
};

constexpr ResultRule kSame;
constexpr ResultRule kSameOrNull{TypeKind::Null, Nulls::Possible};
constexpr ResultRule kTruth{TypeKind::Boolean};
constexpr ResultRule kSureTruth{TypeKind::Boolean, Nulls::Never};
constexpr ResultRule kInt{TypeKind::Int};
constexpr ResultRule kIntOrNull{TypeKind::Int, Nulls::Possible};
constexpr ResultRule kBigInt{TypeKind::BigInt};
constexpr ResultRule kDouble{TypeKind::Double};
constexpr ResultRule kText{TypeKind::Varchar};
constexpr ResultRule kTextOrNull{TypeKind::Varchar, Nulls::Possible};

/// One way to call a function. Of the rows with a name, the first whose parameters fit is taken.
struct Function {
    /// Other names follow after commas.
    std::string_view names;
    /// A letter for each: `b`oolean, `i`nteger up to `INT`, `l`ong integer, `n`umber, a number that is cast to
    /// `d`ouble, `t`ext, `s` for text or bytes, `w` for a date or time, inter`v`al, `a`rray, `m`ap, s`y`mbol, or `x`
    /// for anything. Those after `[` may be left out, and `*` repeats the last. A NULL makes the result NULL, unless
    /// its letter is a capital.
    std::string_view parameters;
    ResultRule result;
    Value (*formula)(const Arguments&) = nullptr;
    /// Runs once, and may check more, cast the arguments, and change the type. Without a formula, it sets the body.
    void (*refine)(Expression& call) = nullptr;
};

using Functions = std::span<const Function>;
Functions logicFunctions();
Functions numberFunctions();
Functions textFunctions();
Functions encodingFunctions();
Functions patternFunctions();
Functions timeFunctions();
Functions jsonFunctions();
Functions collectionFunctions();

/// Whether the arguments fit a row's `parameters`.
bool fits(std::string_view parameters, const Expressions& arguments);
/// Says what the function takes instead.
[[noreturn]] void refuseArguments(const Expression& call, std::string_view wanted);
/// `(text, integer[, text])`.
std::string describeParameters(std::string_view parameters);

/// Reads an argument in place if it is a column or a constant, and otherwise evaluates it into `room`.
inline const Value& valueOf(const Expression& argument, const Scope& scope, Value& room) {
    if (argument.isColumn())
        return scope.row[argument.column];
    return argument.isConstant() ? argument.constant : room = argument.body(argument, scope);
}

/// What a call of a formula holds in `Expression::prepared`.
struct BoundFormula {
    const Function* function = nullptr;
    /// The letter of each argument's parameter.
    std::string letters;
    std::shared_ptr<const void> extra;
};

/// Keeps something for `Arguments::prepared`.
void prepare(Expression& call, std::shared_ptr<const void> extra);

/// The values that a formula is called with.
class Arguments {
public:
    const Expression& call;
    const Scope& scope;
    absl::InlinedVector<const Value*, 4> values;

    std::size_t size() const { return values.size(); }
    const Value& operator[](std::size_t index) const { return *values[index]; }
    const DataType& type(std::size_t index) const { return call.arguments[index].type; }
    std::string text(std::size_t index) const { return std::string(values[index]->text()); }
    const Values& list(std::size_t index) const { return values[index]->list(); }
    double real(std::size_t index) const { return values[index]->real(); }
    std::int64_t integer(std::size_t index) const { return values[index]->integer(); }
    std::int64_t integerOr(std::size_t index, std::int64_t usual) const {
        return index < size() ? integer(index) : usual;
    }
    std::string_view textOr(std::size_t index, std::string_view usual) const {
        return index < size() ? values[index]->text() : usual;
    }
    template <typename Extra>
    const Extra* prepared() const {
        return static_cast<const Extra*>(static_cast<const BoundFormula*>(call.prepared.get())->extra.get());
    }
};

/// Changes a call's type, and keeps its nullability.
void retype(Expression& call, DataType type);
void castArgument(Expression& call, std::size_t index, const DataType& type);
/// Casts every `step`th argument from `first` on to their common type, and returns that.
DataType unifyArguments(Expression& call, std::size_t first, std::size_t step = 1);
/// The text of an argument that is a constant and not NULL.
std::optional<std::string> constantText(const Expression& call, std::size_t index);
/// A call of constants as its value, unless it fails. It must not read the time zone.
Expression folded(Expression call);
/// For an expression that reads nothing but the row.
Value evaluateOn(const Expression& expression, std::span<const Value> row);

template <typename... Args>
[[noreturn]] void failJob(fmt::format_string<Args...> format, Args&&... args) {
    throw JobFailure{fmt::format(format, std::forward<Args>(args)...)};
}

} // namespace tidemark
