#pragma once

#include "exchange/export/export.h"
#include "support/scenarios.h"

namespace tidemark {

/// All that could end a string, a name or a comment in Java, SQL or YAML.
inline const std::string kAwkwardText = "a\"b'c`d\\u000a\\ */ -- #; @NOTES@ é😀: z";

inline ExportedPolicy exportedAs(ExportTarget target, const Json& scenario, int parallelism = 0) {
    Expected<ExportedPolicy> exported = exportPolicy(scenario, {}, {target, parallelism});
    if (!exported)
        throw std::invalid_argument(exported.error().message);
    return *exported;
}

} // namespace tidemark
