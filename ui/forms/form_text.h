#pragma once

#include <QStringList>

#include <string>
#include <string_view>
#include <vector>

namespace tidemark {

inline QString formText(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

inline QStringList toStringList(const std::vector<std::string>& texts) {
    QStringList list;
    for (const std::string& text : texts)
        list << formText(text);
    return list;
}

/// Wraps, and shows markup as it is written.
inline QString formToolTip(const QString& text) {
    return "<p>" + text.toHtmlEscaped().replace('\n', "<br>") + "</p>";
}

} // namespace tidemark
