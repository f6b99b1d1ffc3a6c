#include "support/source_path.h"

namespace tidemark {

std::string sourcePath(std::string_view relative) {
    return std::string(TIDEMARK_SOURCE_DIR "/").append(relative);
}

std::string programPath(std::string_view name) {
    return std::string(TIDEMARK_PROGRAM_DIR "/").append(name);
}

} // namespace tidemark
