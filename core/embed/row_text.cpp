#include "embed/row_text.h"

#include "formats/records/record_limits.h"
#include "model/text.h"
#include "model/time_text.h"

#include <nlohmann/json.hpp>

#include <charconv>

namespace tidemark::embed {
namespace {

/// Bytes that are not UTF-8 stay, for the decoder to reject: replacing them would merge distinct keys.
void appendQuoted(std::string& json, std::string_view text) {
    json += '"';
    for (const char c : text) {
        if (static_cast<unsigned char>(c) < ' ' || c == '"' || c == '\\')
            json += fmt::format("\\u{:04x}", static_cast<int>(c));
        else
            json += c;
    }
    json += '"';
}

/// Each call returns what is wrong with the value, if anything.
struct ValueWriter {
    std::string& json;

    std::string_view operator()(std::monostate /*null*/) const { return append("null"); }
    std::string_view operator()(bool value) const { return append(value ? "true" : "false"); }
    std::string_view operator()(std::int64_t value) const { return append(std::to_string(value)); }
    std::string_view operator()(double value) const {
        return std::isfinite(value) ? append(fmt::format("{}", value)) : "is not a finite number";
    }
    std::string_view operator()(const std::string& value) const {
        appendQuoted(json, value);
        return {};
    }
    std::string_view operator()(Timestamp value) const {
        return isFinite(value) ? (*this)(formatIso(value)) : "is not a finite time";
    }
    std::string_view operator()(const JsonText& value) const {
        // Unchecked, it could close its own field and open others.
        return nlohmann::json::accept(value.text) ? append(value.text) : "is not one JSON value";
    }

    std::string_view append(std::string_view text) const {
        json += text;
        return {};
    }
};

RowText tooLong(std::size_t size) {
    return {.fault = fmt::format("the row has {} bytes, more than the limit of {} MiB",
                                 formatCount(static_cast<std::int64_t>(size)), kMaxRecordBytes >> 20)};
}

} // namespace

RowText textOf(const Row& row) {
    std::string json = "{";
    for (const auto& [name, value] : row) {
        if (json.size() > 1)
            json += ',';
        appendQuoted(json, name);
        json += ':';
        if (const std::string_view fault = std::visit(ValueWriter{json}, value); !fault.empty())
            return {.fault = fmt::format("field {} {}", quotedExcerpt(name), fault)};
    }
    json += '}';
    return json.size() > kMaxRecordBytes ? tooLong(json.size()) : RowText{std::move(json)};
}

RowText textOf(std::string_view json) {
    return json.size() > kMaxRecordBytes ? tooLong(json.size()) : RowText{std::string(json)};
}

Row rowOf(FieldReader& reader) {
    Row row;
    for (auto& [name, value] : reader.fields()) {
        if (value.isNull())
            row.emplace(std::move(name), Value());
        else if (value.kind == FieldKind::Text)
            row.emplace(std::move(name), std::string(value.text));
        else
            row.emplace(std::move(name), valueOfLiteral(value.text));
    }
    return row;
}

Value valueOfLiteral(std::string_view json) {
    if (json == "true" || json == "false")
        return json == "true";
    std::int64_t integer = 0;
    const auto [end, error] = std::from_chars(json.begin(), json.end(), integer);
    if (end == json.end())
        return error == std::errc() ? Value(integer) : JsonText{std::string(json)};
    const std::optional<double> number = parseNumber(json);
    return number ? Value(*number) : JsonText{std::string(json)};
}

} // namespace tidemark::embed
