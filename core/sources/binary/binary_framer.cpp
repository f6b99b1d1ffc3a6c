#include "sources/binary/binary_framer.h"

#include "formats/output/escaping.h"
#include "formats/records/record_limits.h"
#include "model/packing.h"
#include "model/text.h"
#include "sources/binary/avro_codecs.h"
#include "values/field_value.h"

namespace tidemark {
namespace {

constexpr std::size_t kMarkerBytes = 16;

} // namespace

Expected<std::unique_ptr<BinaryFramer>> BinaryFramer::open(const SourceSettings& source, const FramerSettings& settings,
                                                           bool isContainer) {
    auto framer = std::make_unique<BinaryFramer>();
    framer->m_settings = settings;
    if (isContainer)
        return framer;
    framer->m_next = source.format == RecordFormat::Avro ? Part::Record : Part::Message;
    return loadSchema(source).map([&](std::unique_ptr<Schema>&& schema) {
        framer->m_schema = std::move(schema);
        return std::move(framer);
    });
}

Expected<void> BinaryFramer::push(std::string_view bytes, RawBatch& batch) {
    std::string_view rest = m_pending.append(bytes);
    while (!rest.empty()) {
        Unpacker in(rest);
        const Expected<void> outcome = m_next == Part::Header   ? readHeader(in)
                                       : m_next == Part::Block  ? readBlock(in, batch)
                                       : m_next == Part::Record ? readRecord(in, batch)
                                                                : readMessage(in, batch);
        if (!outcome)
            return failure("after {}, {}", countOf(m_count, "record"), outcome.error().message);
        if (in.overran())
            break;
        rest = in.rest();
    }
    m_pending.erase(0, m_pending.size() - rest.size());
    return {};
}

Expected<void> BinaryFramer::finish(RawBatch& /*batch*/) {
    if (m_pending.empty())
        return {};
    return failure("it is cut short after {}{}", countOf(m_count, "record"),
                   m_next == Part::Message ? ", or its Protobuf messages do not each follow their length" : "");
}

Expected<void> BinaryFramer::readHeader(Unpacker& in) {
    std::map<std::string_view, std::string_view> facts;
    in.bytes(kAvroMagic.size());
    for (std::int64_t count = 0; (count = in.signedNumber()) != 0;) {
        if (count < 0)
            in.signedNumber();
        for (; count != 0 && !in.overran(); count += count < 0 ? 1 : -1) {
            const std::string_view name = in.bytes(static_cast<std::uint64_t>(in.signedNumber()));
            facts[name] = in.bytes(static_cast<std::uint64_t>(in.signedNumber()));
        }
    }
    m_marker = in.bytes(kMarkerBytes);
    if (in.overran())
        return m_pending.size() <= kMaxSchemaBytes ? Expected<void>()
                                                   : failure("its Avro header is damaged, or over 4 MiB");
    m_codec = facts.contains("avro.codec") ? facts["avro.codec"] : "null";
    m_next = Part::Block;
    return checkAvroCodec(m_codec)
        .and_then([&] { return parseAvroSchema(std::string(facts["avro.schema"])); })
        .map([&](std::unique_ptr<Schema>&& schema) { m_schema = std::move(schema); });
}

Expected<void> BinaryFramer::readBlock(Unpacker& in, RawBatch& batch) {
    constexpr std::uint64_t kMostRecords = 10'000'000;
    const auto count = static_cast<std::uint64_t>(in.signedNumber());
    const auto size = static_cast<std::uint64_t>(in.signedNumber());
    if (size > kMaxAvroBlockBytes || count > kMostRecords)
        return failure("an Avro block is damaged, or has over 64 MiB or 10 million records");
    const std::string_view packed = in.bytes(size);
    if (in.bytes(kMarkerBytes) != m_marker)
        return in.overran() ? Expected<void>()
                            : failure("an Avro block is damaged: it does not end in the file's marker");
    const Expected<std::string> block = unpackAvroBlock(m_codec, packed);
    // Nothing says where a record starts but the end of the one before, so a fault takes the rest of its block with it.
    std::string fault = block ? "" : block.error().message;
    std::string_view bytes = block ? *block : std::string_view();
    for (std::uint64_t index = 0; index < count; ++index) {
        if (batch.byteCount() > 4 * kMaxAvroBlockBytes)
            return failure("an Avro block comes to over 256 MiB as JSON");
        if (!fault.empty())
            addFaulty({}, fault, batch);
        else if (!add(bytes, batch))
            fault = "it follows a damaged record in the same Avro block";
    }
    if (!block && count == 0)
        addFaulty({}, fault, batch);
    if (fault.empty() && !bytes.empty())
        addFaulty(bytes, "these bytes are left over in their Avro block, so its records may be damaged", batch);
    return {};
}

Expected<void> BinaryFramer::readRecord(Unpacker& in, RawBatch& batch) {
    std::string_view bytes = in.rest();
    m_json.clear();
    Expected<void> outcome = m_schema->read(bytes, m_json);
    const bool mayGoOn = !outcome && bytes.empty() && in.rest().size() <= kMaxRecordBytes;
    if (outcome && bytes.size() == in.rest().size())
        return failure("the schema's records take no bytes");
    in.bytes(in.rest().size() - bytes.size() + (mayGoOn ? 1 : 0));
    if (outcome)
        batch.add({m_json, m_settings.input, ++m_count, kMinusInfinity, {}, {.file = m_settings.file}});
    return mayGoOn ? Expected<void>() : outcome;
}

Expected<void> BinaryFramer::readMessage(Unpacker& in, RawBatch& batch) {
    // An empty message has no time and is of no use, so a zero at the start is the top of a length in four bytes.
    m_hasWideLengths = m_count == 0 ? in.rest().starts_with('\0') : m_hasWideLengths;
    std::uint64_t size = m_hasWideLengths ? 0 : in.unsignedNumber();
    for (const char byte : in.bytes(m_hasWideLengths ? 4 : 0))
        size = size << 8U | static_cast<std::uint8_t>(byte);
    if (size > kMaxRecordBytes)
        return failure("a Protobuf message is over 16 MiB, or the messages do not each follow their length");
    if (std::string_view bytes = in.bytes(size); !in.overran())
        std::ignore = add(bytes, batch);
    return {};
}

Expected<void> BinaryFramer::add(std::string_view& bytes, RawBatch& batch) {
    const std::string_view before = bytes;
    m_json.clear();
    Expected<void> outcome = m_schema->read(bytes, m_json);
    if (outcome)
        batch.add({m_json, m_settings.input, ++m_count, kMinusInfinity, {}, {.file = m_settings.file}});
    else
        addFaulty(before, outcome.error().message, batch);
    return outcome;
}

void BinaryFramer::addFaulty(std::string_view text, const std::string& fault, RawBatch& batch) {
    constexpr std::size_t kShownBytes = 256;
    batch.add({spellBytes(text.substr(0, kShownBytes)),
               m_settings.input,
               ++m_count,
               kMinusInfinity,
               fault,
               {.file = m_settings.file}});
}

} // namespace tidemark
