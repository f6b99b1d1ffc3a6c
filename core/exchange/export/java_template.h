#pragma once

#include <map>
#include <set>
#include <string>

namespace tidemark::exporting {

/// The text of `programs/NAME.java.in`, or of such a file in Python or SQL.
std::string_view javaPart(std::string_view name);

/// Fills in the parts. They have `@VALUE@`, and lines of `#include part`, `#if feature`, `#else` and `#end`.
struct JavaTemplate {
    std::map<std::string, std::string, std::less<>> values;
    std::set<std::string, std::less<>> features;

    void enable(std::string_view feature, bool isOn = true);
    /// Fills in the template. A value that itself contains `@VALUE@` is left as it is.
    std::string expand(std::string_view part) const;
};

} // namespace tidemark::exporting
