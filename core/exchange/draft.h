#pragma once

#include "exchange/import.h"
#include "exchange/refusal.h"
#include "formats/scenario/setting_problem.h"
#include "formats/scenario/setting_table.h"
#include "model/scenario.h"

#include <map>

namespace tidemark::importing {

/// Where a setting came from, so that its problems are told in the terms of the imported file.
struct Origin {
    int line = 0;
    std::string name;
};

/// A scenario in the making, and its warnings.
class Draft {
public:
    /// `path` is like `window.size`.
    void set(const std::string& path, Json value, Origin origin);
    /// Sets a key of the top level if the scenario stays valid. Otherwise it warns, and returns false.
    bool setIfValid(const std::string& key, Json value, const Origin& origin);
    void addInput(Json input, Origin origin);

    template <typename... Args>
    void warn(int line, fmt::format_string<Args...> format, Args&&... args) {
        m_warnings.emplace(line, fmt::format(format, std::forward<Args>(args)...));
    }

    /// What has been set so far, with a generator if there is no input yet. Refuses if it is not valid.
    Scenario scenario() const;
    ImportedScenario finish();

private:
    Json runnable() const;
    Origin originOf(const SettingProblem& problem) const;

    Json m_json = {{"version", kScenarioVersion}, {"inputs", Json::array()}};
    std::map<std::string, Origin> m_origins;
    /// By line.
    std::multimap<int, std::string> m_warnings;
};

} // namespace tidemark::importing
