#include "sources/binary/schema.h"

#include "formats/output/escaping.h"
#include "model/time_text.h"

#include <cmath>
#include <fstream>

namespace tidemark {

Expected<std::string> readSchemaFile(const std::string& path) {
    std::string text(kMaxSchemaBytes + 1, '\0');
    std::ifstream file(path, std::ios::binary);
    text.resize(static_cast<std::size_t>(file.read(text.data(), std::ssize(text)).gcount()));
    if (!file.is_open() || file.bad())
        return failure("cannot read the schema {}: {}", path, systemError());
    if (text.size() > kMaxSchemaBytes)
        return failure("the schema {} is over {} MiB", path, kMaxSchemaBytes >> 20);
    return text;
}

Expected<std::unique_ptr<Schema>> loadSchema(const SourceSettings& source) {
    if (source.schema.empty())
        return failure("these Avro records have no container to say what they hold: set schema to their .avsc file");
    if (source.format == RecordFormat::Protobuf)
        return loadProtobufSchema(source.schema, source.message);
    return readSchemaFile(source.schema).and_then([&](const std::string& text) {
        return parseAvroSchema(text).map_error(
            [&](const Error& error) { return Error{source.schema + ": " + error.message}; });
    });
}

void appendNumber(std::string& json, double number) {
    json += std::isfinite(number) ? fmt::format("{}", number) : "null";
}

void appendNumber(std::string& json, float number) {
    json += std::isfinite(number) ? fmt::format("{}", number) : "null";
}

void appendTime(std::string& json, Timestamp time) {
    if (isFinite(time))
        appendJsonString(json, formatIso(time));
    else
        json += "null";
}

} // namespace tidemark
