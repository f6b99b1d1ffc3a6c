#include "plan/catalog.h"

#include "model/spelling.h"
#include "model/text.h"

#include <algorithm>

namespace tidemark::plan {
namespace {

using syntax::Kind;
using syntax::Node;

struct TypeWord {
    std::string_view word;
    TypeKind kind;
    /// Without brackets.
    int precision = 0;
    /// 0 if it takes no brackets.
    int highest = 0;
};

constexpr int kAnyLength = DataType::kUnlimited;
constexpr auto kTypeWords = std::to_array<TypeWord>({
    {"STRING", TypeKind::Varchar, kAnyLength},
    {"VARCHAR", TypeKind::Varchar, kAnyLength, kAnyLength},
    {"CHAR", TypeKind::Char, 1, kAnyLength},
    {"CHARACTER", TypeKind::Char, 1, kAnyLength},
    {"BOOLEAN", TypeKind::Boolean},
    {"BYTES", TypeKind::Bytes, kAnyLength},
    {"VARBINARY", TypeKind::Bytes, kAnyLength, kAnyLength},
    {"BINARY", TypeKind::Bytes, 1, kAnyLength},
    {"DECIMAL", TypeKind::Decimal, 10, 38},
    {"DEC", TypeKind::Decimal, 10, 38},
    {"NUMERIC", TypeKind::Decimal, 10, 38},
    {"TINYINT", TypeKind::TinyInt},
    {"SMALLINT", TypeKind::SmallInt},
    {"INT", TypeKind::Int},
    {"INTEGER", TypeKind::Int},
    {"BIGINT", TypeKind::BigInt},
    {"FLOAT", TypeKind::Float},
    {"DOUBLE", TypeKind::Double},
    {"DOUBLE PRECISION", TypeKind::Double},
    {"DATE", TypeKind::Date},
    {"TIME", TypeKind::Time, 0, 9},
    {"TIMESTAMP", TypeKind::Timestamp, 6, 9},
    {"TIMESTAMP_LTZ", TypeKind::TimestampLtz, 6, 9},
    {"ARRAY", TypeKind::Array},
    {"MAP", TypeKind::Map},
    {"MULTISET", TypeKind::Multiset},
    {"ROW", TypeKind::Row},
});

/// What other databases call Flink's types.
constexpr auto kForeignTypes =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"TEXT", "STRING"},
                                                                  {"LONG", "BIGINT"},
                                                                  {"BOOL", "BOOLEAN"},
                                                                  {"DATETIME", "TIMESTAMP(3)"},
                                                                  {"REAL", "FLOAT"},
                                                                  {"TIMESTAMPTZ", "TIMESTAMP_LTZ(3)"},
                                                                  {"JSON", "STRING"},
                                                                  {"UUID", "STRING"}});

[[noreturn]] void refuseType(const Node& node) {
    if (node.text == "RAW" || node.text == "VARIANT" || node.text == "STRUCTURED")
        refuseAt(node.span, "Tidemark cannot run the type {}.", node.text);
    const auto* foreign =
        std::ranges::find(kForeignTypes, node.text, &std::pair<std::string_view, std::string_view>::first);
    if (foreign != kForeignTypes.end()) {
        throw ScriptError{node.span, fmt::format("Flink has no type {}. Write {}.", node.text, foreign->second),
                          TextEdit{node.span, std::string(foreign->second)}};
    }
    std::vector<std::string_view> words;
    std::ranges::transform(kTypeWords, std::back_inserter(words), &TypeWord::word);
    refuseUnknown(node, fmt::format("Flink has no type {}.", node.text), words);
}

int sizeInType(const Node& number, int lowest, int highest) {
    const double size = number.kind == Kind::Number ? parseNumber(number.text).value_or(-1) : -1;
    if (size < lowest || size > highest || size != std::floor(size))
        refuseAt(number.span, "This must be a whole number from {} to {}.", lowest, highest);
    return static_cast<int>(size);
}

void addColumn(TableDefinition& table, const Node& entry) {
    ColumnDefinition column{{entry[0].text}, entry[0].span};
    if (entry.kind == Kind::ComputedColumn)
        column.formula = &entry[1];
    else
        column.type = typeOf(entry[1]);
    if (const Node* metadata = entry.kind == Kind::PhysicalColumn ? entry.find(Kind::Metadata) : nullptr) {
        const Node* key = metadata->find(Kind::Text);
        column.metadataKey = key != nullptr ? key->text : column.name;
        column.isVirtual = metadata->find(Kind::Word) != nullptr;
    }
    const auto twin = std::ranges::find(table.columns, column.name, &Column::name);
    if (twin == table.columns.end())
        table.columns.push_back(std::move(column));
    else if (twin->span.begin < table.span.begin && !twin->isPhysical() && !column.isPhysical())
        *twin = std::move(column); // it overwrites one that came with LIKE
    else
        refuseAt(column.span, "The table has a column called {} already.", spellName(column.name));
}

void setPrimaryKey(TableDefinition& table, const Node& key, std::span<const Node> names) {
    if (key.find(Kind::Word) == nullptr) {
        throw ScriptError{key.span,
                          "Flink does not check that a key is unique, so a primary key must say NOT ENFORCED.",
                          TextEdit{{key.span.end, key.span.end}, " NOT ENFORCED"}};
    }
    table.primaryKey.clear();
    for (const Node& name : names) {
        const auto column = std::ranges::find(table.columns, name.text, &Column::name);
        if (column == table.columns.end() || !column->isPhysical())
            refuseAt(name.span, "The table has no physical column called {}.", spellName(name.text));
        column->type.isNullable = false;
        table.primaryKey.push_back(name.text);
    }
}

void addEntries(TableDefinition& table, const Node& entries) {
    table.endOfColumns = entries.parts.back().span.end;
    for (const Node& entry : entries.parts) {
        if (entry.kind == Kind::PhysicalColumn || entry.kind == Kind::ComputedColumn)
            addColumn(table, entry);
    }
    for (const Node& entry : entries.parts) {
        if (entry.kind == Kind::Watermark && &entry != entries.find(Kind::Watermark))
            refuseAt(entry.span, "A table can have only one watermark.");
        if (entry.kind == Kind::Watermark)
            table.watermark = &entry;
        else if (entry.kind == Kind::PrimaryKey)
            setPrimaryKey(table, entry, entry[0].parts);
        else if (const Node* key = entry.find(Kind::PrimaryKey))
            setPrimaryKey(table, *key, {&entry[0], 1});
    }
}

/// The words are pairs such as `EXCLUDING OPTIONS`. One that names a feature outweighs one with `ALL`.
bool likeIncludes(const Node& like, std::string_view feature) {
    bool includes = true;
    for (const std::string_view wanted : {std::string_view("ALL"), feature}) {
        for (std::size_t index = 2; index < like.parts.size(); index += 2) {
            if (syntax::upperCase(like[index].text) == wanted)
                includes = syntax::upperCase(like[index - 1].text) != "EXCLUDING";
        }
    }
    return includes;
}

TableDefinition inherit(TableDefinition table, const Node& like) {
    std::erase_if(table.columns, [&](const ColumnDefinition& column) {
        return !column.isPhysical() && !likeIncludes(like, column.metadataKey ? "METADATA" : "GENERATED");
    });
    if (!likeIncludes(like, "WATERMARKS"))
        table.watermark = nullptr;
    if (!likeIncludes(like, "CONSTRAINTS"))
        table.primaryKey.clear();
    if (!likeIncludes(like, "OPTIONS"))
        table.options.clear();
    return table;
}

} // namespace

DataType typeOf(const Node& type) {
    const auto* word = std::ranges::find(kTypeWords, type.text, &TypeWord::word);
    if (word == kTypeWords.end())
        refuseType(type);
    DataType result{word->kind, word->precision};
    const int mostSizes = word->kind == TypeKind::Decimal ? 2 : word->highest > 0 ? 1 : 0;
    int sizes = 0;
    for (const Node& part : type.parts) {
        if (part.kind == Kind::NotNull) {
            result.isNullable = false;
        } else if (part.kind == Kind::Field) {
            result.names.push_back(part.text);
            result.parts.push_back(typeOf(part[0]));
        } else if (part.kind == Kind::Type) {
            result.parts.push_back(typeOf(part));
        } else if (++sizes > mostSizes) {
            refuseAt(part.span, "The type {} takes no such number.", type.text);
        } else if (sizes == 1) {
            result.precision = sizeInType(part, word->highest == 9 ? 0 : 1, word->highest);
        } else {
            result.scale = sizeInType(part, 0, result.precision);
        }
    }
    const std::size_t wanted = word->kind == TypeKind::Map ? 2 : word->kind >= TypeKind::Array ? 1 : 0;
    if (word->kind == TypeKind::Row ? result.names.empty() : result.parts.size() != wanted)
        refuseAt(type.span, "The type {} takes {} in angle brackets.", type.text,
                 countOf(std::int64_t(wanted), "type"));
    // Flink 2.1 keeps no fraction of a second in a time of day.
    if (word->kind == TypeKind::Time)
        result.precision = 0;
    return result;
}

std::string_view TableDefinition::option(std::string_view key) const {
    const auto entry = options.find(key);
    return entry == options.end() ? std::string_view() : entry->second.value;
}

bool TableDefinition::hasChangeLogFormat() const {
    const std::string_view format = option(options.contains("value.format") ? "value.format" : "format");
    return format.starts_with("debezium-") || format == "canal-json" || format == "maxwell-json" ||
           format == "ogg-json";
}

void TableDefinition::applyHints(const Node* hints) {
    for (const Node& hint : partsOf(hints)) {
        for (const Node& entry : partsOf(syntax::upperCase(hint.text) == "OPTIONS" ? &hint : nullptr)) {
            if (!entry.is(Kind::Operator, "="))
                refuseAt(entry.span, "An option is written as 'key' = 'value'.");
            options[entry[0].text] = {entry[1].text, entry[1].span};
        }
    }
}

TableDefinition defineTable(const Node& statement, const TableDefinition* like) {
    TableDefinition table = like != nullptr ? inherit(*like, *statement.find(Kind::Like)) : TableDefinition();
    table.name = statement[0].parts.back().text;
    table.span = statement[0].span;
    if (const Node* entries = statement.find(Kind::Columns))
        addEntries(table, *entries);
    if (const Node* options = statement.find(Kind::Options)) {
        for (const Node& entry : options->parts)
            table.options[entry[0].text] = {entry[1].text, entry[1].span};
    }
    return table;
}

void refuseUnknown(const Node& name, std::string reason, std::span<const std::string_view> known) {
    const auto sameLetters = std::ranges::find(known, lowerCase(name.text), lowerCase);
    const std::string_view meant = sameLetters != known.end() ? *sameLetters : closestTo(name.text, known);
    if (meant.empty())
        throw ScriptError{name.span, std::move(reason)};
    const std::string spelling = name.kind == Kind::Type ? std::string(meant) : spellName(meant);
    const bool isWhole = name.kind != Kind::Member && (name.kind != Kind::Type || name.parts.empty());
    throw ScriptError{name.span,
                      fmt::format("{} Did you mean {}?{}", reason, spelling,
                                  sameLetters != known.end() ? " Letter case matters in names." : ""),
                      isWhole ? std::optional(TextEdit{name.span, spelling}) : std::nullopt};
}

std::string spellName(std::string_view name) {
    const std::vector<syntax::Token> tokens = syntax::tokenize(name, syntax::Dialect::Flink);
    const bool isPlain = tokens.size() == 1 && tokens[0].kind == syntax::TokenKind::Word && tokens[0].text == name &&
                         !syntax::isReserved(syntax::upperCase(name), syntax::Dialect::Flink);
    return isPlain ? std::string(name) : inQuotes(name, '`');
}

} // namespace tidemark::plan
