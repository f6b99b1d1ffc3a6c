#include "runtime/recorder.h"

#include <filesystem>

namespace tidemark {

Expected<Recorder> Recorder::start(const std::string& path, const Scenario& scenario, std::string_view scenarioText,
                                   const Journal& journal) {
    Expected<RecordingWriter> writer =
        checkIsNoInput(path, scenario).and_then([&] { return RecordingWriter::create(path); });
    if (!writer)
        return tl::unexpected(writer.error());
    Recorder recorder(std::move(*writer), journal);
    recorder.addScenario(scenarioText);
    for (const Mark& mark : journal.marks()) {
        if (mark.kind == MarkKind::ManualTrigger && mark.after >= recorder.m_recordsBefore)
            recorder.addTrigger({mark.after, mark.at});
    }
    return recorder.m_writer.flush().map([&] { return std::move(recorder); });
}

Expected<void> Recorder::checkIsNoInput(const std::string& path, const Scenario& scenario) {
    for (const InputSettings& input : scenario.inputs) {
        const std::string read = input.source.isStandardInput() ? "/dev/stdin" : input.source.path;
        if (std::error_code error; std::filesystem::equivalent(path, read, error))
            return failure("cannot record to {}: input \"{}\" reads it", path, input.name);
    }
    return {};
}

Recorder::Recorder(RecordingWriter writer, const Journal& journal)
    : m_writer(std::move(writer)), m_reader(journal), m_recordsBefore(journal.firstSeq() - 1) {}

Expected<bool> Recorder::advance(const Journal& journal) {
    m_batch.clear();
    const Seq before = seq();
    const bool hasNews = m_reader.read(journal, m_batch);
    for (std::size_t index = 0; index < m_batch.size(); ++index) {
        // The row of a lookup table has no arrival, and its replay does not read one.
        const Timestamp arrival = journal.event(before + 1 + static_cast<Seq>(index)).arrival;
        m_batch.setReceived(index, isFinite(arrival) ? arrival : Timestamp());
    }
    // In a silence, the clock is written once a second.
    const std::vector<RawMark>& marks = m_batch.marks();
    const bool isTick = m_batch.size() == 0 && marks.size() == 1 && marks.front().mark.kind == MarkKind::ClockRan;
    if (hasNews && (!isTick || journal.end().clock >= plus(m_clockWritten, kSecond))) {
        m_writer.add(m_batch);
        m_clockWritten = journal.end().clock;
    }
    return m_writer.flush().map([&] { return hasNews; });
}

Expected<void> Recorder::catchUp(const Journal& journal) {
    Expected<bool> more = true;
    while (more == true)
        more = advance(journal);
    return more.map([](bool) {});
}

Expected<void> Recorder::finish(const Journal& journal) {
    return catchUp(journal).and_then([&] {
        RawBatch end;
        end.addMark({{.at = journal.end().clock}});
        m_writer.add(end);
        return m_writer.finish();
    });
}

} // namespace tidemark
