#include "formats/records/json_fields.h"

#include "formats/records/json_text.h"
#include "formats/records/record_limits.h"
#include "model/invariant.h"
#include "model/time_text.h"
#include "values/epoch_number.h"

#include <absl/strings/numbers.h>

#include <charconv>
#include <cmath>
#include <utility>

namespace tidemark {
namespace {

using simdjson::dom::element_type;

static_assert(RawBatch::kPadding >= simdjson::SIMDJSON_PADDING);

constexpr std::size_t kLongestOpenedArray = 8;
/// Learning a shape costs as much as parsing some records, so a stream without one tries only now and then.
constexpr std::size_t kMisfitsPerShape = 256;

std::string describe(simdjson::error_code error, std::string_view text) {
    switch (error) {
    case simdjson::DEPTH_ERROR:
        return fmt::format("the record is nested over {} deep", kMaxNesting);
    case simdjson::EMPTY:
        return "the record is empty";
    case simdjson::UTF8_ERROR:
        return "not valid JSON: the text is not UTF-8";
    case simdjson::UNCLOSED_STRING:
        return "not valid JSON: a string is not closed";
    case simdjson::STRING_ERROR:
    case simdjson::UNESCAPED_CHARS:
        return "not valid JSON: a string has a bad escape or a control character";
    case simdjson::NUMBER_ERROR:
        return "not valid JSON: a number is malformed";
    default:
        if (text.find("NaN") != std::string_view::npos || text.find("Infinity") != std::string_view::npos)
            return "not valid JSON, which has no NaN or Infinity: write null instead";
        return "not valid JSON: it is cut short, or a word, comma, quote or bracket is out of place";
    }
}

/// Later versions of the library add a code for whole numbers that are too large, and put it between these two.
bool isAboutANumber(simdjson::error_code error) {
    return error >= simdjson::NUMBER_ERROR && error < simdjson::UTF8_ERROR;
}

/// Names are short, and a call to `memcmp` costs more than comparing them here.
bool isSameName(std::string_view one, std::string_view other) {
    if (one.size() != other.size())
        return false;
    for (std::size_t at = 0; at < one.size(); ++at) {
        if (one[at] != other[at])
            return false;
    }
    return true;
}

FieldValue numberOf(std::string_view source) {
    FieldValue value{.kind = FieldKind::Number, .text = source};
    // As in simdjson, a number too small for a double is zero. One too large becomes infinite.
    const bool isNumber = absl::SimpleAtod({source.data(), source.size()}, &value.number);
    ensure(isNumber, "a JSON number can be read as one");
    const auto [end, error] = std::from_chars(source.data(), source.data() + source.size(), value.integer);
    if (error == std::errc() && end == source.data() + source.size())
        value.kind = FieldKind::Integer;
    return value;
}

/// The child and its position. Of members with the same name, the last counts.
std::optional<std::pair<simdjson::dom::element, std::size_t>> stepInto(simdjson::dom::element parent,
                                                                       const PathStep& step) {
    std::optional<std::pair<simdjson::dom::element, std::size_t>> found;
    if (step.index) {
        if (simdjson::dom::element child; parent.at(*step.index).get(child) == simdjson::SUCCESS)
            found.emplace(child, *step.index);
    } else if (simdjson::dom::object object; parent.get(object) == simdjson::SUCCESS) {
        std::size_t position = 0;
        for (const auto member : object) {
            if (isSameName(member.key, step.member))
                found.emplace(member.value, position);
            ++position;
        }
    }
    return found;
}

} // namespace

JsonFields::JsonFields(const std::vector<WantedField>& wanted) {
    for (const WantedField& field : wanted)
        m_lookups.push_back({field, parseFieldPath(field.name)});
    // The parser counts the document as one level.
    if (m_parser.allocate(4096, kMaxNesting + 1) != simdjson::SUCCESS)
        throw std::bad_alloc();
}

Expected<void> JsonFields::read(std::string_view text, std::span<FieldValue> values) {
    m_root.source = text;
    m_skippedParse = m_shape && m_shape->match(text, values);
    if (m_skippedParse)
        return {};
    if (Expected<void> parsed = parse(); !parsed)
        return parsed;
    simdjson::dom::object object;
    if (m_root.element.get(object) != simdjson::SUCCESS)
        return failure("the record is not a JSON object");
    readWanted(object, values);
    if (m_misfitCount++ % kMisfitsPerShape == 0)
        learnShape();
    return {};
}

Expected<void> JsonFields::parse() {
    simdjson::error_code error = m_parser.parse(m_root.source.data(), m_root.source.size(), false).get(m_root.element);
    m_numbersBlanked = false;
    m_unwrapped.clear();
    if (isAboutANumber(error) || error == simdjson::STRING_ERROR) {
        std::string mended(m_root.source);
        replaceLoneSurrogates(mended);
        error = m_parser.parse(mended).get(m_root.element);
        m_numbersBlanked = isAboutANumber(error);
        if (m_numbersBlanked) {
            blankNumbers(mended);
            error = m_parser.parse(mended).get(m_root.element);
        }
    }
    if (error != simdjson::SUCCESS)
        return failure("{}", describe(error, m_root.source));
    return {};
}

void JsonFields::parseIfSkipped() {
    if (std::exchange(m_skippedParse, false)) {
        const Expected<void> parsed = parse();
        ensure(parsed.has_value(), "a record that was parsed once can be parsed again");
    }
}

void JsonFields::learnShape() {
    std::vector<std::string_view> sources;
    for (const Lookup& lookup : m_lookups)
        sources.push_back(findNode(lookup.field.name).value_or(Node()).source);
    m_shape = JsonShape::of(m_root.source, sources);
}

void JsonFields::readWanted(simdjson::dom::object object, std::span<FieldValue> values) {
    for (FieldValue& value : values)
        value = {};
    for (const auto member : object) {
        FieldValue* value = values.data();
        for (Lookup& lookup : m_lookups) {
            if (isSameName(member.key, lookup.field.name) && !readWithoutSource(member.value, lookup, *value))
                *value = find(lookup.field.name);
            ++value;
        }
    }
    for (std::size_t slot = 0; slot < values.size(); ++slot) {
        if (values[slot].kind == FieldKind::Missing && !m_lookups[slot].path.empty())
            readPath(m_lookups[slot], values[slot]);
    }
}

/// False if only the source text can tell.
bool JsonFields::readWithoutSource(Element element, Lookup& lookup, FieldValue& value) {
    switch (element.type()) {
    case element_type::STRING:
        value.kind = FieldKind::Text;
        value.text = element.get_string().value_unsafe();
        return true;
    case element_type::INT64:
        value.kind = FieldKind::Integer;
        value.integer = element.get_int64().value_unsafe();
        value.number = static_cast<double>(value.integer);
        if (lookup.field.needsText) {
            char* const first = lookup.digits.data();
            value.text = {first, std::to_chars(first, first + lookup.digits.size(), value.integer).ptr};
            if (value.integer == 0 && m_root.source.find("-0") != std::string_view::npos)
                return false;
        }
        return !m_numbersBlanked;
    case element_type::DOUBLE:
        value.kind = FieldKind::Number;
        value.number = element.get_double().value_unsafe();
        return !lookup.field.needsText;
    case element_type::NULL_VALUE:
    case element_type::BOOL:
        value = valueOf({element, {}});
        return true;
    default:
        return false;
    }
}

void JsonFields::readPath(Lookup& lookup, FieldValue& value) {
    Element element = m_root.element;
    for (const PathStep& step : lookup.path) {
        const auto child = stepInto(element, step);
        if (!child)
            return;
        element = child->first;
    }
    if (!readWithoutSource(element, lookup, value))
        value = find(lookup.field.name);
}

FieldValue JsonFields::find(std::string_view name) {
    parseIfSkipped();
    // A string at the top needs no search for its source text.
    if (const auto member = stepInto(m_root.element, {.member = std::string(name)});
        member && member->first.is_string())
        return valueOf({member->first, {}});
    const std::optional<Node> node = findNode(name);
    return node ? valueOf(*node) : FieldValue();
}

std::optional<JsonFields::Node> JsonFields::findNode(std::string_view name) const {
    if (const std::optional<Node> member = childOf(m_root, {.member = std::string(name)}))
        return member;
    const std::vector<PathStep> path = parseFieldPath(name);
    std::optional<Node> node = path.empty() ? std::nullopt : std::optional(m_root);
    for (const PathStep& step : path)
        node = node ? childOf(*node, step) : std::nullopt;
    return node;
}

FieldValue JsonFields::findInList(std::string_view name) {
    for (std::size_t dot = 0; (dot = name.find('.', dot + 1)) != std::string_view::npos;) {
        parseIfSkipped();
        const std::optional<Node> list = findNode(name.substr(0, dot));
        if (!list)
            break;
        for (const auto& [key, value] : entriesOf(*list)) {
            if (key == name.substr(dot + 1))
                return valueOf(value);
        }
    }
    return {};
}

std::vector<std::pair<std::string_view, JsonFields::Node>> JsonFields::entriesOf(const Node& list) {
    std::vector<std::pair<std::string_view, Node>> entries;
    simdjson::dom::array array;
    if (list.element.get(array) != simdjson::SUCCESS)
        return {};
    JsonChildren sources(list.source);
    for (const Element element : array) {
        std::string_view key;
        if (element["key"].get(key) != simdjson::SUCCESS)
            return {};
        if (const std::optional<Node> value = childOf({element, sources.next()}, {.member = "value"}))
            entries.emplace_back(key, *value);
    }
    return entries;
}

std::vector<Field> JsonFields::list(bool openNested) {
    parseIfSkipped();
    std::vector<Field> fields;
    addChildren(m_root, "", openNested, fields);
    return fields;
}

FieldValue JsonFields::valueOf(const Node& node) {
    switch (node.element.type()) {
    case element_type::STRING:
        return {.kind = FieldKind::Text, .text = node.element.get_string().value_unsafe()};
    case element_type::NULL_VALUE:
        return {.kind = FieldKind::Null};
    case element_type::BOOL:
        return FieldValue::ofBoolean(node.element.get_bool().value_unsafe());
    case element_type::ARRAY:
        return {.kind = FieldKind::Nested, .text = node.source};
    case element_type::OBJECT:
        return unwrap(node).value_or(FieldValue{.kind = FieldKind::Nested, .text = node.source});
    default:
        return numberOf(node.source);
    }
}

/// MongoDB, Avro's JSON, Protobuf and OpenTelemetry write a single value as an object.
std::optional<FieldValue> JsonFields::unwrap(const Node& node) {
    constexpr std::array<std::string_view, 16> kWrappers{
        "$date",  "$oid",  "$numberLong", "$numberInt", "$numberDouble", "$numberDecimal", "long",        "int",
        "double", "float", "string",      "boolean",    "stringValue",   "intValue",       "doubleValue", "boolValue"};
    const simdjson::dom::object object = node.element.get_object().value_unsafe();
    if (object.size() == 0 || object.size() > 2)
        return std::nullopt;
    const std::string_view name = object.begin().key();
    if (object.size() == 2 || std::ranges::find(kWrappers, name) == kWrappers.end())
        return unwrapSeconds(node, object.size());
    FieldValue value = valueOf({object.begin().value(), JsonChildren(node.source).next()});
    if ((name.starts_with("$number") || name == "intValue") && value.kind == FieldKind::Text &&
        isJsonNumber(value.text))
        value = numberOf(value.text);
    if (name == "$date" && value.kind == FieldKind::Integer)
        return timeValue(epochTime(value.integer, TimeUnit::Milliseconds));
    return value.kind == FieldKind::Nested ? std::nullopt : std::optional(value);
}

std::optional<FieldValue> JsonFields::unwrapSeconds(const Node& node, std::size_t memberCount) {
    // Fewer seconds than this, three years, are a duration.
    constexpr double kEarliestTime = 1e8;
    const std::optional<Node> seconds = childOf(node, {.member = "seconds"});
    const std::optional<Node> nanos = seconds ? childOf(node, {.member = "nanos"}) : std::nullopt;
    if (!seconds || (memberCount == 2 && !nanos))
        return std::nullopt;
    const std::optional<double> whole = valueOf(*seconds).toNumber();
    const std::optional<double> part = nanos ? valueOf(*nanos).toNumber() : 0;
    if (!whole || !part || std::abs(*whole) > 1e12 || std::abs(*part) >= 1e9 || *whole != std::floor(*whole))
        return std::nullopt;
    if (std::abs(*whole) < kEarliestTime)
        return numberOf(m_unwrapped.emplace_back(fmt::format("{}", *whole + *part / 1e9)));
    return timeValue(epochTime(std::llround(*whole), TimeUnit::Seconds) + Duration(std::llround(*part) / 1000));
}

/// As text, so that no setting of a unit applies to it.
std::optional<FieldValue> JsonFields::timeValue(Timestamp time) {
    if (!isFinite(time))
        return std::nullopt;
    return FieldValue{.kind = FieldKind::Text, .text = m_unwrapped.emplace_back(formatIso(time))};
}

std::optional<JsonFields::Node> JsonFields::childOf(const Node& node, const PathStep& step) {
    const auto child = stepInto(node.element, step);
    if (!child)
        return std::nullopt;
    JsonChildren sources(node.source);
    for (std::size_t skipped = 0; skipped < child->second; ++skipped)
        sources.next();
    return Node{child->first, sources.next()};
}

void JsonFields::addChildren(const Node& node, const std::string& path, bool openNested, std::vector<Field>& fields) {
    JsonChildren sources(node.source);
    const auto add = [&](Element element, std::string name) {
        const Node child{element, sources.next()};
        const bool isShortArray = element.is_array() && element.get_array().size() <= kLongestOpenedArray;
        if (const auto entries = entriesOf(child); openNested && !entries.empty()) {
            for (const auto& [key, value] : entries)
                fields.push_back({fmt::format("{}.{}", name, key), valueOf(value)});
            return;
        }
        if (openNested && ((element.is_object() && !unwrap(child)) || isShortArray))
            addChildren(child, name, openNested, fields);
        else
            fields.push_back({std::move(name), valueOf(child)});
    };
    if (simdjson::dom::object object; node.element.get(object) == simdjson::SUCCESS) {
        for (const auto member : object)
            add(member.value, (path.empty() ? "" : path + ".").append(member.key));
    } else if (simdjson::dom::array array; node.element.get(array) == simdjson::SUCCESS) {
        std::size_t index = 0;
        for (const Element element : array)
            add(element, fmt::format("{}[{}]", path, index++));
    }
}

} // namespace tidemark
