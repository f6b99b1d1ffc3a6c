#include "formats/rows/table_format.h"

#include "model/text.h"

#include <absl/strings/str_split.h>

#include <algorithm>
#include <numeric>

namespace tidemark {
namespace {

DataType rowOfColumns(const TablePlan& table, const ColumnList& columns, std::string_view namePrefix = {}) {
    DataType row{TypeKind::Row};
    for (const std::size_t index : columns) {
        const Column& column = table.physical[index];
        row.names.push_back(column.name.substr(column.name.starts_with(namePrefix) ? namePrefix.size() : 0));
        row.parts.push_back(column.type);
    }
    return row;
}

ColumnList allColumnsOf(const TablePlan& table) {
    ColumnList columns(table.physical.size());
    std::iota(columns.begin(), columns.end(), 0);
    return columns;
}

bool storesRows(const JobPlan& job) {
    return std::ranges::any_of(job.stages, [](const StagePlan& stage) {
        constexpr auto kPlain = std::to_array<std::string_view>({"source", "filter", "union", "unnest", "sink"});
        return std::ranges::find(kPlain, stage.kind()) == kPlain.end();
    });
}

JsonRules looseRulesOf(const InputSettings& input) {
    JsonRules rules;
    rules.ignoresErrors = std::ranges::any_of(tableOf(input).options, [](const auto& option) {
        return option.first.ends_with(".ignore-parse-errors") && lowerCase(option.second.value) == "true";
    });
    rules.loose.emplace(input.fields, input.source.job->zone);
    return rules;
}

/// A line of `kcat -J` has the message as text, or as JSON if kcat has decoded it.
bool isOfKcat(const RawRecord& record) {
    return record.envelope.offset && record.text.starts_with(R"({"topic":)") &&
           record.text.find(R"("tstype":)") != std::string_view::npos;
}

} // namespace

const TablePlan& tableOf(const InputSettings& input) {
    static const TablePlan kUnread;
    const std::vector<TablePlan>& tables = input.source.job->tables;
    const auto table = std::ranges::find(tables, input.name, &TablePlan::name);
    return table == tables.end() ? kUnread : *table;
}

bool isBinaryFormat(std::string_view format) {
    return format.starts_with("avro") || format.starts_with("proto") || format.ends_with("-registry") ||
           format == "parquet" || format == "orc";
}

TableFormat::TableFormat(const InputSettings& input)
    : m_job(input.source.job), m_table(tableOf(input)), m_allColumns(allColumnsOf(m_table)),
      m_looseRules(looseRulesOf(input)), m_byNames(rowOfColumns(m_table, m_allColumns), m_looseRules) {
    const bool isByFormat = input.fields.readBy == ReadBy::Format;
    if (isByFormat) {
        m_value = makeFormat(m_table.options.contains("value.format") ? "value.format" : "format", m_allColumns);
        m_isLooseInFiles = m_table.format().empty();
        chooseKey();
    } else {
        m_value = std::make_shared<JsonFormat>(m_byNames);
    }
    m_metadata = MetadataColumns(m_table, m_value->metadata, isByFormat && !m_isLooseInFiles);
}

/// `key` is the option that names it.
std::unique_ptr<MessageFormat> TableFormat::makeFormat(const std::string& key, const ColumnList& columns,
                                                       std::string_view namePrefix) const {
    const std::string name(m_table.option(key, "json"));
    const auto option = m_table.options.find(key);
    const FormatSettings settings{m_table, key.substr(0, key.rfind("format")) + name + ".",
                                  option == m_table.options.end() ? m_table.span : option->second.span,
                                  rowOfColumns(m_table, columns, namePrefix), storesRows(*m_job)};
    if (name == "json")
        return makeJsonFormat(settings);
    if (name == "csv")
        return makeCsvFormat(settings);
    if (name == "raw")
        return makeRawFormat(settings);
    if (name == "canal-json")
        return makeCanalFormat(settings);
    if (name == "debezium-json") {
        settings.allowOnly({"ignore-parse-errors", "timestamp-format.standard", "schema-include"});
        return makeDebeziumFormat(settings, JsonRules(settings));
    }
    if (name == "debezium-avro-confluent")
        return makeDebeziumFormat(settings, m_looseRules);
    if (!isBinaryFormat(name))
        refuseAt(settings.span,
                 "Tidemark cannot read the format '{}'. It reads json, csv, raw, avro, avro-confluent, protobuf, "
                 "debezium-json, debezium-avro-confluent and canal-json.",
                 name);
    return std::make_unique<JsonFormat>(settings.row, m_looseRules);
}

void TableFormat::chooseKey() {
    if (!m_table.options.contains("key.format"))
        return;
    if (m_table.changes == TableChanges::Upserts)
        m_keyColumns = m_table.primaryKey;
    const auto fields = m_table.options.find("key.fields");
    if (m_keyColumns.empty() && fields != m_table.options.end()) {
        for (const absl::string_view field : absl::StrSplit(fields->second.value, ';')) {
            const std::string_view name = trimmed({field.data(), field.size()});
            const auto column = std::ranges::find(m_table.physical, name, &Column::name);
            if (column == m_table.physical.end())
                refuseAt(fields->second.span, "'key.fields' names `{}`, which is no stored column of the table.", name);
            m_keyColumns.push_back(static_cast<std::size_t>(column - m_table.physical.begin()));
        }
    }
    const bool isOnlyInKey = lowerCase(m_table.option("value.fields-include")) == "except_key";
    if (m_keyColumns.empty() || (!isOnlyInKey && m_table.changes != TableChanges::Upserts))
        return;
    m_key = makeFormat("key.format", m_keyColumns, m_table.option("key.fields-prefix"));
    std::ranges::copy_if(m_allColumns, std::back_inserter(m_restColumns),
                         [&](std::size_t column) { return std::ranges::count(m_keyColumns, column) == 0; });
    if (isOnlyInKey)
        m_rest = makeFormat(m_table.options.contains("value.format") ? "value.format" : "format", m_restColumns);
}

void TableFormat::readMessage(const RawRecord& record, ChangeList& rows) const {
    if (!record.fault.empty())
        throwUnreadable("{}", record.fault);
    const Envelope& envelope = record.envelope;
    const bool deletes = envelope.isTombstone && m_table.changes == TableChanges::Upserts;
    if (deletes && !envelope.key)
        throwUnreadable("it deletes a row, but has no key to say which");
    if (deletes && (!m_key || isKeyWholeRow(*envelope.key)))
        (isBinaryFormat(m_table.format()) || m_table.format() == "json" ? *m_value : m_byNames)
            .read(*envelope.key, rows);
    else if (deletes || (m_rest && envelope.key))
        readWithKey(record, rows);
    else
        readValue(m_isLooseInFiles && !envelope.partition ? m_byNames : *m_value, record, rows);
}

/// A dump may have a key as JSON of the row's columns, whatever its format was.
bool TableFormat::isKeyWholeRow(std::string_view key) const {
    try {
        return JsonTokens(key).findMember(m_table.physical[m_keyColumns.front()].name);
    } catch (const UnreadableMessage&) {
        return false;
    }
}

void TableFormat::readValue(const MessageFormat& format, const RawRecord& record, ChangeList& rows) const {
    if (record.envelope.isTombstone) {
        format.readNothing(rows);
    } else if (!isOfKcat(record)) {
        format.read(record.text, rows);
    } else if (JsonTokens line(record.text); line.findMember("payload")) {
        format.read(line.token() == JsonToken::Text ? line.text() : line.skipValue(), rows);
    }
}

void TableFormat::readWithKey(const RawRecord& record, ChangeList& rows) const {
    ChangeList keys;
    ChangeList rests;
    try {
        m_key->read(*record.envelope.key, keys);
    } catch (const UnreadableMessage& error) {
        if (!m_key->skipsUnreadable)
            throw JobFailure{fmt::format("The record's key cannot be read: {}.", error.reason)};
    }
    if (record.envelope.isTombstone && m_table.changes == TableChanges::Upserts)
        rests.add(RowKind::Delete, m_restColumns.size());
    else
        readValue(*m_rest, record, rests);
    for (const Change& rest : rests.all()) {
        for (const Change& key : keys.all()) {
            Values& row = rows.add(rest.kind, m_allColumns.size());
            for (std::size_t index = 0; index < m_keyColumns.size(); ++index)
                row[m_keyColumns[index]] = key.values[index];
            for (std::size_t index = 0; index < m_restColumns.size(); ++index)
                row[m_restColumns[index]] = rest.values[index];
            row.insert(row.end(), rest.values.begin() + std::ssize(m_restColumns), rest.values.end());
        }
    }
}

void TableFormat::readCells(std::span<const FieldValue> cells, DateOrder order, ChangeList& rows) const {
    Values& row = rows.add(RowKind::Insert, cells.size());
    for (std::size_t index = 0; index < cells.size(); ++index) {
        const auto& [name, type] = m_table.physical[index];
        if (cells[index].isNull())
            continue;
        std::optional<Value> value = m_looseRules.loose->read(cells[index], type, order);
        if (!type.parts.empty() && cells[index].text.find_first_of("{[") == 0) {
            JsonTokens tokens(cells[index].text);
            value = m_byNames.readValue(tokens, type, name);
        }
        if (!value && !m_looseRules.ignoresErrors)
            throwUnreadable("{}", describeMisfit(name, cells[index].text, type));
        row[index] = value.value_or(Value());
        cutToMillis(row[index], type);
    }
}

void TableFormat::complete(const RawRecord& record, Timestamp arrival, std::span<Change> rows) const {
    for (Change& row : rows) {
        if (m_table.changes == TableChanges::Upserts)
            row.kind = record.envelope.isTombstone ? RowKind::Delete : RowKind::UpdateAfter;
        if (!m_table.metadata.empty())
            m_metadata.fill(record, arrival, m_job->zone, row.values);
    }
}

} // namespace tidemark
