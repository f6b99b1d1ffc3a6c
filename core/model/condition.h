#pragma once

#include "model/error.h"

#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace tidemark {

/// Any double, or any integer of 64 bits, so that an id is never taken for its neighbour.
using ExactNumber = long double;
static_assert(std::numeric_limits<ExactNumber>::digits >= 64);

/// As `parseNumber`, but an integer of up to 64 bits is not rounded.
std::optional<ExactNumber> parseExactNumber(std::string_view text);

/// NULL, a number or text. True and false are 1 and 0.
using ConditionValue = std::variant<std::monostate, ExactNumber, std::string_view>;

/// A condition in SQL expression syntax, with SQL's three-valued logic. Immutable, and cheap to copy.
class Condition {
public:
    enum class Subject {
        /// Names are a record's fields.
        Fields,
        /// Names are a window's aggregates, such as `count` and `sum(v)`; `parseAggregate` accepts each.
        Aggregates
    };

    /// An error names the column at which the text goes wrong.
    static Expected<Condition> parse(std::string_view text, Subject subject);

    /// How a condition spells the name of a field: as it is, or else in quotes.
    static std::string nameOf(const std::string& field);

    const std::string& text() const;
    /// The names that it reads, each once.
    const std::vector<std::string>& variables() const;
    /// `values` matches `variables()`. NULL does not hold.
    bool holds(std::span<const ConditionValue> values) const;

    bool operator==(const Condition& other) const { return text() == other.text(); }

private:
    struct Program;

    explicit Condition(std::shared_ptr<const Program> program) : m_program(std::move(program)) {}

    std::shared_ptr<const Program> m_program;
};

} // namespace tidemark
