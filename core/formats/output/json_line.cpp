#include "formats/output/json_line.h"

#include "formats/output/escaping.h"

namespace tidemark {

JsonLine::JsonLine(const OutputContext& context, std::string_view type) : m_context(context) {
    m_text.reserve(384);
    text("type", type);
}

void JsonLine::beginField(std::string_view name) {
    if (m_text.back() != '{' && m_text.back() != '[')
        m_text += ',';
    if (m_closers.back() == '}') {
        appendJsonString(m_text, name);
        m_text += ':';
    }
}

JsonLine& JsonLine::text(std::string_view name, std::optional<std::string_view> value) {
    if (!value)
        return literal(name, "null");
    beginField(name);
    appendJsonString(m_text, *value);
    return *this;
}

JsonLine& JsonLine::number(std::string_view name, std::int64_t value) {
    return literal(name, std::to_string(value));
}

JsonLine& JsonLine::literal(std::string_view name, std::string_view json) {
    beginField(name);
    m_text += json;
    return *this;
}

JsonLine& JsonLine::time(std::string_view name, Timestamp value) {
    if (!isFinite(value))
        return literal(name, "null");
    const std::string shown = m_context.time(value);
    return m_context.options.times == TimeStyle::Iso ? text(name, shown) : literal(name, shown);
}

JsonLine& JsonLine::cell(std::string_view name, Cell value) {
    if (value.isMissing())
        return literal(name, "null");
    const std::string shown = m_context.value(value);
    return value.isNumber() || m_context.names.text(value.text()).isLiteral ? literal(name, shown) : text(name, shown);
}

JsonLine& JsonLine::key(KeyId key) {
    beginObject("key");
    const std::vector<KeyPart> parts = m_context.names.keyParts(key);
    for (std::size_t index = 0; index < parts.size(); ++index)
        text(m_context.scenario.groupBy[index], parts[index]);
    return end();
}

JsonLine& JsonLine::bounds(const TimeSpan& window) {
    return time("start", window.start).time("end", window.end);
}

JsonLine& JsonLine::values(std::string_view name, const std::vector<Cell>& cells) {
    beginObject(name);
    for (std::size_t index = 0; index < cells.size(); ++index)
        cell(m_context.scenario.policy.aggregates[index].name, cells[index]);
    return end();
}

JsonLine& JsonLine::beginObject(std::string_view name) {
    literal(name, "{");
    m_closers += '}';
    return *this;
}

JsonLine& JsonLine::beginArray(std::string_view name) {
    literal(name, "[");
    m_closers += ']';
    return *this;
}

JsonLine& JsonLine::end() {
    m_text += m_closers.back();
    m_closers.pop_back();
    return *this;
}

void JsonLine::writeTo(std::ostream& out) {
    while (!m_closers.empty())
        end();
    m_text += '\n';
    out << m_text;
}

} // namespace tidemark
