#include "history/snapshot.h"

namespace tidemark {

bool Snapshot::finish(Replay& replay, RunObserver& observer, const Progress& progress) const {
    constexpr Seq kRecordsPerSlice = 8192;
    const Seq before = journal.firstSeq() - 1;
    const auto records = static_cast<double>(std::max<Seq>(until.seq - before, 1));
    do {
        if (progress && !progress(static_cast<double>(replay.position().seq - before) / records))
            return false;
    } while (!replay.advance(journal, until, observer, kRecordsPerSlice));
    return true;
}

} // namespace tidemark
