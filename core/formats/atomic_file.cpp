#include "formats/atomic_file.h"

#include "formats/descriptor.h"

#include <fcntl.h>

#include <fstream>

namespace tidemark {

namespace fs = std::filesystem;

fs::path resolvedPath(const fs::path& path) {
    std::error_code error;
    const fs::path real = fs::weakly_canonical(fs::absolute(path.empty() ? "." : path, error), error);
    return error ? path : real;
}

Expected<void> replaceFile(const fs::path& path, const std::function<Expected<void>(std::ostream&)>& write) {
    const fs::path target = resolvedPath(path);
    const fs::path draft = fmt::format("{}.{}.tmp", target.string(), getpid());
    std::error_code ignored;
    const fs::file_status existing = fs::status(target, ignored);
    if (fs::exists(existing) && !fs::is_regular_file(existing))
        return failure("cannot write {}: it is not a regular file", path.string());

    std::ofstream out(draft, std::ios::binary);
    Expected<void> outcome = out ? write(out) : Expected<void>();
    if (outcome && out.flush() && fsync(Descriptor(open(draft.c_str(), O_RDONLY | O_CLOEXEC)).get()) == 0) {
        if (fs::exists(existing))
            fs::permissions(draft, existing.permissions(), ignored);
        if (std::rename(draft.c_str(), target.c_str()) == 0)
            return {};
    }
    if (outcome)
        outcome = failure("cannot write {}: {}", path.string(), systemError());
    fs::remove(draft, ignored);
    return outcome;
}

Expected<void> replaceFile(const fs::path& path, std::string_view text) {
    return replaceFile(path, [&](std::ostream& out) {
        out << text;
        return Expected<void>();
    });
}

} // namespace tidemark
