#pragma once

#include "model/error.h"

#include <string>

namespace tidemark {

/// The text of a file under `google/type` or `confluent`. Confluent's clients have these built in, so a registry does
/// not list them among a schema's references.
Expected<std::string> commonProtoFile(const std::string& name);

} // namespace tidemark
