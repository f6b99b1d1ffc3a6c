#include "analysis/field_scan.h"
#include "runtime/mirror_run.h"
#include "runtime/studied.h"

#include <gmock/gmock.h>

namespace tidemark {
namespace {

const Edits kLong{{"inputs[0].count", "9000"}};

TEST(PackedColumn, GivesBackWhatItTookInTheFewestBytes) {
    constexpr std::int64_t kLowest = std::numeric_limits<std::int64_t>::min();
    const std::vector<std::pair<std::vector<std::int64_t>, std::size_t>> cases{{{7, 7, 7}, 0},
                                                                               {{-5, 250, 0}, 1},
                                                                               {{-5, 251, 0}, 2},
                                                                               {{1LL << 50, (1LL << 50) + 70'000}, 3},
                                                                               {{kLowest, 0, ~kLowest}, 8}};
    for (const auto& each : cases) {
        const std::vector<std::int64_t>& values = each.first;
        const PackedColumn column(values.size(), [&](std::size_t index) { return values[index]; });
        for (std::size_t index = 0; index < values.size(); ++index)
            EXPECT_EQ(column.at(index), values[index]);
        EXPECT_EQ(column.byteCount(), values.size() * each.second + 8);
    }
}

TEST(Journal, SharesItsTextWithAnyRunAndItsColumnsWithAnEqualPlan) {
    const Studied studied(kStragglers, kLong);
    for (const auto& [edit, isSamePlan] :
         {std::pair(Edits{{"allowed_lateness", "3s"}}, true), {Edits{{"group_by", ""}}, false}}) {
        MirrorRun mirror(scenarioOf(studied.json.dump(), edit), studied.journal);
        while (mirror.advance(studied.journal)) {
        }
        for (const Seq seq : {1, 4096, 4097, 8192}) {
            EXPECT_EQ(mirror.journal().raw(seq).text.data(), studied.journal.raw(seq).text.data());
            EXPECT_EQ(mirror.journal().cells(seq).data() == studied.journal.cells(seq).data(), isSamePlan);
        }
        EXPECT_EQ(mirror.journal().raw(9000).text, studied.journal.raw(9000).text);
    }
}

TEST(Journal, KeepsLaterRecordsWholeAndRefusesToReadForgottenOnes) {
    const Studied studied(kStragglers, kLong);
    Journal journal = studied.journal;
    for (const Seq through : {100, 4096, 8500}) {
        journal.forgetThrough(through);
        EXPECT_EQ(journal.raw(through + 1).text, studied.journal.raw(through + 1).text);
        EXPECT_EQ(journal.event(through + 1).time, studied.journal.event(through + 1).time);
        EXPECT_THROW(journal.event(through), BrokenInvariant);
    }
}

TEST(Journal, MakesAColumnOfAnyFieldOnce) {
    Studied studied(kStragglers, kLong);
    const RunCopy run = studied.copy();
    const auto column = fieldColumn(run, "key", 5000);
    EXPECT_EQ(std::pair(column->first, column->last), std::pair(Seq{4097}, Seq{8192}));
    EXPECT_EQ(column->values.size(), 3U);
    EXPECT_EQ(column->values[column->codeOf(5000)].value(),
              Json::parse(run.journal.raw(5000).text)["key"].get<std::string>());
    EXPECT_EQ(fieldColumn(studied.copy(), "key", 4097), column);
    EXPECT_FALSE(fieldColumn(run, "nothing", 1)->values.front());
}

TEST(FieldColumns, LetGoOfTheLeastRecentlyUsedAtTheirCap) {
    int built = 0;
    const auto build = [&] { return ++built, FieldColumn{1, 1, {std::string(1000, 'x')}}; };
    FieldColumns columns(2500);
    for (const char* field : {"a", "b", "a", "c", "a"})
        columns.get(field, 1, 1, build);
    EXPECT_EQ(built, 3);
    columns.get("b", 1, 1, build);
    EXPECT_EQ(built, 4);
}

} // namespace
} // namespace tidemark
