#include "formats/output/escaping.h"
#include "formats/records/record_limits.h"
#include "formats/scenario/json.h"
#include "model/packing.h"
#include "model/time_text.h"
#include "sources/binary/schema.h"
#include "values/epoch_number.h"
#include "values/field_value.h"

#include <nlohmann/json.hpp>

#include <array>
#include <cstring>
#include <deque>
#include <utility>

namespace tidemark {

// Debian's Avro library drops a schema's logical types, which say that a number is a time or a decimal. Nor does it
// bound the length of an array or the depth of a record. So records are read here, by their schema's JSON.
namespace {

struct AvroType {
    enum class Kind { Null, Boolean, Integer, Float, Double, Bytes, String, Fixed, Enum, Record, Array, Map, Union };
    enum class Meaning { Plain, Time, LocalTime, Date, TimeOfDay, Decimal, BigDecimal, Uuid };

    Kind kind = Kind::Null;
    Meaning meaning = Meaning::Plain;
    TimeUnit unit = TimeUnit::Milliseconds;
    std::size_t size = 0;
    int scale = 0;
    /// The fields of a record or the symbols of an enum, as JSON strings.
    std::vector<std::string> names;
    /// The fields, the branches, or the type of the items.
    std::vector<const AvroType*> parts;
};

/// Schemas and records are read by recursion, so a fault deep inside is thrown.
using AvroFault = std::invalid_argument;

/// Each has its own scale, which follows its digits.
void appendBigDecimal(std::string& json, std::string_view bytes) {
    Unpacker in(bytes);
    const std::string_view digits = in.bytes(static_cast<std::uint64_t>(in.signedNumber()));
    const std::int64_t scale = in.signedNumber();
    if (in.overran() || !in.atEnd() || !std::in_range<int>(scale))
        throw AvroFault("a big-decimal is not a number followed by its scale");
    appendDecimal(json, digits, static_cast<int>(scale));
}

class AvroSchema : public Schema {
public:
    void add(const Json& schema) { m_root = define(schema, ""); }

    Expected<void> read(std::string_view& bytes, std::string& json) override {
        Unpacker in(bytes);
        const bool isRecord = m_root->kind == Kind::Record || m_root->kind == Kind::Union;
        try {
            json += isRecord ? "" : R"({"value":)";
            write(*m_root, in, json, 0);
            json += isRecord ? "" : "}";
        } catch (const AvroFault& fault) {
            bytes = in.rest();
            return failure("not Avro of this schema: {}", fault.what());
        }
        bytes = in.rest();
        return {};
    }

private:
    using Kind = AvroType::Kind;
    using Meaning = AvroType::Meaning;

    const AvroType* define(const Json& schema, const std::string& space) {
        static const std::map<std::string, Kind> kKinds{
            {"null", Kind::Null},   {"boolean", Kind::Boolean}, {"int", Kind::Integer},   {"long", Kind::Integer},
            {"float", Kind::Float}, {"double", Kind::Double},   {"bytes", Kind::Bytes},   {"string", Kind::String},
            {"fixed", Kind::Fixed}, {"enum", Kind::Enum},       {"record", Kind::Record}, {"error", Kind::Record},
            {"array", Kind::Array}, {"map", Kind::Map}};
        if (schema.is_array()) {
            AvroType& type = m_types.emplace_back(AvroType{Kind::Union});
            for (const Json& branch : schema)
                type.parts.push_back(define(branch, space));
            return &type;
        }
        const Json& name = schema.is_object() ? schema.at("type") : schema;
        if (!name.is_string())
            return schema.is_object() ? define(name, space) : throw AvroFault("a type is no name, object or list");
        const auto kind = kKinds.find(name.get<std::string>());
        if (kind == kKinds.end())
            return named(name.get<std::string>(), space);
        AvroType& type = m_types.emplace_back(AvroType{kind->second});
        fill(type, schema.is_object() ? schema : Json::object(), space);
        return &type;
    }

    const AvroType* named(const std::string& name, const std::string& space) const {
        for (const std::string& full : {space + "." + name, name, "." + name}) {
            if (const auto found = m_named.find(full); found != m_named.end())
                return found->second;
        }
        throw AvroFault(fmt::format("the type {} is not defined", quotedExcerpt(name)));
    }

    void fill(AvroType& type, const Json& schema, std::string space) {
        if (type.kind == Kind::Record || type.kind == Kind::Enum || type.kind == Kind::Fixed) {
            std::string name = schema.at("name");
            const Json given = schema.value("namespace", Json());
            if (name.find('.') == std::string::npos)
                name = (given.is_string() ? given.get<std::string>() : space) + "." + name;
            space = name.substr(0, name.rfind('.'));
            m_named[name] = &type;
        }
        if (type.kind == Kind::Record) {
            for (const Json& field : schema.at("fields")) {
                type.names.push_back(toJsonText(field.at("name").get<std::string>()));
                type.parts.push_back(define(field.at("type"), space));
            }
        } else if (type.kind == Kind::Enum) {
            for (const Json& symbol : schema.at("symbols"))
                type.names.push_back(toJsonText(symbol));
        } else if (type.kind == Kind::Array || type.kind == Kind::Map) {
            type.parts = {define(schema.at(type.kind == Kind::Array ? "items" : "values"), space)};
        } else if (type.kind == Kind::Fixed) {
            type.size = schema.at("size");
        }
        takeMeaning(type, schema);
    }

    /// As the specification asks, a logical type that is unknown, or is on the wrong type, is ignored.
    static void takeMeaning(AvroType& type, const Json& schema) {
        using enum TimeUnit;
        struct LogicalType {
            const char* name;
            Kind kind;
            Meaning meaning;
            TimeUnit unit = Milliseconds;
        };
        static constexpr std::array kLogicalTypes{
            LogicalType{"timestamp-millis", Kind::Integer, Meaning::Time},
            LogicalType{"timestamp-micros", Kind::Integer, Meaning::Time, Microseconds},
            LogicalType{"timestamp-nanos", Kind::Integer, Meaning::Time, Nanoseconds},
            LogicalType{"local-timestamp-millis", Kind::Integer, Meaning::LocalTime},
            LogicalType{"local-timestamp-micros", Kind::Integer, Meaning::LocalTime, Microseconds},
            LogicalType{"local-timestamp-nanos", Kind::Integer, Meaning::LocalTime, Nanoseconds},
            LogicalType{"time-millis", Kind::Integer, Meaning::TimeOfDay},
            LogicalType{"time-micros", Kind::Integer, Meaning::TimeOfDay, Microseconds},
            LogicalType{"date", Kind::Integer, Meaning::Date},
            LogicalType{"decimal", Kind::Bytes, Meaning::Decimal},
            LogicalType{"decimal", Kind::Fixed, Meaning::Decimal},
            LogicalType{"big-decimal", Kind::Bytes, Meaning::BigDecimal},
            LogicalType{"uuid", Kind::Fixed, Meaning::Uuid}};
        const Json name = schema.value("logicalType", Json());
        for (const LogicalType& logical : kLogicalTypes) {
            if (name == logical.name && type.kind == logical.kind) {
                type.meaning = logical.meaning;
                type.unit = logical.unit;
            }
        }
        type.scale = type.meaning == Meaning::Decimal ? schema.value("scale", 0) : 0;
    }

    template <typename Number>
    static Number numberFrom(Unpacker& in) {
        Number number{};
        if (const std::string_view bytes = in.bytes(sizeof number); !in.overran())
            std::memcpy(&number, bytes.data(), sizeof number);
        return number;
    }

    static std::string_view textFrom(Unpacker& in) { return in.bytes(static_cast<std::uint64_t>(in.signedNumber())); }

    static std::size_t choiceFrom(Unpacker& in, std::size_t count) {
        const auto index = static_cast<std::size_t>(in.signedNumber());
        return index < count ? index : throw AvroFault("it chooses a branch or symbol that the schema lacks");
    }

    static void writeInteger(const AvroType& type, std::int64_t number, std::string& json) {
        constexpr std::size_t kDateLength = std::size("2026-01-01") - 1;
        if (type.meaning == Meaning::Plain) {
            json += std::to_string(number);
            return;
        }
        const Timestamp time = type.meaning == Meaning::Date
                                   ? fromMicros(0) + std::clamp<std::int64_t>(number, -700'000, 2'900'000) * kDay
                                   : epochTime(number, type.unit);
        if (type.meaning == Meaning::Time || !isFinite(time)) {
            appendTime(json, time);
            return;
        }
        std::string text = formatIso(time);
        text.pop_back(); // it has no zone
        appendJsonString(json, type.meaning == Meaning::Date        ? text.substr(0, kDateLength)
                               : type.meaning == Meaning::TimeOfDay ? text.substr(kDateLength + 1)
                                                                    : text);
    }

    /// Items come in blocks. A negative count is followed by the block's size.
    static void writeItems(const AvroType& type, Unpacker& in, std::string& json, std::size_t depth) {
        json += type.kind == Kind::Array ? '[' : '{';
        const std::size_t start = json.size();
        for (std::int64_t count = 0; (count = in.signedNumber()) != 0;) {
            if (count < 0)
                in.signedNumber();
            for (; count != 0; count += count < 0 ? 1 : -1) {
                json += json.size() > start ? "," : "";
                if (type.kind == Kind::Map) {
                    appendJsonString(json, textFrom(in));
                    json += ':';
                }
                write(*type.parts.front(), in, json, depth + 1);
            }
        }
        json += type.kind == Kind::Array ? ']' : '}';
    }

    static void write(const AvroType& type, Unpacker& in, std::string& json, std::size_t depth) {
        if (depth > kMaxNesting || json.size() > kMaxRecordBytes)
            throw AvroFault(depth > kMaxNesting ? fmt::format("it is nested over {} deep", kMaxNesting)
                                                : "it is longer than 16 MiB");
        switch (type.kind) {
        case Kind::Null:
            json += "null";
            break;
        case Kind::Boolean:
            json += numberFrom<char>(in) != 0 ? "true" : "false";
            break;
        case Kind::Integer:
            writeInteger(type, in.signedNumber(), json);
            break;
        case Kind::Float:
            appendNumber(json, numberFrom<float>(in));
            break;
        case Kind::Double:
            appendNumber(json, numberFrom<double>(in));
            break;
        case Kind::String:
            appendJsonString(json, textFrom(in));
            break;
        case Kind::Bytes:
        case Kind::Fixed:
            writeBytes(type, type.kind == Kind::Fixed ? in.bytes(type.size) : textFrom(in), json);
            break;
        case Kind::Enum:
            json += type.names[choiceFrom(in, type.names.size())];
            break;
        case Kind::Union:
            write(*type.parts[choiceFrom(in, type.parts.size())], in, json, depth + 1);
            break;
        case Kind::Array:
        case Kind::Map:
            writeItems(type, in, json, depth);
            break;
        case Kind::Record:
            json += '{';
            for (std::size_t field = 0; field < type.parts.size(); ++field) {
                json.append(field > 0 ? "," : "").append(type.names[field]) += ':';
                write(*type.parts[field], in, json, depth + 1);
            }
            json += '}';
        }
        if (in.overran())
            throw AvroFault("it ends too soon");
    }

    static void writeBytes(const AvroType& type, std::string_view bytes, std::string& json) {
        if (type.meaning == Meaning::Decimal)
            appendDecimal(json, bytes, type.scale);
        else if (type.meaning == Meaning::BigDecimal)
            appendBigDecimal(json, bytes);
        else if (type.meaning == Meaning::Uuid && bytes.size() == kUuidBytes)
            appendJsonString(json, uuidText(bytes));
        else
            appendJsonString(json, spellBytes(bytes));
    }

    std::deque<AvroType> m_types;
    std::map<std::string, const AvroType*> m_named;
    const AvroType* m_root = nullptr;
};

} // namespace

Expected<std::unique_ptr<Schema>> parseAvroSchema(const std::string& text, const SchemaReferences& references) {
    auto schema = std::make_unique<AvroSchema>();
    const auto add = [&](const std::string& part) {
        const Expected<Json> json = parseJson(part);
        schema->add(json ? *json : throw AvroFault(json.error().message));
    };
    try {
        for (const auto& [name, part] : references)
            add(part);
        add(text);
    } catch (const AvroFault& fault) {
        return failure("the Avro schema is not valid: {}", fault.what());
    } catch (const Json::exception& fault) {
        const std::string_view reason = fault.what();
        return failure("the Avro schema is not valid:{}", reason.substr(reason.find(']') + 1));
    }
    return schema;
}

} // namespace tidemark
