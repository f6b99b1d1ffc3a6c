#include "language/function_table.h"
#include "language/library/json_document.h"
#include "language/library/value_text.h"
#include "model/text.h"

namespace tidemark {
namespace {

/// The index of the clause that ends in these words, or 0.
std::size_t clauseAt(const Expression& call, std::string_view ending) {
    for (std::size_t i = 1; i < call.arguments.size(); ++i)
        if (call.arguments[i].type.kind == TypeKind::Symbol && call.arguments[i].constant.text().ends_with(ending))
            return i;
    return 0;
}

/// What a clause says before these words, such as `NULL` or `DEFAULT`.
std::string_view choiceOf(const Arguments& in, std::string_view ending) {
    const std::size_t index = clauseAt(in.call, ending);
    return index == 0 ? "" : in[index].text().substr(0, in[index].text().size() - ending.size());
}

void preparePath(Expression& call) {
    try {
        if (const auto path = constantText(call, 1))
            prepare(call, std::make_shared<JsonPath>(*path));
    } catch (const JobFailure& failure) {
        throw ScriptError{call.arguments[1].span, failure.reason};
    }
}

void bindReturning(Expression& call) {
    preparePath(call);
    if (const std::size_t index = clauseAt(call, "RETURNING"))
        retype(call, call.arguments.at(index + 1).type);
    const TypeKind kind = call.type.kind;
    const bool isAllowed = call.name == "JSON_QUERY"
                               ? kind == TypeKind::Array && call.type.parts[0].isText()
                               : kind == TypeKind::Boolean || kind == TypeKind::Int || kind == TypeKind::Double;
    if (!isAllowed && !call.type.isText())
        refuseAt(call.span, "Flink's {} cannot return {}. Leave RETURNING out, and CAST the result.", call.name,
                 describe(call.type));
    for (const std::string_view clause : {"DEFAULT ON EMPTY", "DEFAULT ON ERROR"})
        if (const std::size_t index = clauseAt(call, clause))
            castArgument(call, index + 1, call.type);
}

struct Found {
    /// A `null` in the document counts as nothing.
    std::optional<JsonNode> node;
    /// Finding nothing is an error in a strict path, and merely empty in a lax one.
    bool isLax = false;
};

Found followPath(const Arguments& in) {
    std::optional<JsonPath> room;
    const JsonPath& path = in.prepared<JsonPath>() ? *in.prepared<JsonPath>() : room.emplace(in.text(1));
    const auto document = readJson(in.text(0));
    auto node = document ? path.follow(*document) : std::nullopt;
    if (node && node->kind == JsonNode::Kind::Null)
        node.reset();
    return {std::move(node), path.isLax()};
}

/// What the call's clauses give in place of a value that is not there.
Value fallback(const Arguments& in, bool isEmpty) {
    const std::string_view ending = isEmpty ? " ON EMPTY" : " ON ERROR";
    const std::string_view choice = choiceOf(in, ending);
    if (choice == "ERROR")
        failJob("{} found no fitting value at '{}' in {}.", in.call.name, in.text(1), abridged(in.text(0), 80));
    if (choice == "DEFAULT")
        return in[clauseAt(in.call, ending) + 1];
    if (choice.starts_with("EMPTY"))
        return in.call.type.isText() ? Value::ofText(choice == "EMPTY ARRAY" ? "[]" : "{}") : Value::ofList({});
    if (in.call.name == "JSON_EXISTS" && choice != "UNKNOWN")
        return Value::ofBoolean(choice == "TRUE");
    return {};
}

Value jsonExists(const Arguments& in) {
    const Found found = followPath(in);
    return found.node || found.isLax ? Value::ofBoolean(found.node.has_value()) : fallback(in, false);
}

Value jsonValue(const Arguments& in) {
    const auto [node, isLax] = followPath(in);
    if (!node || !node->isScalar())
        return fallback(in, isLax);
    const TypeKind kind = in.call.type.kind;
    if (in.call.type.isText())
        return Value::ofText(node->text);
    if (kind == TypeKind::Boolean && node->kind == JsonNode::Kind::Boolean)
        return Value::ofBoolean(node->text == "true");
    if (kind == TypeKind::Double && node->kind == JsonNode::Kind::Fraction)
        return Value::ofReal(*parseJavaReal(node->text));
    if (kind == TypeKind::Int && node->kind == JsonNode::Kind::Integer)
        if (Value number = *parseDecimal(node->text, {TypeKind::Decimal, kMostDigits});
            wrapped(number.whole(), kind) == number.whole())
            return number;
    failJob("JSON_VALUE found {}, and Flink does not turn that into {}. Leave RETURNING out, and CAST the result.",
            writeJson(*node), describe(in.call.type));
}

Value jsonQuery(const Arguments& in) {
    auto [node, isLax] = followPath(in);
    const std::string_view wrapper = choiceOf(in, " WRAPPER");
    const bool isConditional = wrapper.starts_with("WITH CONDITIONAL");
    if (node && !wrapper.empty() && !wrapper.starts_with("WITHOUT") &&
        (!isConditional || node->kind != JsonNode::Kind::Array))
        node = JsonNode{.kind = JsonNode::Kind::Array, .items = {*node}};
    if (!node || node->isScalar())
        return fallback(in, isLax);
    if (in.call.type.isText())
        return Value::ofText(writeJson(*node));
    if (node->kind != JsonNode::Kind::Array)
        return fallback(in, false);
    Values array;
    for (const JsonNode& item : node->items)
        array.push_back(
            item.kind == JsonNode::Kind::Null ? Value() : Value::ofText(item.isScalar() ? item.text : writeJson(item)));
    return Value::ofList(std::move(array));
}

Value isJson(const Arguments& in) {
    const auto node = in[0].isNull() ? std::nullopt : readJson(in.text(0));
    const std::string_view wanted = in.textOr(1, "VALUE");
    return Value::ofBoolean(node &&
                            (wanted == "VALUE" || wanted == (node->isScalar()                      ? "SCALAR"
                                                             : node->kind == JsonNode::Kind::Array ? "ARRAY"
                                                                                                   : "OBJECT")));
}

/// The result of another JSON function is nested as it is, and not as a text.
JsonNode jsonOfArgument(const Arguments& in, std::size_t index) {
    const Expression& argument = in.call.arguments[index];
    if (!in[index].isNull() &&
        (argument.calls("JSON_OBJECT") || argument.calls("JSON_ARRAY") || argument.calls("JSON")))
        return readJson(in.text(index)).value_or(JsonNode());
    return jsonOf(in[index], argument.type);
}

std::size_t countBeforeClause(const Expression& call) {
    return call.arguments.size() -
           (!call.arguments.empty() && call.arguments.back().type.kind == TypeKind::Symbol ? 1 : 0);
}

Value jsonObject(const Arguments& in) {
    JsonNode object{JsonNode::Kind::Object};
    for (std::size_t i = 0; i < countBeforeClause(in.call); i += 2)
        if (!in[i + 1].isNull() || choiceOf(in, " ON NULL") != "ABSENT")
            object.set(in.text(i), jsonOfArgument(in, i + 1));
    return Value::ofText(writeJson(object));
}

void checkJsonValues(Expression& call) {
    for (const Expression& argument : call.arguments) {
        const TypeKind kind = argument.type.kind;
        if (kind == TypeKind::Null || kind == TypeKind::Date || kind == TypeKind::Time ||
            kind == TypeKind::DayInterval || kind == TypeKind::MonthInterval)
            refuseAt(argument.span, "Flink cannot write a value of the type {} as JSON. CAST it to STRING.",
                     describe(argument.type));
    }
}

void bindJsonObject(Expression& call) {
    checkJsonValues(call);
    const std::size_t count = countBeforeClause(call);
    for (std::size_t i = 0; i < count; i += 2)
        if (i + 1 == count || !call.arguments[i].type.isText() || !constantText(call, i))
            refuseAt(call.arguments[i].span,
                     "JSON_OBJECT needs a text in quotes for each key, and a value after it, as in 'id' VALUE 7.");
}

Value jsonArray(const Arguments& in) {
    JsonNode array{JsonNode::Kind::Array};
    for (std::size_t i = 0; i < countBeforeClause(in.call); ++i)
        if (!in[i].isNull() || choiceOf(in, " ON NULL") == "NULL")
            array.items.push_back(jsonOfArgument(in, i));
    return Value::ofText(writeJson(array));
}

Value checkedJson(const Arguments& in) {
    if (javaTrimmed(in.text(0)).empty())
        return {};
    const auto node = readJson(in.text(0));
    if (!node)
        failJob("JSON got {}, which is not JSON.", inQuotes(abridged(in.text(0), 80), '\''));
    return Value::ofText(writeJson(*node));
}

Value jsonQuote(const Arguments& in) {
    std::string text;
    for (const char32_t character : decodeUtf8(writeJson({JsonNode::Kind::Text, in.text(0)}))) {
        text += character == U'/' ? "\\" : "";
        text += character < 0x80 ? std::string(1, static_cast<char>(character))
                                 : fmt::format("\\u{:04x}", std::uint32_t{character});
    }
    return Value::ofText(text);
}

Value jsonUnquote(const Arguments& in) {
    const auto node = in.text(0).starts_with('"') && in.text(0).ends_with('"') ? readJson(in.text(0)) : std::nullopt;
    return node ? Value::ofText(node->text) : in[0];
}

constexpr ResultRule kSureText{TypeKind::Varchar, Nulls::Never};

constexpr Function kJsonFunctions[] = {
    {"IS JSON", "T[y", kSureTruth, isJson},
    {"JSON_EXISTS", "tt[y", {TypeKind::Boolean, Nulls::Possible}, jsonExists, preparePath},
    {"JSON_VALUE", "tt[yX*", kTextOrNull, jsonValue, bindReturning},
    {"JSON_QUERY", "tt[yX*", kTextOrNull, jsonQuery, bindReturning},
    {"JSON_OBJECT", "[X*", kSureText, jsonObject, bindJsonObject},
    {"JSON_ARRAY", "[X*", kSureText, jsonArray, checkJsonValues},
    {"JSON_STRING", "x", kText, [](const Arguments& in) { return Value::ofText(writeJson(jsonOf(in[0], in.type(0)))); },
     checkJsonValues},
    {"JSON", "t", kTextOrNull, checkedJson},
    {"JSON_QUOTE", "t", kText, jsonQuote},
    {"JSON_UNQUOTE", "t", kText, jsonUnquote},
};

} // namespace

Functions jsonFunctions() {
    return kJsonFunctions;
}

} // namespace tidemark
