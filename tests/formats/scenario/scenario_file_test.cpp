#include "formats/scenario/scenario_file.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include <fstream>

namespace tidemark {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class ScenarioFile : public testing::Test {
protected:
    void SetUp() override { fs::create_directories(m_folder / "sub"); }
    void TearDown() override { fs::remove_all(m_folder); }

    fs::path write(const std::string& text) const {
        std::ofstream(m_folder / "file.json") << text;
        return m_folder / "file.json";
    }

    std::string errorOf(const std::string& text) const {
        const auto json = loadScenarioFile(write(text));
        return json ? "" : json.error().message;
    }

    fs::path m_folder = fs::path(testing::TempDir()) / fmt::format("scenario_file_{}", getpid());
};

TEST_F(ScenarioFile, AFaultyScenarioIsStillAScenario) {
    for (const char* text : {R"({"inputs": []})", "\xEF\xBB\xBF\r\n{\"input\": [{\"path\": \"a\"}]}",
                             "{\n\"time\": \"event\"\n\"inputs\": [\n{", "// note\n{'window': {size: 5}}"})
        EXPECT_TRUE(isScenarioFile(write(text))) << text;
}

TEST_F(ScenarioFile, DataIsNotAScenario) {
    for (const char* text :
         {"", "inputs,window\n1,2\n", R"([{"inputs": []}])", R"({"version": 1, "time": 5, "window": 2})",
          "{\"inputs\": [1]}\n{\"inputs\": [2]}\n", R"({"features": [{"inputs": []}]})",
          R"({"ts": 1, "note": "the inputs [a] and window {b}"})"})
        EXPECT_FALSE(isScenarioFile(write(text))) << text;
    EXPECT_FALSE(isScenarioFile(m_folder));
    EXPECT_FALSE(isScenarioFile(m_folder / "missing"));
}

TEST_F(ScenarioFile, ErrorsNameTheCause) {
    EXPECT_THAT(errorOf("{\n  \"time\": ,\n}"), HasSubstr("file.json: line 2, column 11"));
    EXPECT_THAT(errorOf(std::string(100'000, '[')), HasSubstr("nested more than 64 deep"));
    EXPECT_THAT(errorOf(R"({"time": 1, "time": 2})"), HasSubstr("\"time\" appears twice"));
    EXPECT_THAT(errorOf(std::string("\xFF\xFE{\0}\0", 6)), HasSubstr("UTF-8"));
    EXPECT_THAT(loadScenarioFile(m_folder / "missing").error().message, HasSubstr("No such file"));
}

TEST_F(ScenarioFile, LongNumbersKeepTheirDigits) {
    const auto json = loadScenarioFile(write("[1767225600.999999999, 1767225600999999999, 0.1]"));
    EXPECT_EQ(toJsonText(json.value()), R"(["1767225600.999999999",1767225600999999999,0.1])");
}

TEST_F(ScenarioFile, SavingRewritesRelativePathsOnly) {
    Json json = Json::parse(R"({"inputs": [{"path": "a.csv"}, {"path": "-"}, {"path": "/b.csv"}]})");
    ASSERT_TRUE(saveScenarioFile(m_folder / "sub/s.json", json, m_folder));
    json["inputs"][0]["path"] = "../a.csv";
    EXPECT_EQ(loadScenarioFile(m_folder / "sub/s.json").value(), Json({{"version", 2}, {"inputs", json["inputs"]}}));
    EXPECT_EQ(std::distance(fs::directory_iterator(m_folder / "sub"), {}), 1);
}

TEST_F(ScenarioFile, IsNotSavedWithASecretInItsUrl) {
    const auto save = [&](const Json& input) {
        return saveScenarioFile(m_folder / "s.json", {{"inputs", Json::array({input})}}, m_folder);
    };
    EXPECT_THAT(save({{"type", "websocket"}, {"url", "wss://h/e?room=1&api_key=hush"}}).error().message,
                testing::AllOf(HasSubstr("api_key"), HasSubstr("query_env"), testing::Not(HasSubstr("hush"))));
    EXPECT_FALSE(std::filesystem::exists(m_folder / "s.json"));
    EXPECT_TRUE(save({{"type", "websocket"}, {"url", "wss://h/e?room=1"}}));
    EXPECT_TRUE(save({{"type", "inline"}, {"records", Json::array({{{"url", "/shop?code=7"}}})}}));
}

TEST_F(ScenarioFile, SavingSaysWhyItFailed) {
    EXPECT_THAT(saveScenarioFile(m_folder / "none/s.json", {}, m_folder).error().message, HasSubstr("No such file"));
    EXPECT_THAT(saveScenarioFile(m_folder / "sub", {}, m_folder).error().message, HasSubstr("not a regular file"));
}

} // namespace
} // namespace tidemark
