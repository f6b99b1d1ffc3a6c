#pragma once

#include <QString>

#include <string_view>

namespace tidemark {

inline QString formText(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// Wraps, and shows markup as it is written.
inline QString formToolTip(const QString& text) {
    return "<p>" + text.toHtmlEscaped().replace('\n', "<br>") + "</p>";
}

} // namespace tidemark
