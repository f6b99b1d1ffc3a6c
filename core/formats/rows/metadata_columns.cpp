#include "formats/rows/metadata_columns.h"

#include "formats/output/escaping.h"
#include "formats/rows/json_tokens.h"
#include "language/functions.h"

#include <algorithm>

namespace tidemark {
namespace {

struct RecordMetadata {
    std::string_view key;
    DataType type;
    Value (*read)(const RawRecord& record, Timestamp arrival);
};

Value timestampOfRecord(const RawRecord& record, Timestamp arrival) {
    const Timestamp time = isFinite(record.envelope.timestamp) ? record.envelope.timestamp : arrival;
    return isFinite(time) ? Value::ofMillis(floorDiv(toMicros(time), kMillisecond.count())) : Value();
}

Value headersOfRecord(const RawRecord& record, Timestamp /*arrival*/) {
    Values entries;
    JsonTokens tokens(record.envelope.headers.empty() ? "{}" : record.envelope.headers);
    while (tokens.next() == JsonToken::Name) {
        entries.push_back(Value::ofText(std::string(tokens.text())));
        entries.push_back(tokens.next() == JsonToken::Null ? Value() : Value::ofText(unspellBytes(tokens.text())));
        tokens.skipValue();
    }
    return Value::ofList(std::move(entries));
}

Value unknownOfRecord(const RawRecord& /*record*/, Timestamp /*arrival*/) {
    return {};
}

std::vector<RecordMetadata> recordMetadata() {
    const DataType text = DataType::string();
    const DataType bytes{TypeKind::Bytes, DataType::kUnlimited};
    return {
        {"timestamp", {TypeKind::TimestampLtz, 3}, timestampOfRecord},
        {"topic", text,
         [](const RawRecord& record, Timestamp) {
             return Value::ofText(std::string(record.envelope.topic.value_or("")));
         }},
        {"partition",
         {TypeKind::Int},
         [](const RawRecord& record, Timestamp) { return Value::ofWhole(record.envelope.partition.value_or(0)); }},
        {"offset",
         {TypeKind::BigInt},
         [](const RawRecord& record, Timestamp) {
             return Value::ofWhole(record.envelope.offset.value_or(record.line - 1));
         }},
        {"headers", {.kind = TypeKind::Map, .parts = {text, bytes}}, headersOfRecord},
    };
}

} // namespace

MetadataColumns::MetadataColumns(const TablePlan& table, const std::vector<Column>& ofMessages, bool isReal)
    : m_physicalCount(table.physical.size()) {
    const std::vector<RecordMetadata> known = recordMetadata();
    for (const auto& [key, declared] : table.metadata) {
        Part& part = m_parts.emplace_back();
        DataType type = declared;
        if (const auto own = std::ranges::find(ofMessages, key, &Column::name); own != ofMessages.end()) {
            part.column = m_physicalCount + static_cast<std::size_t>(own - ofMessages.begin());
            type = own->type;
        } else if (const auto found = std::ranges::find(known, key, &RecordMetadata::key); found != known.end()) {
            part.ofRecord = found->read;
            type = found->type;
        } else if (isReal) {
            refuseAt(table.span,
                     "Tidemark cannot give the table `{}` the metadata '{}'. Remove that column, or give the table a "
                     "file with a header, or made-up rows.",
                     table.name, key);
        } else {
            part.ofRecord = declared.isTimestamp() ? timestampOfRecord : unknownOfRecord;
            type = declared.isTimestamp() ? known.front().type : declared;
        }
        part.cast = bindCast(Expression::ofColumn(0, type), declared, table.span);
    }
}

void MetadataColumns::fill(const RawRecord& record, Timestamp arrival, const absl::TimeZone& zone, Values& row) const {
    const std::size_t read = row.size();
    for (const Part& part : m_parts) {
        const Value value = part.ofRecord != nullptr ? part.ofRecord(record, arrival)
                            : part.column < read     ? row[part.column]
                                                     : Value();
        row.push_back(value.isNull() ? value : part.cast.evaluate({{&value, 1}, zone}));
    }
    row.erase(row.begin() + static_cast<std::ptrdiff_t>(m_physicalCount),
              row.begin() + static_cast<std::ptrdiff_t>(read));
}

} // namespace tidemark
