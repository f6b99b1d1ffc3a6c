#pragma once

#include <QString>

#include <map>
#include <string_view>

namespace tidemark {

struct JavaProperty {
    QString value;
    /// Where it starts.
    int line = 0;
    /// It has a Unicode escape without four hexadecimal digits, for which Java refuses the whole file.
    bool isMalformed = false;
};

/// Reads a file as `java.util.Properties` does. Its bytes are UTF-8 if they can be, and otherwise Latin-1.
std::map<QString, JavaProperty> readJavaProperties(std::string_view bytes);

} // namespace tidemark
