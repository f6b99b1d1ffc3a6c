#include "sources/recording_source.h"

#include "formats/recording/recording_writer.h"
#include "model/text.h"
#include "support/temporary_folder.h"

#include <gmock/gmock.h>

namespace tidemark {
namespace {

class BrokenRecording : public testing::Test {
protected:
    static constexpr int kRecords = 3;

    struct Replay {
        std::size_t records = 0;
        std::string error;
        std::vector<std::string> warnings;
    };

    BrokenRecording() {
        RecordingWriter writer = RecordingWriter::create(m_folder.path("whole")).value();
        writer.addScenario(R"({"inputs": [{"name": "in"}]})");
        for (int line = 0; line <= kRecords; ++line) {
            RawBatch batch;
            if (line > 0)
                batch.add({.text = R"({"n":1})", .line = line, .received = fromMillis(line)});
            writer.add(batch);
            EXPECT_TRUE(writer.flush());
            m_starts.push_back(m_folder.read("whole").size());
        }
        EXPECT_TRUE(writer.finish());
        m_whole = m_folder.read("whole");
    }

    Replay replay(std::string_view bytes) const {
        RecordingSource source(m_folder.write("broken", bytes), {{"in", 0}});
        Replay outcome;
        Expected<ReadState> state = ReadState::More;
        while (state == ReadState::More) {
            RawBatch batch;
            state = source.read(batch);
            outcome.records += batch.size();
        }
        outcome.error = state ? "" : state.error().message;
        outcome.warnings = source.takeWarnings();
        return outcome;
    }

    std::size_t recordsBefore(std::size_t byte) const {
        return static_cast<std::size_t>(std::ranges::upper_bound(m_starts, byte) - m_starts.begin() - 1);
    }

    std::string placeOf(std::size_t byte) const { return "at byte " + formatCount(m_starts[recordsBefore(byte)]); }

    TemporaryFolder m_folder;
    std::string m_whole;
    /// Those of the records' frames, and of the mark at the end.
    std::vector<std::size_t> m_starts;
};

TEST_F(BrokenRecording, AnyFlippedBitIsAnErrorThatNamesItsFrame) {
    for (std::size_t bit = 8 * m_starts.front(); bit < 8 * m_whole.size(); ++bit) {
        std::string bytes = m_whole;
        bytes[bit / 8] = static_cast<char>(bytes[bit / 8] ^ (1 << (bit % 8)));
        const Replay outcome = replay(bytes);
        EXPECT_EQ(outcome.records, recordsBefore(bit / 8)) << bit;
        EXPECT_THAT(outcome.error, testing::EndsWith("damaged " + placeOf(bit / 8))) << bit;
    }
    EXPECT_THAT(replay(std::string(m_whole).replace(m_starts[1], 8, "\1\1\1\1\1\1\1\1")).error,
                testing::EndsWith("damaged " + placeOf(m_starts[1])));
}

TEST_F(BrokenRecording, AnyCutIsAWarningThatNamesItsFrame) {
    for (std::size_t size = m_starts.front(); size < m_whole.size(); ++size) {
        const Replay outcome = replay(m_whole.substr(0, size));
        EXPECT_EQ(outcome.records, recordsBefore(size)) << size;
        EXPECT_EQ(outcome.error, "") << size;
        EXPECT_THAT(outcome.warnings, testing::ElementsAre(testing::HasSubstr("cut short " + placeOf(size)))) << size;
    }
}

TEST_F(BrokenRecording, AWholeOneHasNoWarningEvenWithoutTheMarksAtItsEdges) {
    std::string older = m_whole.substr(0, m_starts.back());
    older.erase(older.find('\n') + 1, m_whole.size() - m_starts.back());
    for (const std::string& bytes : {m_whole, older}) {
        const Replay outcome = replay(bytes);
        EXPECT_EQ(outcome.records, kRecords);
        EXPECT_EQ(outcome.error, "");
        EXPECT_THAT(outcome.warnings, testing::IsEmpty());
    }
}

} // namespace
} // namespace tidemark
