#include "formats/rows/json_format.h"

#include "formats/output/escaping.h"
#include "model/text.h"

#include <algorithm>

namespace tidemark {
namespace {

bool hasPart(const DataType& type, bool (*isSought)(const DataType&)) {
    return isSought(type) ||
           std::ranges::any_of(type.parts, [&](const DataType& part) { return hasPart(part, isSought); });
}

bool isKeyed(const DataType& type) {
    return type.kind == TypeKind::Map || type.kind == TypeKind::Multiset;
}

/// Of equal keys, the last counts.
void putEntry(Values& map, Value key, Value value) {
    for (std::size_t index = 0; index < map.size(); index += 2) {
        if (map[index] == key) {
            map[index + 1] = std::move(value);
            return;
        }
    }
    map.push_back(std::move(key));
    map.push_back(std::move(value));
}

/// A quick way for the most common values, which every rule reads alike. False for any other.
bool readPlain(const JsonTokens& tokens, const DataType& type, Value& value) {
    if (tokens.token() == JsonToken::Text && type.isText()) {
        value = Value::ofText(tokens.text());
        return true;
    }
    const std::optional<JsonTokens::ShortNumber> number = tokens.shortNumber();
    if (!number)
        return false;
    const bool fitsInt = type.kind == TypeKind::Int && number->digits == static_cast<std::int32_t>(number->digits);
    if (type.kind == TypeKind::Double)
        value = Value::ofReal(static_cast<double>(number->digits) / number->divisor);
    else if (tokens.token() == JsonToken::Integer && (type.kind == TypeKind::BigInt || fitsInt))
        value = Value::ofWhole(number->digits);
    else
        return false;
    return true;
}

JsonToken nextInside(JsonTokens& tokens) {
    if (tokens.next() == JsonToken::End)
        throwUnreadable("an object or an array stands where its column has another type");
    return tokens.token();
}

} // namespace

JsonRules::JsonRules(const FormatSettings& settings)
    : ignoresErrors(settings.flag("ignore-parse-errors")), cutsToMillis(settings.cutsToMillis),
      standardKey(settings.prefix + "timestamp-format.standard") {
    const std::string_view name = settings.text("timestamp-format.standard", "SQL");
    if (name != "SQL" && name != "ISO-8601")
        refuseAt(settings.find("timestamp-format.standard")->span, "The option '{}' is either 'SQL' or 'ISO-8601'.",
                 standardKey);
    standard = name == "SQL" ? TimeStandard::Sql : TimeStandard::Iso;
    if (hasPart(settings.row, [](const DataType& type) { return isKeyed(type) && !type.parts.front().isText(); }))
        refuseAt(settings.span, "Flink's JSON formats read a MAP only if its keys are of the type STRING.");
}

JsonFormat::JsonFormat(DataType row, JsonRules rules)
    : m_row(std::move(row)), m_rules(std::move(rules)),
      m_hasDecimals(hasPart(m_row, [](const DataType& type) { return type.kind == TypeKind::Decimal; })) {
    skipsUnreadable = m_rules.ignoresErrors;
}

void JsonFormat::read(std::string_view message, ChangeList& rows) const {
    if (message.empty())
        return;
    if (m_rules.readsTree)
        JsonTokens(message).skipValue();
    JsonTokens tokens(message);
    if (tokens.token() != JsonToken::BeginArray) {
        readRow(tokens, rows);
        return;
    }
    while (nextInside(tokens) != JsonToken::EndArray)
        readRow(tokens, rows);
}

void JsonFormat::readRow(JsonTokens& tokens, ChangeList& rows) const {
    if (tokens.token() != JsonToken::BeginObject)
        throwUnreadable("it is not a JSON object");
    try {
        readFields(tokens, m_row, rows.add(RowKind::Insert, m_row.parts.size()));
    } catch (const UnreadableMessage&) {
        rows.dropLast();
        throw;
    }
}

/// After an object or an array that did not fit and was ignored, Flink goes on with the tokens inside it as if they
/// were the row's. So does this.
void JsonFormat::readFields(JsonTokens& tokens, const DataType& type, Values& row) const {
    const std::vector<std::string>& names = type.names;
    std::size_t found = 0;
    for (std::size_t field = 0; nextInside(tokens) != JsonToken::EndObject; ++field) {
        if (found == names.size() && !m_rules.readsTree) {
            tokens.skipValue();
            continue;
        }
        // Fields mostly come in the order of their columns.
        if (field >= names.size() || names[field] != tokens.text())
            field = static_cast<std::size_t>(std::ranges::find(names, tokens.text()) - names.begin());
        nextInside(tokens);
        if (field == names.size()) {
            tokens.skipValue();
            continue;
        }
        if (!readPlain(tokens, type.parts[field], row[field]))
            row[field] = readValue(tokens, type.parts[field], names[field]);
        ++found;
    }
    if (found < names.size() && m_rules.needsAllFields)
        throwUnreadable("it lacks a field, and the table has 'fail-on-missing-field'");
}

Value JsonFormat::readValue(JsonTokens& tokens, const DataType& type, std::string_view name) const {
    if (tokens.token() == JsonToken::Null)
        return {};
    if (type.isText() && tokens.opens() && !m_rules.loose)
        return Value::ofText(compactText(tokens));
    const JsonToken opener = type.kind == TypeKind::Array ? JsonToken::BeginArray : JsonToken::BeginObject;
    if (!type.parts.empty() && tokens.token() == opener)
        return readCollection(tokens, type, name);
    std::optional<Value> value = m_rules.loose ? readLoosely(tokens, type, name) : readScalar(tokens, type);
    if (!value)
        return misfit(tokens, type, name);
    if (m_rules.readsTree)
        tokens.skipValue();
    if (m_rules.cutsToMillis)
        cutToMillis(*value, type);
    return std::move(*value);
}

Value JsonFormat::readCollection(JsonTokens& tokens, const DataType& type, std::string_view name) const {
    Values parts;
    if (type.kind == TypeKind::Row) {
        parts.resize(type.parts.size());
        readFields(tokens, type, parts);
    }
    while (type.kind == TypeKind::Array && nextInside(tokens) != JsonToken::EndArray)
        parts.push_back(readValue(tokens, type.parts.front(), name));
    while (isKeyed(type) && nextInside(tokens) != JsonToken::EndObject) {
        static const DataType kCount{TypeKind::Int};
        Value key = readValue(tokens, type.parts.front(), name);
        nextInside(tokens);
        putEntry(parts, std::move(key), readValue(tokens, type.kind == TypeKind::Map ? type.parts[1] : kCount, name));
    }
    return Value::ofList(std::move(parts));
}

std::optional<Value> JsonFormat::readScalar(const JsonTokens& tokens, const DataType& type) const {
    if (tokens.token() == JsonToken::Fraction) {
        if (type.kind == TypeKind::Int || type.kind == TypeKind::BigInt)
            return wholePartOf(tokens.text(), type.kind);
        if (type.isText() && m_rules.readsTree)
            return Value::ofText(respelledFraction(tokens.text(), m_hasDecimals));
    }
    if (isKeyed(type) && m_rules.readsTree)
        return Value::ofList({});
    if (m_rules.readsTree && tokens.isNumber() && tokens.text() == "-0")
        return readWritten("0", type, m_rules.standard);
    if (m_rules.readsTree && type.kind == TypeKind::Decimal && trimmed(tokens.text()) != tokens.text())
        return std::nullopt;
    if (type.kind == TypeKind::Bytes && tokens.token() != JsonToken::Text)
        return m_rules.readsTree ? std::optional(Value()) : std::nullopt;
    return readWritten(tokens.text(), type, m_rules.standard);
}

std::optional<Value> JsonFormat::readLoosely(JsonTokens& tokens, const DataType& type, std::string_view name) const {
    if (tokens.opens()) {
        const std::string_view json = tokens.skipValue();
        // Avro's own JSON puts a value that may be null into an object, under the name of its type.
        for (const char* wrapper : {"string", "long", "int", "double", "float", "boolean", "bytes", "array"}) {
            if (JsonTokens inner(json); inner.findMember(wrapper))
                return readValue(inner, type, name);
        }
        JsonTokens again(json);
        return type.isText() ? std::optional(Value::ofText(compactText(again))) : std::nullopt;
    }
    const FieldValue value{.kind = FieldKind::Text, .text = tokens.text()};
    if (type.names != std::vector<std::string>{"seconds", "nanos"})
        return m_rules.loose->read(value, type);
    // A timestamp of Protobuf, which Flink leaves as it is.
    const std::optional<Value> time = m_rules.loose->readTime(value, false);
    if (!time)
        return std::nullopt;
    const Int128 seconds = floorDiv(time->millis(), 1000);
    return Value::ofList({Value::ofWhole(seconds), Value::ofWhole(time->whole() - seconds * 1'000'000'000)});
}

std::string JsonFormat::compactText(JsonTokens& tokens) const {
    using enum JsonToken;
    std::string json;
    for (int depth = 0;; tokens.next()) {
        const JsonToken token = tokens.token();
        const bool closes = token == EndObject || token == EndArray;
        if (!json.empty() && !closes && std::string_view("{[:").find(json.back()) == std::string_view::npos)
            json += ',';
        if (token == Name || token == Text)
            appendJsonString(json, tokens.text());
        else
            json += token == Fraction ? respelledFraction(tokens.text(), m_hasDecimals) : std::string(tokens.text());
        json += token == Name ? ":" : "";
        depth += tokens.opens() ? 1 : 0;
        if (closes && --depth == 0)
            return json;
    }
}

Value JsonFormat::misfit(JsonTokens& tokens, const DataType& type, std::string_view name) const {
    if (m_rules.ignoresErrors) {
        if (m_rules.readsTree)
            tokens.skipValue();
        return {};
    }
    const std::string text(tokens.opens() ? tokens.skipValue() : tokens.text());
    std::string advice;
    if (type.isTimestamp() && !m_rules.loose) {
        const bool isIso = m_rules.standard == TimeStandard::Iso;
        const bool isInstant = type.kind == TypeKind::TimestampLtz;
        advice = fmt::format(". Flink expects it to be written like 2026-03-14{}10:00:00.000{}", isIso ? 'T' : ' ',
                             isInstant ? "Z" : "");
        if (readWritten(text, type, isIso ? TimeStandard::Sql : TimeStandard::Iso))
            advice += fmt::format(", unless '{}' is '{}'", m_rules.standardKey, isIso ? "SQL" : "ISO-8601");
        else if (tokens.isNumber())
            advice += ". Read a number into a BIGINT, and compute the time from that with TO_TIMESTAMP_LTZ";
    }
    throwUnreadable("{}{}", describeMisfit(name, text, type), advice);
}

std::unique_ptr<MessageFormat> makeJsonFormat(const FormatSettings& settings) {
    settings.allowOnly(
        {"ignore-parse-errors", "fail-on-missing-field", "timestamp-format.standard", "decode.json-parser.enabled"});
    JsonRules rules(settings);
    rules.needsAllFields = settings.flag("fail-on-missing-field");
    rules.readsTree = !settings.flag("decode.json-parser.enabled", true);
    if (rules.needsAllFields && rules.ignoresErrors)
        refuseAt(
            settings.find("fail-on-missing-field")->span,
            "Flink does not take 'fail-on-missing-field' together with 'ignore-parse-errors'. Remove one of them.");
    return std::make_unique<JsonFormat>(settings.row, std::move(rules));
}

} // namespace tidemark
