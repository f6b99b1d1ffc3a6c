#include "runtime/run_export.h"

#include "formats/atomic_file.h"
#include "runtime/job_printer.h"
#include "runtime/result_printer.h"

namespace tidemark {

Expected<void> exportRun(const Snapshot& run, const OutputOptions& options, const std::filesystem::path& path,
                         const Progress& progress) {
    return replaceFile(path, [&](std::ostream& out) -> Expected<void> {
        constexpr Seq kRecordsPerSlice = 8192;
        double share = 0;
        const auto goesOn = [&] { return !progress || progress(share); };
        if (run.scenario.policy.job) {
            JobPrinter rows(run.scenario, run.journal, options, out);
            while (goesOn() && !rows.advance(kRecordsPerSlice)) {
            }
            rows.finish();
            return goesOn() ? Expected<void>() : failure("cancelled");
        }
        ResultPrinter printer(run.scenario, run.journal, options, out, run.options, goesOn);
        while (goesOn() && !printer.advance(kRecordsPerSlice))
            share = static_cast<double>(printer.engine().counts().records) /
                    static_cast<double>(run.until.seq - run.journal.firstSeq() + 1);
        if (!goesOn())
            return failure("cancelled");
        printer.writer().finish();
        return {};
    });
}

} // namespace tidemark
