#pragma once

#include "formats/output/escaping.h"
#include "formats/records/json_text.h"

#include <string>

namespace tidemark {

/// Writes the fields of one line as a JSON object.
class JsonObject {
public:
    void clear() { m_text.clear(); }
    bool empty() const { return m_text.empty(); }

    /// Starts a member, whose value the caller appends.
    std::string& member(std::string_view name) {
        m_text += m_text.empty() ? '{' : ',';
        appendJsonString(m_text, name);
        return m_text += ':';
    }

    void addText(std::string_view name, std::string_view value) { appendJsonString(member(name), value); }

    /// As a number if it is written like one.
    void add(std::string_view name, std::string_view value) {
        if (isJsonNumber(value))
            member(name) += value;
        else
            addText(name, value);
    }

    /// Valid until the next change.
    std::string_view finish() { return m_text += m_text.empty() ? "{}" : "}"; }

private:
    std::string m_text;
};

} // namespace tidemark
