#pragma once

#include "values/field_value.h"

#include <span>
#include <string>
#include <vector>

namespace tidemark {

/// A valid JSON record with its strings, numbers, booleans and nulls cut out.
///
/// The records of a stream mostly differ only in those. One that has the same text around them, and plain values in
/// their place, is valid too and has the same fields, which is several times quicker to check than to parse it.
class JsonShape {
public:
    /// `wanted` holds the source text of each wanted field, as a part of `record`; empty if it is missing.
    /// None if one of them is an object or an array.
    static std::optional<JsonShape> of(std::string_view record, std::span<const std::string_view> wanted);

    /// Fills in the wanted `values`. False says nothing about the record. Its text is followed by padding.
    bool match(std::string_view record, std::span<FieldValue> values) const;

private:
    struct Gap {
        /// The length of the fixed text before it.
        std::size_t lead = 0;
        std::optional<std::size_t> slot;
    };

    /// All the fixed text, and then padding.
    std::string m_fixed;
    std::vector<Gap> m_gaps;
    std::size_t m_tail = 0;
    std::vector<std::size_t> m_missingSlots;
};

} // namespace tidemark
