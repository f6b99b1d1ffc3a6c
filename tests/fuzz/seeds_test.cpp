#include "fuzz/harness.h"
#include "support/source_path.h"

#include <absl/time/time.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <set>

namespace tidemark::fuzz {
namespace {

void runSeeds(const std::string& program, std::span<const Parser> parsers) {
    std::set<char> letters;
    for (const auto& seed : std::filesystem::directory_iterator(sourcePath("tests/fuzz/seeds/" + program))) {
        SCOPED_TRACE(seed.path());
        std::ifstream file(seed.path(), std::ios::binary);
        const std::string bytes(std::istreambuf_iterator<char>(file), {});
        EXPECT_NO_THROW(EXPECT_TRUE(run(parsers, bytes)) << "its first byte names no parser");
        letters.insert(bytes[0]);
    }
    EXPECT_EQ(letters.size(), parsers.size()) << "each parser needs a letter of its own, and a seed";
}

TEST(FuzzSeeds, Records) {
    runSeeds("records", records());
}

TEST(FuzzSeeds, Texts) {
    runSeeds("texts", texts());
}

TEST(FuzzSeeds, Documents) {
    runSeeds("documents", documents());
}

TEST(FuzzSeeds, Imports) {
    runSeeds("imports", imports());
}

TEST(FuzzSeeds, Scripts) {
    runSeeds("scripts", scripts());
}

TEST(FuzzHarness, OpensNoZoneFileThatAnInputNames) {
    absl::TimeZone zone;
    EXPECT_TRUE(absl::LoadTimeZone("Europe/Berlin", &zone));
    EXPECT_FALSE(absl::LoadTimeZone("Asia/Tokyo", &zone));
}

} // namespace
} // namespace tidemark::fuzz
