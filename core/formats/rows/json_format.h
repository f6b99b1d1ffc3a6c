#pragma once

#include "formats/rows/json_tokens.h"
#include "formats/rows/message_format.h"
#include "formats/rows/written_values.h"

namespace tidemark {

/// How JSON becomes typed values.
struct JsonRules {
    TimeStandard standard = TimeStandard::Sql;
    /// A value that does not fit its column is NULL.
    bool ignoresErrors = false;
    bool needsAllFields = false;
    /// Flink parses the whole message first, and not token by token. The two ways differ in small things.
    bool readsTree = false;
    bool cutsToMillis = true;
    /// Where the script sets the standard of timestamps, for a message.
    std::string standardKey;
    /// It is set for JSON that Tidemark made of another format, which need not be written as Flink's.
    std::optional<LooseValues> loose;

    JsonRules() = default;
    /// Reads the options that all of Flink's JSON formats have. Throws `ScriptError`.
    explicit JsonRules(const FormatSettings& settings);
};

/// Flink's format `json`. A message is an object, or an array of them.
class JsonFormat final : public MessageFormat {
public:
    JsonFormat(DataType row, JsonRules rules);

    void read(std::string_view message, ChangeList& rows) const override;
    /// Reads the value that starts at this token, and stops at its last.
    Value readValue(JsonTokens& tokens, const DataType& type, std::string_view name) const;

private:
    void readRow(JsonTokens& tokens, ChangeList& rows) const;
    void readFields(JsonTokens& tokens, const DataType& type, Values& row) const;
    Value readCollection(JsonTokens& tokens, const DataType& type, std::string_view name) const;
    std::optional<Value> readScalar(const JsonTokens& tokens, const DataType& type) const;
    std::optional<Value> readLoosely(JsonTokens& tokens, const DataType& type, std::string_view name) const;
    std::string compactText(JsonTokens& tokens) const;
    Value misfit(JsonTokens& tokens, const DataType& type, std::string_view name) const;

    DataType m_row;
    JsonRules m_rules;
    /// Flink then parses every fraction as a decimal.
    bool m_hasDecimals;
};

// These throw `ScriptError`.

std::unique_ptr<MessageFormat> makeJsonFormat(const FormatSettings& settings);
std::unique_ptr<MessageFormat> makeDebeziumFormat(const FormatSettings& settings, JsonRules rules);
std::unique_ptr<MessageFormat> makeCanalFormat(const FormatSettings& settings);

} // namespace tidemark
