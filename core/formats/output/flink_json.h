#pragma once

#include "language/data_type.h"
#include "language/value.h"

namespace tidemark {

/// Appends a value as Flink's format `json` writes it.
void appendFlinkJson(std::string& json, const Value& value, const DataType& type);

inline const char* signOf(RowKind kind) {
    return std::array{"+I", "-U", "+U", "-D"}[static_cast<std::size_t>(kind)];
}

/// The same, but a string is without its quotes and escapes, and NULL is empty.
std::string spellValue(const Value& value, const DataType& type);

} // namespace tidemark
