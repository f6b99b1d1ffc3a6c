#pragma once

#include "audit/audit.h"
#include "runtime/studied.h"
#include "support/temporary_folder.h"

namespace tidemark {

inline bool always(double /*share*/) {
    return true;
}

inline Expected<JobOutput> readOutput(std::string_view text) {
    const TemporaryFolder folder;
    return readJobOutput(inputOfOutput(folder.write("out", text)).value(), always);
}

inline JobOutput outputOf(std::string_view text) {
    return readOutput(text).value();
}

/// An audit that keeps the output that it points into.
struct Audited : Audit {
    std::unique_ptr<const JobOutput> output;

    Audited(Studied model, std::string_view text, const ColumnMapping& given = {})
        : output(std::make_unique<const JobOutput>(outputOf(text))) {
        Audit::operator=(audit(model.copy(), *output, given, always).value());
    }

    std::vector<MismatchKind> kinds() const {
        std::vector<MismatchKind> all;
        std::ranges::transform(mismatches, std::back_inserter(all), &Mismatch::kind);
        return all;
    }
};

/// One event in each second from `from` up to `to`, in turns over three partitions. Windows last 5 s, and have no key.
inline Studied steadyStream(int from, int to, Edits edits = {}) {
    std::vector<Spelt> records;
    for (int second = from; second < to; ++second)
        records.push_back({second + 0.1, static_cast<double>(second), "a", second % 3, 2});
    edits.insert(edits.begin(), {"group_by", "[]"});
    return studiedRecords(records, edits);
}

/// Rows of `start,n` for the full windows of such a stream.
inline std::string steadyRows(int from, int to) {
    std::string rows;
    for (int start = from; start < to; start += 5)
        rows += fmt::format("{},5\n", start);
    return rows;
}

} // namespace tidemark
