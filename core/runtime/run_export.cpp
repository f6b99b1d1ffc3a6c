#include "runtime/run_export.h"

#include "formats/atomic_file.h"
#include "runtime/result_printer.h"

namespace tidemark {

Expected<void> exportRun(const Snapshot& run, const OutputOptions& options, const std::filesystem::path& path,
                         const Progress& progress) {
    return replaceFile(path, [&](std::ostream& out) -> Expected<void> {
        const auto writer = makeResultWriter({run.scenario, run.journal.names(), options}, out);
        ResultPrinter printer(run.journal, *writer, options.only);
        Replay replay = run.start();
        if (!run.finish(replay, printer, progress))
            return failure("cancelled");
        writer->finish();
        return {};
    });
}

} // namespace tidemark
