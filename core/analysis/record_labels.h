#pragma once

#include "history/run_view.h"

#include <string>

namespace tidemark {

/// The field by which lessons, the timeline and explanations name a record of an `inline` input.
constexpr const char* kLabelField = "label";

/// A field of a record, such as its label. Empty unless the record is inline and has that field.
std::string inlineFieldOf(const Scenario& scenario, const Journal& journal, Seq seq, const std::string& field);

/// Turns each `#6` in the text into `F (#6)`, if that record is labelled F.
std::string withLabels(const RunView& view, const std::string& text);

} // namespace tidemark
