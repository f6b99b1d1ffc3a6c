#include "formats/scenario/scenario_parser.h"
#include "formats/scenario/setting_scope.h"
#include "formats/scenario/setting_table.h"
#include "support/source_path.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <fstream>
#include <sstream>

namespace tidemark {
namespace {

constexpr std::string_view kMarker = "<!-- Made from the table of settings. To update, run formats_tests with "
                                     "TIDEMARK_UPDATE_DOCS=1. -->\n";

std::string valuesOf(const Setting& setting) {
    using enum SettingKind;
    static const std::map<SettingKind, std::string> kKinds{{Text, "text"},
                                                           {Path, "path"},
                                                           {Field, "field"},
                                                           {Zone, "zone"},
                                                           {Place, "place"},
                                                           {Pattern, "pattern"},
                                                           {Choice, ""},
                                                           {Flag, "true or false"},
                                                           {Integer, "whole number"},
                                                           {Number, "number"},
                                                           {Span, "duration"},
                                                           {Time, "time"},
                                                           {Times, "list of times"},
                                                           {List, "list"},
                                                           {Addresses, "list"},
                                                           {FieldList, "list of fields"},
                                                           {Aggregates, "list"},
                                                           {FieldCondition, "condition"},
                                                           {AggregateCondition, "condition"},
                                                           {Query, "SQL"},
                                                           {Record, "object"},
                                                           {Records, "list of objects"}};
    std::string text = kKinds.at(setting.kind);
    for (const SettingChoice& choice : setting.choices)
        text += fmt::format("{}`{}`", text.empty() ? "" : ", ", choice.value);
    return text;
}

std::string defaultOf(const Setting& setting) {
    std::string text = setting.required ? "required" : std::string(setting.whenUnset);
    if (!setting.byDefault.empty())
        text = fmt::format("`{}`", setting.byDefault) + (text.empty() ? "" : " (" + text + ")");
    for (const ConditionalDefault& other : setting.defaultWhen)
        text += fmt::format("{}`{}` if {}", text.empty() ? "" : "; ", other.value, describe(other.when));
    return text;
}

std::string rulesOf(const Setting& setting) {
    std::string text;
    for (const SettingRule& rule : setting.when)
        text += (text.empty() ? "" : "; ") + describe(rule);
    return text;
}

std::string reference() {
    std::string text;
    std::vector<Section> sections(kSections.begin(), kSections.end());
    sections.push_back(Section::Job);
    for (const Section section : sections) {
        text += fmt::format("\n## {}\n\n| Key | Value | Default | Only if | Meaning |\n|---|---|---|---|---|\n",
                            titleOf(section));
        std::string above;
        for (const Setting& setting : allSettings()) {
            if (setting.section != section)
                continue;
            const std::string rules = rulesOf(setting);
            const bool isRepeated = std::exchange(above, rules) == rules && !rules.empty();
            text += fmt::format("| `{}` | {} | {} | {} | {} |\n", setting.key, valuesOf(setting), defaultOf(setting),
                                isRepeated ? "likewise" : rules, setting.help);
        }
    }
    return text;
}

std::string readPage() {
    std::stringstream page;
    page << std::ifstream(sourcePath("docs/scenario.md")).rdbuf();
    return page.str();
}

TEST(ScenarioReference, MatchesTheTable) {
    const std::string page = readPage();
    const std::string expected = page.substr(0, page.find(kMarker)) + std::string(kMarker) + reference();
    if (std::getenv("TIDEMARK_UPDATE_DOCS") != nullptr)
        std::ofstream(sourcePath("docs/scenario.md")) << expected;
    EXPECT_EQ(readPage(), expected) << kMarker;
}

TEST(ScenarioReference, ItsExampleIsValid) {
    const std::string page = readPage();
    const std::size_t start = page.find('{');
    const auto parsed = parseScenario(Json::parse(page.substr(start, page.find("```", start) - start)), "");
    ASSERT_TRUE(parsed);
    EXPECT_THAT(parsed->warnings, testing::IsEmpty());
}

} // namespace
} // namespace tidemark
