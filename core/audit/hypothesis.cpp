#include "audit/hypothesis.h"

#include "model/time_text.h"

#include <fmt/format.h>

namespace tidemark {

std::string Hypothesis::describe() const {
    if (!range || range->least == range->most)
        return fix.label;
    return fmt::format("{}. Any {} from {} to {} fits as well", fix.label, range->words, spellDuration(range->least),
                       spellDuration(range->most));
}

} // namespace tidemark
