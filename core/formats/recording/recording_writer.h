#pragma once

#include "formats/descriptor.h"
#include "formats/recording/frames.h"
#include "model/raw_batch.h"

#include <map>

namespace tidemark {

/// Appends to a recording. Nothing reaches the file before `flush`.
class RecordingWriter {
public:
    /// A file that is there is moved aside, unless another run is recording to it.
    static Expected<RecordingWriter> create(const std::string& path);

    /// Says where that file has gone. Empty if there was none.
    const std::string& notice() const { return m_notice; }

    /// The last one in a recording is the one that it opens with. Every input must have its name.
    void addScenario(std::string_view json) { appendFrame(m_pending, FrameKind::Scenario, json); }
    /// Each record's `received` is its arrival.
    void add(const RawBatch& batch);
    /// A manual trigger after so many of the recording's records. It may lie in the past.
    void addTrigger(Seq after, Timestamp at);

    Expected<void> flush();
    /// Marks the end, and waits for the disk, where a full one may only show now.
    Expected<void> finish();

private:
    RecordingWriter(std::string path, Descriptor file);
    void addRecord(const RawRecord& record, const std::shared_ptr<const CsvLayout>& layout);
    void addLayout(InputId input, const CsvLayout* layout);
    void addMark(const RawMark& mark);
    tl::unexpected<Error> writeError() const;

    std::string m_path;
    std::string m_notice;
    Descriptor m_file;
    std::string m_pending;
    std::string m_payload;
    std::map<InputId, std::shared_ptr<const CsvLayout>> m_layouts;
};

} // namespace tidemark
