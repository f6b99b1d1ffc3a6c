#include "audit/written_number.h"

#include "values/field_value.h"

#include <algorithm>
#include <cmath>

namespace tidemark {

bool WrittenNumber::is(double number) const {
    // Sums taken in another order differ in their last digits, but sums of whole numbers do not.
    const bool isExact = isWhole && number == std::trunc(number) && std::abs(number) < 1e15;
    return std::abs(value - number) <= (isExact ? 0 : std::max(tolerance, 1e-9 * std::abs(number)));
}

std::optional<WrittenNumber> writtenNumberOf(std::string_view text) {
    const std::optional<double> value = FieldValue{.kind = FieldKind::Cell, .text = text}.toNumber();
    if (!value)
        return std::nullopt;
    const bool hasExponent = text.find_first_of("eE") != std::string_view::npos;
    const std::size_t mark = text.find_last_of(".,");
    if (hasExponent || mark == std::string_view::npos)
        return WrittenNumber{*value, 1e-15, !hasExponent};
    // A job may round to two decimals or more. With fewer, a near miss could pass for a match.
    const double decimals = std::max(static_cast<double>(text.size() - mark - 1), 2.0);
    return WrittenNumber{*value, 0.500001 * std::pow(10, -decimals)};
}

} // namespace tidemark
