#pragma once

#include "formats/records/framing/record_framer.h"
#include "sources/binary/schema.h"

namespace tidemark {

class Unpacker;

constexpr std::string_view kAvroMagic = "Obj\x01";

/// Turns a stream of binary records into JSON records. It takes an Avro container, Avro records end to end, or Protobuf
/// messages that each follow their length. A record's line is its number.
class BinaryFramer {
public:
    static Expected<std::unique_ptr<BinaryFramer>> open(const SourceSettings& source, const FramerSettings& settings,
                                                        bool isContainer);

    /// An error ends the stream; the records before it are in `batch`.
    Expected<void> push(std::string_view bytes, RawBatch& batch);
    Expected<void> finish(RawBatch& batch);

private:
    enum class Part { Header, Block, Record, Message };

    /// Each of these reads its part of the file. If some of the part has yet to come, the unpacker reports an overrun.
    Expected<void> readHeader(Unpacker& in);
    Expected<void> readBlock(Unpacker& in, RawBatch& batch);
    Expected<void> readRecord(Unpacker& in, RawBatch& batch);
    Expected<void> readMessage(Unpacker& in, RawBatch& batch);

    /// Adds the record at the front of `bytes`, or a faulty one in its place.
    Expected<void> add(std::string_view& bytes, RawBatch& batch);
    void addFaulty(std::string_view text, const std::string& fault, RawBatch& batch);

    FramerSettings m_settings;
    Part m_next = Part::Header;
    std::unique_ptr<Schema> m_schema;
    std::string m_codec;
    std::string m_marker;
    std::string m_pending;
    std::string m_json;
    std::int64_t m_count = 0;
    bool m_hasWideLengths = false;
};

} // namespace tidemark
