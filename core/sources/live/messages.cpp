#include "sources/live/messages.h"

#include "formats/records/framing/transcoder.h"
#include "model/packing.h"
#include "model/text.h"
#include "sources/credentials.h"
#include "sources/live/schema_registry.h"
#include "sources/stream_framer.h"

#include <QCoreApplication>
#include <QtEndian>

namespace tidemark {
namespace {

/// In Confluent's wire format, a schema goes by a zero and its number in four bytes, or by a one and its GUID. This
/// takes that from the front of `bytes`.
std::optional<SchemaId> takeSchemaId(std::string_view& bytes) {
    Unpacker in(bytes);
    const bool isGuid = bytes.starts_with('\1');
    const std::string_view id = in.bytes(1 + (isGuid ? kUuidBytes : sizeof(std::uint32_t)));
    if (in.overran() || (!isGuid && id.front() != 0))
        return std::nullopt;
    bytes = in.rest();
    return SchemaId{isGuid ? uuidText(id.substr(1)) : std::to_string(qFromBigEndian<quint32>(id.data() + 1)), isGuid};
}

} // namespace

class MessageConverter {
public:
    Expected<std::string_view> convert(std::string_view message) {
        if (!schemaHeader.empty())
            return convertByHeader(message);
        std::string_view rest = message;
        std::optional<SchemaId> id = takeSchemaId(rest);
        // A bare record may well start with a one, so only a registry with no schema beside it takes that for a GUID.
        if (id && id->isGuid && (schema || !registry))
            id.reset();
        if (id && registry)
            return registry->schemaOf(*id).and_then(
                [&](Schema* named) { return named != nullptr ? readWire(*named, rest) : rest; });
        if (schema) {
            Expected<std::string_view> json = readWhole(*schema, message);
            return json || !id ? json : readWire(*schema, rest);
        }
        if (message.size() == sizeof(double) &&
            (!isUtf8(message) || message.starts_with(std::string_view("\0\0\0\0\0", 5))))
            return failure("it is eight bytes that are no text, such as a long or a double");
        // UTF-16 text may start with a zero too, but not with two.
        if (id && message[1] == 0)
            return failure("it seems to be in Confluent's wire format, with the schema id {}: set schema_registry",
                           id->text);
        return message;
    }

    std::unique_ptr<Schema> schema;
    std::unique_ptr<SchemaRegistry> registry;
    /// That of the message at hand.
    std::string_view schemaHeader;

private:
    /// The header holds what would otherwise start the message.
    Expected<std::string_view> convertByHeader(std::string_view message) {
        std::string_view indexes = schemaHeader;
        const std::optional<SchemaId> id = takeSchemaId(indexes);
        if (!id)
            return failure("its header __value_schema_id holds no schema id");
        if (!registry && !schema && !trimmed(message).starts_with('{'))
            return failure("its headers name the schema id {}: set schema_registry", id->text);
        const Expected<Schema*> named = registry ? registry->schemaOf(*id) : schema.get();
        if (!named || *named == nullptr)
            return named.map([&](Schema*) { return message; });
        if (indexes.empty()) // the first message of its file
            indexes = std::string_view("\0", 1);
        return (*named)->chooseMessage(indexes).and_then([&] { return readWhole(**named, message); });
    }

    Expected<std::string_view> readWire(Schema& by, std::string_view bytes) {
        return by.chooseMessage(bytes).and_then([&] { return readWhole(by, bytes); });
    }

    Expected<std::string_view> readWhole(Schema& by, std::string_view bytes) {
        m_json.clear();
        return by.read(bytes, m_json).and_then([&]() -> Expected<std::string_view> {
            if (!bytes.empty())
                return failure("it is not of this schema: {} bytes are left over", bytes.size());
            return m_json;
        });
    }

    std::string m_json;
};

ConvertingFramer::ConvertingFramer(FramerSettings settings, const std::shared_ptr<MessageConverter>& converter)
    : MessageFramer(std::move(settings), [converter](std::string_view message) { return converter->convert(message); }),
      m_converter(converter) {}

void ConvertingFramer::pushWithHeader(std::string_view message, std::string_view schemaHeader, const Envelope& envelope,
                                      RawBatch& batch) {
    m_converter->schemaHeader = schemaHeader;
    push(message, envelope, batch);
    m_converter->schemaHeader = {};
}

Expected<ConvertingFramer> openMessageFramer(Channel& channel) {
    const SourceSettings& source = channel.input().source;
    const auto converter = std::make_shared<MessageConverter>();
    const bool isBinary = source.format == RecordFormat::Avro || source.format == RecordFormat::Protobuf;
    if (!source.network.registry.empty()) {
        const Expected<std::string> password = registryPasswordOf(source.network);
        if (!password || QCoreApplication::instance() == nullptr)
            return failure("{}", password ? "a schema registry needs a QCoreApplication" : password.error().message);
        converter->registry = std::make_unique<SchemaRegistry>(channel, *password);
    }
    if (isBinary && (!source.schema.empty() || !converter->registry)) {
        Expected<std::unique_ptr<Schema>> schema = loadSchema(source);
        if (!schema)
            return tl::unexpected(schema.error());
        converter->schema = std::move(*schema);
    }
    return ConvertingFramer(framerSettings(channel.input(), channel.id()), converter);
}

} // namespace tidemark
