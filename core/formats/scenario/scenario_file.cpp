#include "formats/scenario/scenario_file.h"

#include "formats/scenario/job_script.h"
#include "formats/scenario/migration.h"
#include "formats/scenario/setting_path.h"
#include "formats/scenario/setting_scope.h"
#include "formats/scenario/setting_table.h"
#include "model/spelling.h"

#include <nlohmann/json.hpp>
#include <re2/re2.h>

#include <cstdio>
#include <functional>
#include <memory>

namespace tidemark {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kHeadSize = std::size_t{64} << 10;
constexpr std::size_t kMaxMebibytes = 64;
constexpr std::size_t kMaxSize = kMaxMebibytes << 20;

struct FileCloser {
    void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

/// Stops once it has at least `limit` bytes.
Expected<std::string> readStart(const fs::path& path, std::size_t limit) {
    const File file(std::fopen(path.c_str(), "rb"));
    std::string text;
    while (file && text.size() < limit && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
        const std::size_t size = text.size();
        text.resize(size + kHeadSize);
        text.resize(size + std::fread(&text[size], 1, kHeadSize, file.get()));
    }
    if (!file || std::ferror(file.get()) != 0)
        return failure("cannot read {}: {}", path.string(), systemError());
    return text;
}

bool isJsonLines(std::string_view text) {
    const std::size_t end = text.find('\n');
    return end != std::string_view::npos && text.find('{', end) != std::string_view::npos &&
           Json::accept(text.substr(0, end));
}

/// Records have keys such as `time` and `version` too, so only these count, and only with a value of the right shape.
bool isScenarioKey(std::string_view key, char valueStart) {
    if (valueStart == '[')
        return resembles(key, "inputs") || key == "group_by";
    return valueStart == '{' && (resembles(key, "window") || key == "inputs");
}

/// Looks at the outermost keys without minding the syntax.
bool hasScenarioKey(std::string_view text) {
    constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_";
    std::string_view word;
    int depth = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        if (kLetters.find(c) != std::string_view::npos) {
            word = text.substr(i, text.find_first_not_of(kLetters, i) - i);
            i += word.size() - 1;
        } else if (c == ' ' && i > 0 && kLetters.find(text[i - 1]) != std::string_view::npos) {
            word = {}; // prose inside a value
        } else if (c == '{' || c == '[') {
            if (depth++ == 1 && isScenarioKey(word, c))
                return true;
        } else if (c == '}' || c == ']') {
            --depth;
        }
    }
    return false;
}

fs::path seenFrom(const fs::path& folder, const fs::path& file) {
    return (resolvedPath(file.parent_path()) / file.filename()).lexically_proximate(resolvedPath(folder));
}

void rewritePaths(Json& scenario, const std::function<fs::path(const fs::path&)>& rewrite) {
    for (std::size_t i = 0; i < inputCount(scenario); ++i) {
        const SettingScope scope(scenario, i);
        for (const Setting& setting : allSettings()) {
            const fs::path path = setting.kind == SettingKind::Path ? scope.givenText(setting) : "";
            if (!path.empty() && path != "-")
                std::ignore = setSetting(scenario, scope.pathOf(setting), rewrite(path).string());
        }
    }
}

/// A record may have a field `url` too.
Json withoutRecords(Json json) {
    if (json.is_object())
        json.erase("records");
    for (auto part = json.begin(); json.is_structured() && part != json.end(); ++part)
        *part = withoutRecords(std::move(*part));
    return json;
}

} // namespace

std::string startOfDocument(const fs::path& path, std::size_t limit) {
    std::error_code error;
    if (!fs::is_regular_file(path, error))
        return "";
    std::string head = readStart(path, limit).value_or("");
    // Without its zero bytes UTF-16 reads as ASCII, so that loading gets to say what is wrong.
    std::erase(head, '\0');
    head.erase(0, head.find_first_not_of(" \t\r\n\xEF\xBB\xBF\xFF\xFE"));
    // A comment or a Markdown fence before the JSON is a fault to report, not a sign of data.
    return head.find_first_of("{/`") == 0 ? head : "";
}

bool isScenarioFile(const fs::path& path) {
    const std::string text = startOfDocument(path, kHeadSize);
    // A job needs no other key.
    static const RE2 kJob(R"re(^\{(\s*"version"\s*:\s*\d+\s*,)?\s*"job"\s*:\s*"(?i:[^"]*\.sql"|[^"]*create\s))re");
    return !isJsonLines(text) && (hasScenarioKey(text) || RE2::PartialMatch(text, kJob));
}

Expected<Json> loadScenarioFile(const fs::path& path) {
    const auto text = readStart(path, kMaxSize);
    if (!text)
        return tl::unexpected(text.error());
    if (text->size() >= kMaxSize)
        return failure("{}: a scenario must be under {} MiB: move its records to a file", path.string(), kMaxMebibytes);
    if (text->find('\0') != std::string::npos)
        return failure("{}: this is not UTF-8 text: save it as UTF-8", path.string());
    auto json = parseJson(*text);
    if (!json)
        return failure("{}: {}", path.string(), json.error().message);
    return migrated(std::move(*json));
}

void movePaths(Json& scenario, const fs::path& from, const fs::path& to) {
    if (resolvedPath(from) == resolvedPath(to))
        return;
    rewritePaths(scenario, [&](const fs::path& path) { return path.is_absolute() ? path : seenFrom(to, from / path); });
}

void shortenPaths(Json& scenario, const fs::path& folder) {
    rewritePaths(scenario, [&](const fs::path& path) {
        const fs::path relative = path.is_absolute() && path.has_filename() ? seenFrom(folder, path) : path;
        return *relative.begin() == ".." ? path : relative;
    });
}

Expected<void> saveScenarioFile(const fs::path& path, Json scenario, const fs::path& oldFolder) {
    static const RE2 kSecret(R"re((?i)"url": *"[^"?]*\?(?:[^"]*&)?)re"
                             R"re(([\w.-]*(?:token|key|code|sig|secret|pass|auth|jwt|credential)[\w.-]*)=)re");
    if (std::string name; RE2::PartialMatch(toJsonText(withoutRecords(scenario)), kSecret, &name))
        return failure("{} was not saved, because a scenario never holds a secret. Move {}=… from the url into an "
                       "environment variable, and name that in query_env",
                       path.string(), name);
    // The scenario holds the script itself, so that it stands alone.
    if (hasJob(scenario)) {
        const auto job = loadJobScript(scenario, oldFolder).and_then(&JobScript::plan);
        if (!job)
            return tl::unexpected(job.error());
        const std::string script = scriptWithoutSecrets(**job);
        scenario[kJobKey] = script.ends_with('\n') ? script : script + "\n";
    }
    movePaths(scenario, oldFolder, path.parent_path());
    return replaceFile(path, toJsonText(withVersion(scenario), 2) + "\n");
}

} // namespace tidemark
