#include "formats/rows/json_format.h"

#include <re2/re2.h>

#include <algorithm>
#include <set>

namespace tidemark {
namespace {

/// Where a metadata key is in the messages of a change log.
struct LogMetadata {
    std::string_view key;
    std::string_view field;
    DataType type;
    /// The field is a map of texts, and this is the entry.
    std::string_view entry;
};

DataType mapOf(DataType values) {
    return {.kind = TypeKind::Map, .parts = {DataType::string(), std::move(values)}};
}

DataType arrayOf(DataType elements) {
    return {.kind = TypeKind::Array, .parts = {std::move(elements)}};
}

DataType rowOfFields(std::vector<std::string> names, std::vector<DataType> types) {
    return {.kind = TypeKind::Row, .parts = std::move(types), .names = std::move(names)};
}

/// A message is one JSON object, which holds the rows before and after a change, and things about them.
class ChangeLog : public MessageFormat {
protected:
    /// Adds the fields that the table's metadata columns need to `message`.
    void findMetadata(const FormatSettings& settings, const std::vector<LogMetadata>& known, DataType& message) {
        for (const Column& column : settings.table.metadata) {
            const std::string_view key =
                std::string_view(column.name).substr(column.name.starts_with("value.") ? 6 : 0);
            const auto found = std::ranges::find(known, key, &LogMetadata::key);
            if (found == known.end())
                continue;
            const auto place = std::ranges::find(message.names, found->field) - message.names.begin();
            if (place == std::ssize(message.names)) {
                message.names.emplace_back(found->field);
                message.parts.push_back(!found->entry.empty()       ? mapOf(DataType::string())
                                        : found->type.isTimestamp() ? DataType{TypeKind::BigInt}
                                                                    : found->type);
            }
            m_places.emplace_back(place, found->entry);
            metadata.push_back({column.name, found->type});
        }
    }

    static Values fieldsOf(const JsonFormat& format, std::string_view message) {
        ChangeList objects;
        format.read(message, objects);
        if (objects.all().size() != 1)
            throwUnreadable("it is not one JSON object");
        return std::move(objects.all().front().values);
    }

    static const Values& present(const Value& part, std::string_view name, std::string_view advice = {}) {
        if (part.isNull())
            throwUnreadable("it lacks a row in \"{}\"{}", name, advice);
        return part.list();
    }

    void addRow(RowKind kind, const Values& columns, const Values& message, ChangeList& rows) const {
        Values row = columns;
        for (std::size_t index = 0; index < m_places.size(); ++index) {
            const auto& [place, entry] = m_places[index];
            Value value = entry.empty() ? message[place] : entryOf(message[place], entry);
            if (metadata[index].type.isTimestamp() && !value.isNull())
                value = Value::ofMillis(entry.empty() ? value.integer() : millisIn(std::string(value.text())));
            row.push_back(std::move(value));
        }
        rows.add(kind, 0) = std::move(row);
    }

private:
    static Value entryOf(const Value& map, std::string_view key) {
        for (std::size_t index = 0; !map.isNull() && index < map.list().size(); index += 2) {
            if (map.list()[index].text() == key)
                return map.list()[index + 1];
        }
        return {};
    }

    static Millis millisIn(const std::string& text) {
        const std::optional<Value> number = readWritten(text, {TypeKind::BigInt}, TimeStandard::Sql);
        if (!number)
            throwUnreadable("the time of its source, {}, is not a whole number", quotedExcerpt(text));
        return number->integer();
    }

    std::vector<std::pair<std::size_t, std::string_view>> m_places;
};

class DebeziumFormat final : public ChangeLog {
public:
    DebeziumFormat(const FormatSettings& settings, JsonRules rules) : m_hasSchema(settings.flag("schema-include")) {
        const DataType text = DataType::string();
        const DataType time{TypeKind::TimestampLtz, 3};
        DataType message = rowOfFields({"before", "after", "op"}, {settings.row, settings.row, text});
        findMetadata(settings,
                     {{"schema", "schema", text},
                      {"ingestion-timestamp", "ts_ms", time},
                      {"source.timestamp", "source", time, "ts_ms"},
                      {"source.database", "source", text, "db"},
                      {"source.schema", "source", text, "schema"},
                      {"source.table", "source", text, "table"},
                      {"source.properties", "source", mapOf(text)}},
                     message);
        m_schemaPlace = static_cast<std::size_t>(std::ranges::find(message.names, "schema") - message.names.begin());
        skipsUnreadable = rules.ignoresErrors;
        rules.readsTree = true;
        m_json.emplace(m_hasSchema ? rowOfFields({"payload", "schema"}, {message, text}) : message, std::move(rules));
    }

    void read(std::string_view text, ChangeList& rows) const override {
        if (text.empty())
            return;
        Values message = fieldsOf(*m_json, text);
        if (m_hasSchema) {
            const Values outer = std::exchange(message, {});
            message = present(outer.front(), "payload", ", which 'schema-include' promises");
            if (m_schemaPlace < message.size())
                message[m_schemaPlace] = outer.back();
        }
        if (message[2].isNull())
            throwUnreadable(R"(it has no "op". If Debezium wraps it in "payload", the table needs 'schema-include')");
        const std::string_view op = message[2].text();
        if (op != "c" && op != "r" && op != "u" && op != "d")
            throwUnreadable(R"(its "op" is {}, and Flink knows only c, r, u and d)", quotedExcerpt(op));
        const Values* after = op == "d" ? nullptr : &present(message[1], "after");
        if (op == "u" || op == "d")
            addRow(op == "u" ? RowKind::UpdateBefore : RowKind::Delete,
                   present(message[0], "before", ". For PostgreSQL, set the table's REPLICA IDENTITY to FULL"), message,
                   rows);
        if (after != nullptr)
            addRow(op == "u" ? RowKind::UpdateAfter : RowKind::Insert, *after, message, rows);
    }

private:
    bool m_hasSchema;
    std::size_t m_schemaPlace = 0;
    std::optional<JsonFormat> m_json;
};

class CanalFormat final : public ChangeLog {
public:
    explicit CanalFormat(const FormatSettings& settings) : m_names(settings.row.names) {
        settings.allowOnly({"ignore-parse-errors", "timestamp-format.standard", "database.include", "table.include"});
        const DataType text = DataType::string();
        const DataType time{TypeKind::TimestampLtz, 3};
        DataType message = rowOfFields({"data", "old", "type"}, {arrayOf(settings.row), arrayOf(settings.row), text});
        findMetadata(settings,
                     {{"database", "database", text},
                      {"table", "table", text},
                      {"sql-type", "sqlType", mapOf({TypeKind::Int})},
                      {"pk-names", "pkNames", arrayOf(text)},
                      {"ingestion-timestamp", "ts", time},
                      {"event-timestamp", "es", time}},
                     message);
        for (const std::string field : {"database", "table"}) {
            const TableOption* option = settings.find(field + ".include");
            if (option != nullptr &&
                !m_filters.emplace_back(field, std::make_unique<RE2>(option->value, RE2::Quiet)).second->ok())
                refuseAt(option->span, "Tidemark cannot use this regular expression: {}.",
                         m_filters.back().second->error());
        }
        JsonRules rules(settings);
        skipsUnreadable = rules.ignoresErrors;
        rules.readsTree = true;
        m_json.emplace(message, std::move(rules));
    }

    void read(std::string_view text, ChangeList& rows) const override {
        if (text.empty() || !isIncluded(text))
            return;
        const Values message = fieldsOf(*m_json, text);
        const std::string_view type = message[2].isNull() ? "" : message[2].text();
        if (type == "CREATE")
            return;
        if (type != "INSERT" && type != "UPDATE" && type != "DELETE")
            throwUnreadable(R"(its "type" is {}, and Flink knows only INSERT, UPDATE, DELETE and CREATE)",
                            quotedExcerpt(type));
        if (type == "UPDATE") {
            readUpdates(text, message, rows);
            return;
        }
        for (const Value& row : present(message[0], "data"))
            addRow(type == "INSERT" ? RowKind::Insert : RowKind::Delete, present(row, "data"), message, rows);
    }

private:
    bool isIncluded(std::string_view text) const {
        return std::ranges::all_of(m_filters, [&](const auto& filter) {
            JsonTokens tokens(text);
            if (!tokens.findMember(filter.first))
                throwUnreadable("it names no {}", filter.first);
            return RE2::FullMatch(std::string(tokens.text()), *filter.second);
        });
    }

    /// `old` has only the fields that changed. Flink takes a field for changed if any of its rows names it.
    void readUpdates(std::string_view text, const Values& message, ChangeList& rows) const {
        std::set<std::string, std::less<>> changed;
        if (JsonTokens whole(text); whole.findMember("old")) {
            for (JsonTokens old(whole.skipValue()); old.next() != JsonToken::End;) {
                if (old.token() == JsonToken::Name)
                    changed.emplace(old.text());
            }
        }
        for (std::size_t index = 0; const Value& row : present(message[0], "data")) {
            const Values& after = present(row, "data");
            const Values& olds = present(message[1], "old");
            Values before = present(index < olds.size() ? olds[index++] : Value(), "old");
            for (std::size_t column = 0; column < before.size(); ++column) {
                if (!changed.contains(m_names[column]))
                    before[column] = after[column];
            }
            addRow(RowKind::UpdateBefore, before, message, rows);
            addRow(RowKind::UpdateAfter, after, message, rows);
        }
    }

    std::vector<std::string> m_names;
    std::vector<std::pair<std::string, std::unique_ptr<RE2>>> m_filters;
    std::optional<JsonFormat> m_json;
};

} // namespace

std::unique_ptr<MessageFormat> makeDebeziumFormat(const FormatSettings& settings, JsonRules rules) {
    return std::make_unique<DebeziumFormat>(settings, std::move(rules));
}

std::unique_ptr<MessageFormat> makeCanalFormat(const FormatSettings& settings) {
    return std::make_unique<CanalFormat>(settings);
}

} // namespace tidemark
