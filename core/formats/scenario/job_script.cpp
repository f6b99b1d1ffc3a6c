#include "formats/scenario/job_script.h"

#include "formats/scenario/scenario_file.h"
#include "model/text.h"
#include "plan/planner.h"
#include "syntax/tokens.h"

#include <absl/strings/str_replace.h>
#include <nlohmann/json.hpp>
#include <re2/re2.h>

#include <fstream>

namespace tidemark {
namespace {

/// The planner refuses a script long before this.
constexpr std::size_t kMostScriptBytesRead = std::size_t{16} << 20;

/// What `findSecrets` misses, since it is in a comment, or since a quote or a sign is wrong around it.
std::vector<Span> likelySecrets(std::string_view text, Span within) {
    static const RE2 kSecret(R"re((?i)(?:passw|pwd|secret|token|credential|jaas|user.?info|[.-]key)[\w.-]*)re"
                             R"re((?:['"]\s*[=:]?|\s*=)\s*(?:'((?:[^']|'')*)|"([^"]*))|passw\w*['"]?=([^\s,;&'")]+)|)re"
                             R"re(://[^/\s':]*:([^\s']*)@)re");
    std::vector<Span> secrets;
    std::array<re2::StringPiece, 5> groups;
    const auto offsetOf = [&](const char* at) { return static_cast<std::uint32_t>(at - text.data()); };
    while (kSecret.Match({text.data(), text.size()}, within.begin, within.end, RE2::UNANCHORED, groups.data(), 5)) {
        for (const re2::StringPiece group : std::span(groups).subspan(1)) {
            if (!group.empty())
                secrets.push_back({offsetOf(group.begin()), offsetOf(group.end())});
        }
        within.begin = offsetOf(groups.front().end());
    }
    return secrets;
}

} // namespace

bool isJobFile(const std::filesystem::path& path) {
    return lowerCase(path.extension().string()) == ".sql";
}

bool hasJob(const Json& scenario) {
    return scenario.is_object() && !scenario.value(kJobKey, Json()).is_null();
}

bool JobScript::names(std::string_view table) const {
    const std::vector<syntax::Token> tokens = syntax::tokenizeCode(text, syntax::Dialect::Flink);
    return std::ranges::adjacent_find(tokens, [&](const syntax::Token& before, const syntax::Token& token) {
               return before.is("TABLE EXISTS .") && token.text == table;
           }) != tokens.end();
}

std::vector<Span> JobScript::secrets() const {
    std::vector<Span> found = likelySecrets(text, {0, static_cast<std::uint32_t>(text.size())});
    std::ranges::copy(findSecrets(text), std::back_inserter(found));
    return found;
}

Error JobScript::describe(const ScriptError& error) const {
    ScriptError shown = error;
    std::string hidden = text;
    for (const Span secret : secrets()) {
        for (char& byte : std::span(hidden).subspan(secret.begin, secret.end - secret.begin))
            byte = byte == '\n' || byte == '\'' ? byte : '*';
        if (secret.begin < error.span.end && error.span.begin < secret.end) {
            shown.reason = absl::StrReplaceAll(shown.reason, {{std::string(secret.of(text).substr(0, 20)), "***"},
                                                              {std::string(secret.of(text)), "***"}});
            shown.mend.reset();
        }
        if (shown.mend && secret.begin < shown.mend->span.end && shown.mend->span.begin < secret.end)
            shown.mend.reset();
    }
    return {tidemark::describe(shown, name, hidden)};
}

Expected<std::shared_ptr<const JobPlan>> JobScript::plan() const {
    tl::expected<JobPlan, ScriptError> job = planJob(text);
    if (!job)
        return tl::unexpected(describe(job.error()));
    return std::make_shared<const JobPlan>(std::move(*job));
}

Expected<JobScript> loadJobScript(const Json& scenario, const std::filesystem::path& folder) {
    const Json& job = scenario.at(kJobKey);
    if (!job.is_string())
        return failure("job: must be the name of a .sql file, or the text of a script");
    const auto& given = job.get_ref<const std::string&>();
    if (!isJobFile(given) || given.find('\n') != std::string::npos)
        return JobScript{std::string(kJobKey), given};
    JobScript script{(folder / given).string()};
    std::ifstream file(script.name, std::ios::binary);
    for (std::array<char, 4096> part{}; file && script.text.size() < kMostScriptBytesRead;)
        script.text.append(part.data(), static_cast<std::size_t>(file.read(part.data(), part.size()).gcount()));
    if (!file.is_open() || file.bad())
        return failure("cannot read {}: {}", script.name, systemError());
    if (script.text.starts_with("\xEF\xBB\xBF"))
        script.text.erase(0, 3);
    return script;
}

std::string scriptWithoutSecrets(const JobPlan& job) {
    std::string script = job.script;
    std::vector<Span> secrets = job.secrets;
    // An earlier password may have been commented out.
    for (const syntax::Token& token : syntax::tokenize(script, syntax::Dialect::Flink)) {
        if (token.kind == syntax::TokenKind::Comment)
            std::ranges::copy(likelySecrets(script, token.span), std::back_inserter(secrets));
    }
    std::ranges::sort(secrets, std::greater(), &Span::begin);
    secrets.erase(std::ranges::unique(secrets).begin(), secrets.end());
    for (const Span secret : secrets) {
        const std::string_view old = secret.of(job.script);
        const std::string lines(static_cast<std::size_t>(std::ranges::count(old, '\n')), '\n');
        const char* rest = std::ranges::count(job.secrets, secret) > 0 ? "'***'"
                           : old.ends_with("*/")                       ? "*** */"
                                                                       : "***";
        script.replace(secret.begin, old.size(), rest + lines);
    }
    return script;
}

} // namespace tidemark
