#include "sources/files/file_list.h"

#include "model/text.h"

#include <cstring>
#include <filesystem>
#include <fstream>
#include <glob.h>

namespace tidemark {
namespace {

namespace fs = std::filesystem;

Expected<void> addFiles(const std::string& path, std::vector<std::string>& files) {
    std::error_code error;
    if (!fs::is_directory(path, error)) {
        files.push_back(path);
        return {};
    }
    for (fs::recursive_directory_iterator entry(path, error);
         !error && entry != end(entry) && files.size() <= kMostFiles; entry.increment(error)) {
        if (std::error_code ignored; isSkippedName(entry->path().filename().string()))
            entry.disable_recursion_pending();
        else if (entry->is_regular_file(ignored))
            files.push_back(entry->path());
    }
    return error ? failure("cannot open {}: {}", path, error.message()) : Expected<void>();
}

std::vector<std::string> matchesOf(const std::string& pattern) {
    glob_t found{};
    std::vector<std::string> paths;
    if (glob(pattern.c_str(), 0, nullptr, &found) == 0)
        paths.assign(found.gl_pathv, found.gl_pathv + found.gl_pathc);
    globfree(&found);
    std::erase_if(paths, [](const std::string& path) {
        std::error_code error;
        return isSkippedName(fs::path(path).filename().string()) || fs::is_other(path, error);
    });
    return paths;
}

} // namespace

Expected<std::vector<std::string>> listFiles(const std::string& path) {
    std::error_code error;
    const bool isPattern = path.find_first_of("*?[") != std::string::npos && !fs::exists(path, error);
    std::vector<std::string> files;
    for (const std::string& match : isPattern ? matchesOf(path) : std::vector{path}) {
        if (const Expected<void> added = addFiles(match, files); !added)
            return tl::unexpected(added.error());
    }
    if (files.empty())
        return failure("cannot open {}: {}", path, isPattern ? "no file matches it" : "the folder holds no data file");
    if (files.size() > kMostFiles)
        return failure("cannot open {}: it has over {} files", path, formatCount(kMostFiles));
    std::ranges::sort(files, [](const std::string& one, const std::string& other) {
        return strverscmp(one.c_str(), other.c_str()) < 0;
    });
    return files;
}

bool isSkippedName(std::string_view relativePath) {
    return std::ranges::any_of(fs::path(relativePath), [](const fs::path& part) {
        return part != "." && part != ".." && part.native().find_first_of("._") == 0;
    });
}

bool isParquetFile(const std::string& path) {
    // The fifth byte starts a page, and tells it from text that starts with the same word.
    std::array<char, 5> start{};
    std::error_code error;
    return fs::is_regular_file(path, error) && std::ifstream(path, std::ios::binary).read(start.data(), start.size()) &&
           std::string_view(start.data(), 4) == "PAR1" && start.back() < ' ';
}

bool startsProgram(const SourceSettings& source) {
    return source.type == InputType::File && !source.isLive() &&
           std::ranges::any_of(listFiles(source.path).value_or(std::vector<std::string>()), isParquetFile);
}

} // namespace tidemark
