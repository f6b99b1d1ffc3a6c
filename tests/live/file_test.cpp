#include "live/live_run.h"
#include "live/peers.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>

namespace tidemark {
namespace {

using namespace testing;

class GrowingFile : public Test {
protected:
    Json followed() const { return {{"path", m_path}, {"follow", true}}; }
    Descriptor openToWrite() const {
        return Descriptor(open(m_path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600));
    }
    void append(std::string_view bytes) const { writeAll(openToWrite(), bytes); }
    void rotate() const { std::filesystem::rename(m_path, m_path + ".1"); }

    TemporaryFolder m_folder;
    std::string m_path = m_folder.path("events");
};

using FollowedFile = GrowingFile;

class NamedPipe : public GrowingFile {
    void SetUp() override { ASSERT_EQ(mkfifo(m_path.c_str(), 0600), 0); }
};

TEST_F(FollowedFile, WaitsForTheRestOfAHalfWrittenLine) {
    append(numbered(1) + "\n{\"n\":");
    LiveRun run(followed());
    run.waitForRecords(1);
    append("2}\n" + numbered(3));
    EXPECT_EQ(run.stop(), "");
    EXPECT_EQ(run.texts(), numbered(1, 3));
    EXPECT_THAT(run.rejections(), IsEmpty());
}

TEST_F(FollowedFile, FinishesARotatedFileBeforeTheNewOne) {
    const Descriptor old = openToWrite();
    writeAll(old, numbered(1) + "\n");
    LiveRun run(followed());
    run.waitForRecords(1);
    rotate();
    append("");
    writeAll(old, numbered(2) + "\n");
    run.waitForRecords(2);
    writeAll(old, numbered(3));
    append(asLines(numbered(4, 5)));
    run.waitForRecords(5);
    EXPECT_EQ(run.texts(), numbered(1, 5));
}

TEST_F(FollowedFile, WarnsOfAFileThatWasRotatedAwayUnread) {
    // So much that the input is still on the first file, waiting for its reader, while the others come and go.
    constexpr int kPadded = 4000;
    append(asLines(Texts(kPadded, R"({"pad":")" + std::string(10'000, 'x') + "\"}")));
    LiveRun run(followed());
    run.waitForRecords(1);
    for (const int number : {1, 2}) {
        rotate();
        append(numbered(number) + "\n");
    }
    run.waitForRecords(kPadded + 1);
    EXPECT_EQ(run.texts().back(), numbered(2));
    EXPECT_THAT(run.warnings(), ElementsAre(HasSubstr("the records of 1 file are missing")));
}

TEST_F(FollowedFile, StartsAgainAfterTruncationEvenIfTheFileHasGrownBack) {
    append(asLines(numbered(1, 2)));
    LiveRun run(followed());
    run.waitForRecords(2);
    m_folder.write("events", asLines(numbered(3, 3)));
    run.waitForRecords(3);
    m_folder.write("events", asLines(numbered(4, 9)));
    run.waitForRecords(9);
    EXPECT_EQ(run.stop(), "");
    EXPECT_EQ(run.texts(), numbered(1, 9));
    EXPECT_THAT(run.warnings(), ElementsAre(HasSubstr("truncated")));
}

TEST_F(FollowedFile, ResumesCsvWithOrWithoutAHeader) {
    append("key,value\na,1\n");
    LiveRun run(followed(), {{"group_by", R"(["key"])"}});
    run.waitForRecords(1);
    m_folder.write("events", "b,2\n");
    run.waitForRecords(2);
    rotate();
    append("c,3\n");
    run.waitForRecords(3);
    rotate();
    append("value,key\n4,d\n");
    run.waitForRecords(4);
    EXPECT_THAT(run.keys(), ElementsAre("a", "b", "c", "d"));
}

TEST_F(FollowedFile, NamesAPathThatIsNoFile) {
    EXPECT_THAT(LiveRun(followed()).waitForEnd(), EndsWith(m_path + ": No such file or directory"));
    std::filesystem::create_directory(m_path);
    LiveRun run(followed());
    EXPECT_THAT(run.waitForEnd(), EndsWith(m_path + ": Is a directory"));
    EXPECT_THAT(run.warnings(), IsEmpty());
}

TEST_F(NamedPipe, EndsWhenItsWriterLeaves) {
    LiveRun run(Json{{"path", m_path}});
    append(numbered(1) + "\n" + numbered(2));
    EXPECT_EQ(run.waitForEnd(), "");
    EXPECT_EQ(run.texts(), numbered(1, 2));
}

TEST_F(NamedPipe, WaitsForTheNextWriterIfFollowed) {
    LiveRun run(followed());
    for (int number = 1; number <= 3; ++number) {
        append(numbered(number) + "\n");
        run.waitForRecords(number);
    }
    EXPECT_EQ(run.stop(), "");
    EXPECT_EQ(run.texts(), numbered(1, 3));
}

TEST_F(NamedPipe, LetsGoOfThePipeIfStoppedBeforeAnyWriter) {
    EXPECT_EQ(LiveRun(Json{{"path", m_path}}).stop(), "");
    EXPECT_FALSE(Descriptor(open(m_path.c_str(), O_WRONLY | O_NONBLOCK)));
}

} // namespace
} // namespace tidemark
