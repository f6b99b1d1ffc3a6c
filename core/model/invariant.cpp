#include "model/invariant.h"

#include <fmt/format.h>

#include <filesystem>

namespace tidemark {

void breakInvariant(const char* promise, const std::source_location& where) {
    throw BrokenInvariant(fmt::format("internal error at {}:{}: it should hold that {}. Please report this",
                                      std::filesystem::path(where.file_name()).filename().string(), where.line(),
                                      promise));
}

std::string describeFault(std::string_view work, const std::exception& fault) {
    const bool isOutOfMemory = dynamic_cast<const std::bad_alloc*>(&fault) != nullptr;
    return fmt::format("{} stopped: {}", work, isOutOfMemory ? "there is no more memory" : fault.what());
}

} // namespace tidemark
