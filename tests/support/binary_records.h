#pragma once

#include "model/packing.h"

#include <fmt/format.h>

namespace tidemark {

constexpr std::string_view kOrderAvro = R"({"type": "record", "name": "Order", "fields": [
    {"name": "ts", "type": {"type": "long", "logicalType": "timestamp-millis"}},
    {"name": "shop", "type": ["null", "string"]}, {"name": "amount", "type": "long"}]})";
constexpr std::string_view kOrderProto =
    R"(syntax = "proto3"; message Order { int64 ts = 1; string shop = 2; int64 amount = 3; })";

inline void packAvroText(std::string& bytes, std::string_view text) {
    packSigned(bytes, std::ssize(text));
    bytes += text;
}

inline std::string avroOrder(std::int64_t millis, std::string_view shop, std::int64_t amount) {
    std::string bytes;
    packSigned(bytes, millis);
    packSigned(bytes, 1);
    packAvroText(bytes, shop);
    packSigned(bytes, amount);
    return bytes;
}

inline std::string protobufOrder(std::uint64_t millis, std::string_view shop, std::uint64_t amount) {
    std::string bytes = "\x08";
    packUnsigned(bytes, millis);
    packUnsigned(bytes += '\x12', shop.size());
    packUnsigned(bytes.append(shop) += '\x18', amount);
    return bytes;
}

inline std::string withLength(std::string_view message) {
    std::string bytes;
    packUnsigned(bytes, message.size());
    return bytes.append(message);
}

constexpr std::string_view kAvroMarker = "sixteen-bytes-ok";

inline std::string avroHeader(std::string_view schema) {
    std::string bytes = "Obj\x01\x02";
    packAvroText(bytes, "avro.schema");
    packAvroText(bytes, schema);
    return bytes.append(1, '\0').append(kAvroMarker);
}

inline std::string avroBlock(std::int64_t count, std::string_view records) {
    std::string bytes;
    packSigned(bytes, count);
    packAvroText(bytes, records);
    return bytes.append(kAvroMarker);
}

/// In Confluent's wire format.
inline std::string withSchemaId(char id, std::string_view message) {
    return std::string(4, '\0').append(1, id).append(message);
}

} // namespace tidemark
