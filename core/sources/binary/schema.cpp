#include "sources/binary/schema.h"

#include "formats/output/escaping.h"
#include "model/time_text.h"

#include <QUuid>
#include <fmt/ranges.h>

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

void appendDecimal(std::string& json, std::string_view bytes, int scale) {
    constexpr std::size_t kMostBytes = 1024;
    constexpr int kMostDecimals = 100;
    constexpr std::uint64_t kGroup = 1'000'000'000;
    if (bytes.size() > kMostBytes)
        throw std::invalid_argument("a decimal is longer than 1,024 bytes");
    const bool isNegative = !bytes.empty() && (bytes.front() & 0x80) != 0;
    // Nine digits to a group, lowest first.
    std::vector<std::uint64_t> groups{0};
    const auto multiplyAndAdd = [&](std::uint64_t factor, std::uint64_t carry) {
        for (std::uint64_t& group : groups) {
            carry += group * factor;
            group = carry % kGroup;
            carry /= kGroup;
        }
        if (carry > 0)
            groups.push_back(carry);
    };
    for (const char byte : bytes)
        multiplyAndAdd(256, static_cast<unsigned char>(isNegative ? ~byte : byte));
    multiplyAndAdd(1, isNegative ? 1 : 0);
    std::string digits = fmt::format("{}{:09}", groups.back(), fmt::join(groups.rbegin() + 1, groups.rend(), ""));
    if (scale < 0 || scale > kMostDecimals) {
        digits += fmt::format("e{}", -std::int64_t{scale});
    } else if (scale > 0) {
        digits = fmt::format("{:0>{}}", digits, scale + 1);
        digits.insert(digits.end() - scale, '.');
    }
    json.append(isNegative ? "-" : "").append(digits);
}

void appendTime(std::string& json, Timestamp time) {
    if (isFinite(time))
        appendJsonString(json, formatIso(time));
    else
        json += "null";
}

std::string uuidText(std::string_view bytes) {
    return QUuid::fromRfc4122(QByteArrayView(bytes)).toString(QUuid::WithoutBraces).toStdString();
}

} // namespace tidemark
