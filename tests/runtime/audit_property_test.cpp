#include "runtime/audited.h"

#include <gmock/gmock.h>

namespace tidemark {
namespace {

/// The seed picks the triggers, the accumulation, the waits and much else.
Studied studiedForAudit(unsigned seed, std::string_view windowType, std::string_view engine) {
    const std::array ends{"wait", "flush", "hold"};
    return randomlyStudied(seed, windowType, engine)
        .edited({{"inputs[0].count", "80"},
                 {"on_end", ends[seed % ends.size()]},
                 {"aggregates", "count,sum(value),max(value),avg(value)"}});
}

std::string printed(const Studied& studied, const OutputOptions& options) {
    std::ostringstream out;
    ResultPrinter printer(studied.scenario, studied.journal, options, out);
    while (!printer.advance(Replay::kUnlimited)) {
    }
    printer.writer().summary(printer.engine().counts());
    return out.str();
}

Agreement agreementWith(const RunCopy& run, const JobOutput& output, const ColumnMapping& mapping) {
    return agreementOf(run, InputSpan(run), Lineup::of(output, mapping, run).value(), always);
}

/// Changes the count and each aggregate in turn, in rows that the seed picks.
void expectEachChangeRefused(const RunCopy& run, JobOutput output, const ColumnMapping& mapping, unsigned seed) {
    std::mt19937 random(seed);
    for (const Measure& measure : measuresOf(output, mapping, run)) {
        const std::size_t row = random() % output.withdraws.size();
        auto& cell = std::ranges::find(output.columns, measure.column->name, &JobOutput::Column::name)->cells[row];
        const double change = random() % 2 == 0 ? 1 : -1;
        const auto original = std::exchange(cell, fmt::format("{}", std::stod(cell.value_or("0")) + change));
        const Agreement agreement = agreementWith(run, output, mapping);
        EXPECT_LT(agreement.matched, agreement.of) << measure.role << " in row " << row;
        cell = original;
    }
}

void expectOnlyOwnOutputAccepted(Studied studied, const OutputOptions& options, unsigned seed) {
    const RunCopy run = studied.copy();
    const JobOutput output = outputOf(printed(studied, options));
    const ColumnMapping mapping = guessMapping(output, run, {});
    const Agreement agreement = agreementWith(run, output, mapping);
    EXPECT_EQ(agreement.matched, agreement.of);
    EXPECT_EQ(agreement.of, std::ssize(ResultSet(run.log, run.counts.fired).all()));
    EXPECT_EQ(agreement.outside, 0);
    if (output.isEmpty())
        return;
    const Unchecked unchecked = findUnchecked(run, Lineup::of(output, mapping, run).value(), mapping);
    EXPECT_THAT(unchecked.amounts, testing::IsEmpty());
    EXPECT_THAT(unchecked.aggregates, testing::IsEmpty());
    expectEachChangeRefused(run, output, mapping, seed);
}

TEST(AuditProperty, AcceptsARunsOwnOutputAndRefusesAnyChangedNumber) {
    constexpr unsigned kSeedsForEach = 12;
    unsigned seed = 0;
    for (const EngineTraits& engine : allEngines()) {
        for (const std::string_view windowType : {"tumbling", "sliding", "session", "cumulating"}) {
            for (unsigned turn = 0; turn < kSeedsForEach && (windowType != "cumulating" || engine.hasCumulatingWindows);
                 ++turn) {
                SCOPED_TRACE(fmt::format("{}, {}, seed {}", engine.name, windowType, ++seed));
                expectOnlyOwnOutputAccepted(studiedForAudit(seed, windowType, engine.name),
                                            {.format = turn % 2 == 0 ? OutputFormat::JsonLines : OutputFormat::Csv,
                                             .times = turn % 4 < 2 ? TimeStyle::Iso : TimeStyle::Milliseconds},
                                            seed);
            }
        }
    }
}

} // namespace
} // namespace tidemark
