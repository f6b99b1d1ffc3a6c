#include "cli/cli_process.h"
#include "cli/conformance/judge.h"
#include "model/error.h"
#include "support/source_path.h"
#include "support/temporary_folder.h"

#include <gtest/gtest.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <sstream>

namespace tidemark::conformance {
namespace {

using nlohmann::json;
using std::filesystem::path;

/// Reads plain files too.
Expected<std::string> unzip(const path& file) {
    gzFile stream = gzopen(file.c_str(), "rb");
    if (!stream)
        return failure("cannot open {}", file.string());
    std::string text;
    std::array<char, 65536> block{};
    int size = 0;
    while ((size = gzread(stream, block.data(), block.size())) > 0)
        text.append(block.data(), static_cast<std::size_t>(size));
    if (gzclose(stream) != Z_OK || size < 0)
        return failure("cannot read {}", file.string());
    return text;
}

Expected<json> parseLines(const std::string& text) {
    json rows = json::array();
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        rows.push_back(json::parse(line, nullptr, false));
        if (!rows.back().is_object())
            return failure("line {} is not a JSON object: {}", rows.size(), line);
    }
    return rows;
}

Expected<json> askCli(const std::vector<std::string>& arguments) {
    const CliOutcome outcome = runCli(arguments);
    if (outcome.status != 0)
        return failure("exit status {}: {}", outcome.status, outcome.err);
    return parseLines(outcome.out);
}

Fault runCase(const json& testCase) {
    const TemporaryFolder folder;
    const json files = testCase.value("files", json::object());
    for (const auto& file : files.items())
        folder.write(file.key(), file.value().get<std::string>());
    const std::string scenario = folder.write("scenario.json", testCase.at("scenario").dump());

    const json& expect = testCase.at("expect");
    const auto output = askCli({"run", scenario, "--times", "ms", "--members"});
    Fault fault = output ? judgeRun(expect, *output) : output.error().message;
    if (fault || !expect.contains("findings"))
        return fault;
    const auto findings = askCli({"doctor", scenario});
    return findings ? judgeFindings(expect["findings"], *findings) : findings.error().message;
}

path suiteFolder() {
    return sourcePath("tests/cli/conformance/suites");
}

std::vector<std::string> suiteFiles() {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(suiteFolder()))
        names.push_back(entry.path().filename());
    std::ranges::sort(names);
    return names;
}

std::string suiteName(const testing::TestParamInfo<std::string>& info) {
    std::string name = info.param.substr(0, info.param.find('.'));
    std::ranges::replace(name, '-', '_');
    return name;
}

class Suite : public testing::TestWithParam<std::string> {};

TEST_P(Suite, Passes) {
    const auto cases = unzip(suiteFolder() / GetParam()).and_then(parseLines);
    ASSERT_TRUE(cases) << cases.error().message;
    ASSERT_FALSE(cases->empty());
    for (const json& testCase : *cases) {
        if (const Fault fault = runCase(testCase))
            ADD_FAILURE() << testCase.at("name") << ": " << *fault;
    }
}

INSTANTIATE_TEST_SUITE_P(Conformance, Suite, testing::ValuesIn(suiteFiles()), suiteName);

} // namespace
} // namespace tidemark::conformance
