#include "analysis/breakdown.h"
#include "analysis/doctor/doctor.h"
#include "analysis/partners.h"
#include "analysis/search.h"
#include "analysis/ticket.h"
#include "runtime/run_export.h"
#include "runtime/studied.h"
#include "support/temporary_folder.h"
#include "view/picture.h"

#include <gmock/gmock.h>

namespace tidemark {
namespace {

/// 1,000 records of ten keys, one a second. Those that `isLate` picks are 30 s late, and have the value 2.
Studied fleetWhere(const std::function<bool(int)>& isLate, double lateValue = 2) {
    std::vector<Spelt> records;
    records.reserve(1000);
    for (int index = 0; index < 1000; ++index)
        records.push_back({100.0 + index, (isLate(index) ? 70.0 : 100.0) + index, fmt::format("d<{}>", index % 10), 0,
                           isLate(index) ? lateValue : 1});
    return studiedRecords(records);
}

std::vector<std::string> culpritsOf(Studied studied) {
    std::vector<std::string> culprits;
    const std::vector<Finding> findings = diagnose(studied.copy()).value().findings;
    for (const Finding& finding : findings) {
        if (finding.code == "late_group")
            culprits.push_back(finding.culprit.value().text());
    }
    return culprits;
}

TEST(Investigation, BlamesAKeyOrAnyOtherFieldButNeverChance) {
    EXPECT_THAT(culpritsOf(fleetWhere([](int index) { return index % 10 == 3; }, 1)), testing::ElementsAre("k = d<3>"));
    EXPECT_THAT(culpritsOf(fleetWhere([](int index) { return index % 7 == 3; })),
                testing::ElementsAre(testing::StartsWith("v = 2")));
    EXPECT_THAT(culpritsOf(fleetWhere([](int index) { return index % 7 == 3; }, 1)), testing::IsEmpty());
}

TEST(Investigation, DatesAnIncidentWithoutItsStrays) {
    std::vector<Spelt> records;
    records.reserve(1000);
    for (int index = 0; index < 1000; ++index) {
        const double delay = index % 10 == 3 && index > 600 ? 3600 : index == 13 ? 8 : 0;
        records.push_back({5000.0 + index, 5000 + index - delay, index % 10});
    }
    const Finding finding = diagnose(studiedRecords(records).copy()).value().findings.at(0);
    EXPECT_EQ(finding.size, 41);
    EXPECT_EQ(finding.during.value(), (TimeSpan{atSecond(5603), atSecond(5993)}));
}

TEST(Investigation, SearchesByKeyTextAndCondition) {
    Studied studied = fleetWhere([](int index) { return index % 20 == 3; });
    const RunCopy run = studied.copy();
    const auto hits = [&](const char* typed) {
        return Matches::find(run, {interpretSearch(typed, run.times).value()}, std::nullopt, {})
            .value()
            .records()
            .size();
    };
    EXPECT_EQ(hits("k = 'd<3>'"), 100U);
    EXPECT_EQ(hits(R"("D<3")"), 100U);
    EXPECT_EQ(hits("#17"), 1U);
    EXPECT_EQ(hits("nowhere"), 0U);
    EXPECT_EQ(hits("k = 'd<3>' AND $fate = 'dropped'"), 50U);
    EXPECT_EQ(hits("$delay > 10 OR k = 'd<4>'"), 150U);
    EXPECT_FALSE(interpretSearch("k = = 1", run.times));
}

TEST(Investigation, RanksKeysByTheirLosses) {
    const std::vector<Group> groups =
        breakDown(fleetWhere([](int index) { return index % 20 == 3; }).copy(), "").value();
    ASSERT_EQ(groups.size(), 10U);
    EXPECT_EQ(std::tuple(groups[0].name.value(), groups[0].events, groups[0].lost), std::tuple("d<3>", 100, 50));
    EXPECT_EQ(groups[1].lost, 0);
}

TEST(Investigation, KeepsUsersTextAsTextInAReport) {
    const Ticket ticket = writeTicket(fleetWhere([](int index) { return index % 10 == 3; }, 1).copy(), nullptr).value();
    EXPECT_THAT(asHtml(ticket), testing::HasSubstr("d&lt;3&gt;"));
    for (const std::string& text : {asHtml(ticket), asMarkdown(ticket)})
        EXPECT_THAT(text, testing::Not(testing::HasSubstr("d<3>")));
}

TEST(Investigation, DrawsTheLagThroughAStretchWithFewSteps) {
    // One event in fifty is 600 s ahead for a while, so the watermark then makes only 20 of its thousands of steps.
    std::vector<Spelt> records;
    records.reserve(20'000);
    for (int index = 0; index < 20'000; ++index)
        records.push_back({1.0 * index, index + (index >= 5000 && index < 6000 && index % 50 == 0 ? 600.0 : 0)});
    Studied studied = studiedRecords(records);
    const Picture picture = drawPicture(studied.view(), {.showsAll = true, .kind = TimelineKind::Delay});
    for (const double second : {5000, 5400, 5800})
        EXPECT_TRUE(std::ranges::any_of(picture.delayField.lag, [&](const Lag& lag) {
            return lag.behind == -600 * kSecond && std::chrono::abs(elapsed(lag.at, atSecond(second))) <= 200 * kSecond;
        })) << second;
}

TEST(Investigation, ExportsADropWithItsDelay) {
    const TemporaryFolder folder;
    ASSERT_TRUE(exportRun(studiedRecords({{10, 10}, {13.5, 1}}).copy(),
                          {.format = OutputFormat::Csv, .only = RecordChoice::Lost}, folder.path("lost")));
    EXPECT_THAT(folder.read("lost"), testing::EndsWith(",12.5\n"));
}

TEST(Investigation, SaysWhyARecordHasNoPartner) {
    Studied studied(R"({"time": "event", "window": {"size": "5s"},
        "join": {"query": "SELECT * FROM a JOIN b ON a.id = b.id"}, "inputs": [
        {"name": "a", "type": "inline", "time_field": "t", "time_unit": "s", "arrival_field": "t",
         "records": [{"t": 1, "id": 1}, {"t": 4, "id": 2}, {"t": 7, "id": 3}]},
        {"name": "b", "type": "inline", "time_field": "t", "time_unit": "s", "arrival_field": "t",
         "records": [{"t": 2, "id": 1}, {"t": 6, "id": 2}]}]})");
    const Partners partners = Partners::of(studied.copy()).value();
    EXPECT_EQ(partners.matchedCount(), 2);
    ASSERT_EQ(partners.unmatched().size(), 3U);
    EXPECT_EQ(partners.unmatched()[1].reason, Unmatched::Reason::OtherWindow);
    EXPECT_EQ(partners.unmatched()[1].nearest, 3);
    EXPECT_EQ(partners.unmatched()[2].reason, Unmatched::Reason::NoPartner);
}

} // namespace
} // namespace tidemark
