#pragma once

#include "formats/output/result_writer.h"

#include <string>
#include <string_view>

namespace tidemark {

/// Builds one line of JSON output, field by field. Inside an array, names are left out.
class JsonLine {
public:
    JsonLine(const OutputContext& context, std::string_view type);

    JsonLine& text(std::string_view name, std::optional<std::string_view> value);
    JsonLine& number(std::string_view name, std::int64_t value);
    /// `json` is written as it stands.
    JsonLine& literal(std::string_view name, std::string_view json);
    JsonLine& time(std::string_view name, Timestamp value);
    JsonLine& cell(std::string_view name, Cell value);
    JsonLine& key(KeyId key);
    /// The fields `start` and `end`.
    JsonLine& bounds(const TimeSpan& window);
    JsonLine& values(std::string_view name, const std::vector<Cell>& cells);
    JsonLine& beginObject(std::string_view name = {});
    JsonLine& beginArray(std::string_view name);
    JsonLine& end();
    void writeTo(std::ostream& out);

private:
    void beginField(std::string_view name);

    const OutputContext& m_context;
    std::string m_text = "{";
    /// The brackets still to be closed.
    std::string m_closers = "}";
};

} // namespace tidemark
