#pragma once

#include <optional>
#include <string_view>

namespace tidemark {

/// A number as a job wrote it, which may be rounded.
struct WrittenNumber {
    double value = 0;
    /// How far the rounding may have moved it.
    double tolerance = 0;
    /// It has neither a decimal mark nor an exponent.
    bool isWhole = false;

    /// Whether it is `number`, as far as its digits go.
    bool is(double number) const;
};

/// Reads `1200.25`, and also `1 200,25`.
std::optional<WrittenNumber> writtenNumberOf(std::string_view text);

} // namespace tidemark
