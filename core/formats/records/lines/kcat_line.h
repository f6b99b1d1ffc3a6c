#pragma once

#include "model/raw_batch.h"

namespace tidemark {

/// What a line of `kcat -J` says about its record. None for any other line.
std::optional<Envelope> kcatEnvelopeOf(std::string_view line);

/// kcat writes binary keys and values into its JSON as they are. This spells the bytes that are not UTF-8 like `\xff`.
std::string withBytesSpelled(std::string_view line);

} // namespace tidemark
