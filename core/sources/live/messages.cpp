#include "sources/live/messages.h"

#include "formats/records/framing/transcoder.h"
#include "sources/credentials.h"
#include "sources/live/schema_registry.h"
#include "sources/stream_framer.h"

#include <QCoreApplication>

namespace tidemark {
namespace {

/// In Confluent's wire format, a message starts with a zero byte and its schema's id, in four bytes.
constexpr std::size_t kWireHeaderBytes = 5;

std::optional<std::uint32_t> schemaIdOf(std::string_view message) {
    if (message.size() < kWireHeaderBytes || message[0] != 0)
        return std::nullopt;
    std::uint32_t id = 0;
    for (const char byte : message.substr(1, kWireHeaderBytes - 1))
        id = id << 8 | static_cast<unsigned char>(byte);
    return id;
}

class MessageConverter {
public:
    Expected<std::string_view> convert(std::string_view message) {
        const std::optional<std::uint32_t> id = schemaIdOf(message);
        if (id && registry) {
            message.remove_prefix(kWireHeaderBytes);
            return registry->schemaOf(*id).and_then(
                [&](Schema* named) { return named != nullptr ? readWire(*named, message) : message; });
        }
        if (schema) {
            Expected<std::string_view> json = readWhole(*schema, message);
            return json || !id ? json : readWire(*schema, message.substr(kWireHeaderBytes));
        }
        if (message.size() == sizeof(double) &&
            (!isUtf8(message) || message.starts_with(std::string_view("\0\0\0\0\0", 5))))
            return failure("it is eight bytes that are no text, such as a long or a double");
        // UTF-16 text may start with a zero too, but not with two.
        if (id && message[1] == 0)
            return failure("it seems to be in Confluent's wire format, with the schema id {}: set schema_registry",
                           *id);
        return message;
    }

    std::unique_ptr<Schema> schema;
    std::unique_ptr<SchemaRegistry> registry;

private:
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

} // namespace

Expected<MessageFramer> openMessageFramer(Channel& channel) {
    const SourceSettings& source = channel.input().source;
    const auto converter = std::make_shared<MessageConverter>();
    const bool isBinary = source.format == RecordFormat::Avro || source.format == RecordFormat::Protobuf;
    if (!source.network.registry.empty()) {
        const Expected<std::string> password =
            secretIn(source.network.registryPasswordVariable, "registry_password_env");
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
    return MessageFramer(framerSettings(channel.input(), channel.id()),
                         [converter](std::string_view message) { return converter->convert(message); });
}

} // namespace tidemark
