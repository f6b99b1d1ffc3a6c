#pragma once

#include "language/data_type.h"
#include "language/value.h"

namespace tidemark {

/// Appends a value as Flink's format `json` writes it.
void appendFlinkJson(std::string& json, const Value& value, const DataType& type);

/// The same, but a string is without its quotes and escapes, and NULL is empty.
std::string spellValue(const Value& value, const DataType& type);

} // namespace tidemark
