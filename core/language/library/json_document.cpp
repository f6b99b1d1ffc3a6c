#include "language/library/json_document.h"

#include "language/function_table.h"
#include "language/library/calendar.h"
#include "language/library/value_text.h"
#include "model/text.h"

#include <absl/strings/escaping.h>
#include <nlohmann/json.hpp>
#include <re2/re2.h>

#include <set>

namespace tidemark {
namespace {

using JsonKind = JsonNode::Kind;

/// A number as Java's `BigDecimal` spells it again, such as `1.5E+3` for `1.5e3`.
std::string bigDecimalText(std::string_view number) {
    const std::string sign = number.starts_with('-') ? "-" : "";
    const std::size_t mark = std::min(number.find_first_of("eE"), number.size());
    std::string digits(number.substr(sign.size(), mark - sign.size()));
    const std::size_t point = std::min(digits.find('.'), digits.size());
    digits.erase(point, 1);
    const std::int64_t shift = mark < number.size() ? std::atoi(std::string(number.substr(mark + 1, 9)).c_str()) : 0;
    const std::int64_t scale = static_cast<std::int64_t>(digits.size() - point) - shift;
    digits.erase(0, std::min(digits.find_first_not_of('0'), digits.size() - 1));
    const std::string start = digits == "0" ? "" : sign;
    const std::int64_t exponent = std::ssize(digits) - 1 - scale;
    if (scale < 0 || exponent < -6)
        return fmt::format("{}{}{}{}E{:+}", start, digits[0], digits.size() > 1 ? "." : "", digits.substr(1), exponent);
    digits.insert(0, static_cast<std::size_t>(std::max<std::int64_t>(-exponent, 0)), '0');
    return start + (scale > 0 ? digits.insert(digits.size() - static_cast<std::size_t>(scale), ".") : digits);
}

// NOLINTBEGIN(readability-identifier-naming): nlohmann calls these by name.
class JsonBuilder {
public:
    JsonNode root;

    bool null() { return add({}); }
    bool boolean(bool truth) { return add({JsonKind::Boolean, truth ? "true" : "false"}); }
    bool number_integer(std::int64_t number) { return add({JsonKind::Integer, std::to_string(number)}); }
    bool number_unsigned(std::uint64_t number) { return add({JsonKind::Integer, std::to_string(number)}); }
    bool number_float(double, std::string text) {
        std::ranges::replace(text, ',', '.'); // The parser writes the point as the program's locale does.
        return add({JsonKind::Fraction, bigDecimalText(text)});
    }
    bool string(std::string& text) { return add({JsonKind::Text, std::move(text)}); }
    static bool binary(nlohmann::json::binary_t&) { return false; }
    bool start_object(std::size_t) { return add({JsonKind::Object}); }
    bool start_array(std::size_t) { return add({JsonKind::Array}); }
    bool key(std::string& text) {
        m_key = std::move(text);
        return true;
    }
    bool end_object() { return end_array(); }
    bool end_array() {
        m_open.pop_back();
        return true;
    }
    static bool parse_error(std::size_t, const std::string&, const std::exception&) { return false; }

private:
    bool add(JsonNode node) {
        constexpr std::size_t kDeepest = 1000;
        JsonNode& added = m_open.empty() ? root = std::move(node)
                          : m_open.back()->kind == JsonKind::Object
                              ? m_open.back()->set(m_key, std::move(node))
                              : m_open.back()->items.emplace_back(std::move(node));
        if (!added.isScalar())
            m_open.push_back(&added);
        return m_open.size() <= kDeepest;
    }

    std::vector<JsonNode*> m_open;
    std::string m_key;
};
// NOLINTEND(readability-identifier-naming)

std::string quotedJson(std::string_view text) {
    constexpr std::string_view kEscaped = "\"\\\b\f\n\r\t";
    std::string quoted = "\"";
    for (const char letter : text) {
        if (const std::size_t place = kEscaped.find(letter); place != std::string_view::npos)
            quoted += {'\\', "\"\\bfnrt"[place]};
        else if (static_cast<unsigned char>(letter) < ' ')
            quoted += fmt::format("\\u{:04X}", int{letter});
        else
            quoted += letter;
    }
    return quoted + '"';
}

std::string isoText(const Value& time, const DataType& type) {
    std::string text = textOf(time, {TypeKind::Timestamp, 9}, absl::UTCTimeZone());
    std::ranges::replace(text, ' ', 'T');
    text.erase(nanosOfSecond(time) == 0 ? text.find('.') : text.find_last_not_of('0') + 1);
    return type.kind == TypeKind::TimestampLtz ? text + 'Z' : text;
}

JsonNode jsonOfCollection(const Values& parts, const DataType& type) {
    JsonNode node{type.kind == TypeKind::Array ? JsonKind::Array : JsonKind::Object};
    for (std::size_t i = 0; i < parts.size(); ++i) {
        if (type.kind == TypeKind::Array) {
            node.items.push_back(jsonOf(parts[i], type.parts[0]));
        } else if (type.kind == TypeKind::Row) {
            node.set(type.names[i], jsonOf(parts[i], type.parts[i]));
        } else if (i % 2 == 1) {
            if (parts[i - 1].isNull())
                failJob("A map with a key that is NULL cannot be written as JSON.");
            node.set(jsonOf(parts[i - 1], type.parts[0]).text, jsonOf(parts[i], partType(type, i)));
        }
    }
    return node;
}

bool findsMany(const JsonPath::Step& step) {
    return step.isAtAnyDepth || (!step.key && !step.index);
}

void takeStep(const JsonNode& node, const JsonPath::Step& step, std::vector<const JsonNode*>& found) {
    if (step.key) {
        if (const JsonNode* item = node.find(*step.key))
            found.push_back(item);
    } else if (step.index) {
        const std::int64_t index = *step.index + (*step.index < 0 ? std::ssize(node.items) : 0);
        if (node.kind == JsonKind::Array && index >= 0 && index < std::ssize(node.items))
            found.push_back(&node.items[static_cast<std::size_t>(index)]);
    } else {
        for (const JsonNode& item : node.items)
            found.push_back(&item);
    }
    if (step.isAtAnyDepth)
        for (const JsonNode& item : node.items)
            takeStep(item, step, found);
}

} // namespace

const JsonNode* JsonNode::find(std::string_view key) const {
    const auto found = std::ranges::find(keys, key);
    return found == keys.end() ? nullptr : &items[static_cast<std::size_t>(found - keys.begin())];
}

JsonNode& JsonNode::set(const std::string& key, JsonNode item) {
    if (const JsonNode* known = find(key))
        return items[static_cast<std::size_t>(known - items.data())] = std::move(item);
    keys.push_back(key);
    return items.emplace_back(std::move(item));
}

std::optional<JsonNode> readJson(std::string_view text) {
    JsonBuilder builder;
    const bool isRead = nlohmann::json::sax_parse(text, &builder, nlohmann::json::input_format_t::json, false);
    return isRead ? std::optional(std::move(builder.root)) : std::nullopt;
}

std::string writeJson(const JsonNode& node) {
    if (node.isScalar())
        return node.kind == JsonKind::Null ? "null" : node.kind == JsonKind::Text ? quotedJson(node.text) : node.text;
    std::string text;
    if (node.kind == JsonKind::Array) {
        for (const JsonNode& item : node.items)
            text += (text.empty() ? "" : ",") + writeJson(item);
        return '[' + text + ']';
    }
    for (const std::string& key : std::set(node.keys.begin(), node.keys.end()))
        text += (text.empty() ? "" : ",") + quotedJson(key) + ':' + writeJson(*node.find(key));
    return '{' + text + '}';
}

JsonNode jsonOf(const Value& value, const DataType& type) {
    if (value.isNull())
        return {};
    if (!type.parts.empty())
        return jsonOfCollection(value.list(), type);
    if (type.isTimestamp() || type.kind == TypeKind::Bytes)
        return {JsonKind::Text,
                type.isTimestamp() ? isoText(value, type) : absl::Base64Escape(std::string(value.text()))};
    const std::string text =
        type.kind == TypeKind::Float ? javaText(value.real()) : textOf(value, type, absl::UTCTimeZone());
    if (type.kind == TypeKind::Boolean)
        return {JsonKind::Boolean, lowerCase(text)};
    if (type.isNumber() && text.back() <= '9')
        return {JsonKind::Fraction, bigDecimalText(text)};
    return {JsonKind::Text, text};
}

JsonPath::JsonPath(std::string_view text) {
    static const RE2 kStart(R"((?i)\s*(?:(lax|strict)\s+)?)");
    static const RE2 kStep(R"re((\.\.|\.|)(?:\[\s*(?:'([^']*)'|"([^"]*)"|(-?\d{1,9})|(\*))\s*\]|(\*)|([^.\[( ]+)))re");
    re2::StringPiece rest(text.data(), text.size());
    std::string mode;
    RE2::Consume(&rest, kStart, &mode);
    m_isLax = lowerCase(mode) == "lax";
    const std::string_view trimmedPath = javaTrimmed({rest.data(), rest.size()});
    std::string path =
        trimmedPath.starts_with('$') ? std::string(trimmedPath.substr(1)) : '.' + std::string(trimmedPath);
    m_givesLength = path.ends_with(".length()");
    path.erase(m_givesLength ? path.rfind('.') : path.size());
    rest = path;
    std::array<std::string, 7> parts;
    while (RE2::Consume(&rest, kStep, parts.data(), &parts[1], &parts[2], &parts[3], &parts[4], &parts[5], &parts[6])) {
        Step& step = m_steps.emplace_back(Step{.isAtAnyDepth = parts[0] == ".."});
        m_isBroken |= parts[0].empty() && !parts[6].empty();
        if (!parts[3].empty())
            step.index = std::stoi(parts[3]);
        else if (parts[4].empty() && parts[5].empty())
            step.key = parts[1] + parts[2] + parts[6];
    }
    if (std::string(rest).find_first_of("(:,") != std::string::npos ||
        (m_givesLength && std::ranges::any_of(m_steps, findsMany)))
        failJob("Tidemark cannot run the JSON path '{}'. It follows keys, indexes and wildcards, and has no filters, "
                "ranges or functions but length().",
                text);
    m_isBroken |= !rest.empty();
}

std::optional<JsonNode> JsonPath::follow(const JsonNode& root) const {
    std::vector<const JsonNode*> nodes = {&root};
    bool givesMany = false;
    for (const Step& step : m_steps) {
        std::vector<const JsonNode*> next;
        for (const JsonNode* node : nodes)
            takeStep(*node, step, next);
        givesMany |= findsMany(step);
        if (next.empty() && !givesMany && !(m_isLax && std::ranges::any_of(m_steps, findsMany)))
            return std::nullopt;
        nodes = std::move(next);
    }
    if (m_isBroken || (m_givesLength && nodes[0]->isScalar()))
        return std::nullopt;
    if (!givesMany)
        return m_givesLength ? JsonNode{JsonKind::Integer, std::to_string(nodes[0]->items.size())} : *nodes[0];
    JsonNode array{JsonKind::Array};
    for (const JsonNode* node : nodes)
        array.items.push_back(*node);
    return array;
}

} // namespace tidemark
