#pragma once

#include "exchange/export/quoting.h"
#include "model/policy.h"

namespace tidemark::exporting {

/// What a filter takes a field for.
enum class JavaType { Number, Text, Truth };

using JavaField = std::function<std::string(const std::string& name, JavaType)>;

/// A filter as a plain Java expression, which needs no helpers.
struct ShortCondition {
    /// The parts between the filter's outermost ANDs that can be written so. It is empty if none can.
    std::string java;
    bool isWhole = true;
};

/// `$delay` becomes arithmetic on the variables `arrival` and `time`, and `field` spells the other fields.
ShortCondition shortJavaCondition(const Condition& filter, const JavaField& field);

std::string javaDuration(Duration span);

/// The argument of `windowedBy`.
std::string kafkaStreamsWindows(const Policy& policy);

} // namespace tidemark::exporting
