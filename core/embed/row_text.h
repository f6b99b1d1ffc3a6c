#pragma once

#include "formats/records/field_reader.h"

#include <tidemark/result.h>

namespace tidemark::embed {

/// A row as the decoder takes it.
struct RowText {
    std::string json;
    /// Why it cannot be used, if that is already known.
    std::string fault;
};

RowText textOf(const Row& row);
RowText textOf(std::string_view json);

/// The record that the reader is at.
Row rowOf(FieldReader& reader);
/// A JSON value other than a string, in the closest type that loses nothing.
Value valueOfLiteral(std::string_view json);

} // namespace tidemark::embed
