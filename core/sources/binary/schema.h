#pragma once

#include "model/error.h"
#include "model/scenario.h"

#include <map>
#include <memory>
#include <string>

namespace tidemark {

constexpr std::size_t kMaxSchemaBytes = std::size_t{4} << 20;

/// Turns the binary records of one schema into JSON.
class Schema {
public:
    virtual ~Schema() = default;

    /// Takes one record from the front of `bytes`, and appends it to `json`. A Protobuf record takes all the bytes.
    virtual Expected<void> read(std::string_view& bytes, std::string& json) = 0;
    /// In Confluent's wire format, a Protobuf schema's id is followed by which of its file's messages is meant. This
    /// takes that.
    virtual Expected<void> chooseMessage(std::string_view& /*bytes*/) { return {}; }
};

/// The texts of the schemas that one refers to, each after those that it needs itself, with the names that it knows
/// them by.
using SchemaReferences = std::vector<std::pair<std::string, std::string>>;

Expected<std::unique_ptr<Schema>> parseAvroSchema(const std::string& text, const SchemaReferences& references = {});
/// For a schema from a registry. Call `chooseMessage` before reading each record.
Expected<std::unique_ptr<Schema>> parseProtobufSchema(const std::string& text, const SchemaReferences& references);
/// A .proto file, whose imports are sought from its folder, or a descriptor set.
Expected<std::unique_ptr<Schema>> loadProtobufSchema(const std::string& path, const std::string& message);

/// The one that the settings' `schema` names.
Expected<std::unique_ptr<Schema>> loadSchema(const SourceSettings& source);
Expected<std::string> readSchemaFile(const std::string& path);

// How both formats write their values.

/// Null if it is not finite.
void appendNumber(std::string& json, double number);
/// With the digits that it was written with, and not those of the nearest double.
void appendNumber(std::string& json, float number);
/// A big-endian number in two's complement, with `scale` decimals. One of over 1,024 bytes throws
/// `std::invalid_argument`, since the work grows with the square of its length.
void appendDecimal(std::string& json, std::string_view bytes, int scale);
/// In ISO 8601.
void appendTime(std::string& json, Timestamp time);

constexpr std::size_t kUuidBytes = 16;
/// In the usual form, with hexadecimal digits and dashes.
std::string uuidText(std::string_view bytes);

} // namespace tidemark
