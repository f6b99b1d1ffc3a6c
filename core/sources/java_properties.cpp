#include "sources/java_properties.h"

#include "formats/records/framing/transcoder.h"

#include <QRegularExpression>

namespace tidemark {
namespace {

bool isPropertyBlank(QChar c) {
    return c == ' ' || c == '\t' || c == '\f';
}

QStringView withoutLeadingBlanks(QStringView text) {
    return text.sliced(std::ranges::find_if_not(text, isPropertyBlank) - text.begin());
}

QString unescapedProperty(QStringView text, bool& isMalformed) {
    constexpr qsizetype kDigits = 4;
    const auto isHexadecimal = [](QChar c) { return QStringView(u"0123456789abcdefABCDEF").contains(c); };
    QString plain;
    for (qsizetype at = 0; at < text.size(); ++at) {
        if (text[at] != '\\' || at + 1 == text.size()) {
            plain += text[at];
        } else if (const qsizetype control = QStringView(u"tnrf").indexOf(text[++at]); control >= 0) {
            plain += QStringView(u"\t\n\r\f")[control];
        } else if (const QStringView digits = text.mid(at + 1, kDigits);
                   text[at] == 'u' && std::ranges::count_if(digits, isHexadecimal) == kDigits) {
            plain += QChar(digits.toUShort(nullptr, 16));
            at += kDigits;
        } else {
            isMalformed = isMalformed || text[at] == 'u';
            plain += text[at];
        }
    }
    return plain;
}

/// The key ends at a blank, `=` or `:` that is not escaped.
void addProperty(QStringView text, int line, std::map<QString, JavaProperty>& properties) {
    qsizetype end = 0;
    while (end < text.size() && !isPropertyBlank(text[end]) && text[end] != '=' && text[end] != ':')
        end += text[end] == '\\' ? 2 : 1;
    QStringView value = withoutLeadingBlanks(text.mid(end));
    if (value.startsWith('=') || value.startsWith(':'))
        value = withoutLeadingBlanks(value.sliced(1));
    JavaProperty property{.line = line};
    const QString key = unescapedProperty(text.left(end), property.isMalformed);
    property.value = unescapedProperty(value, property.isMalformed);
    properties[key] = property;
}

} // namespace

std::map<QString, JavaProperty> readJavaProperties(std::string_view bytes) {
    static const QRegularExpression kLineEnd("\r\n|\r|\n");
    const QString text = isUtf8(bytes) ? QString::fromUtf8(bytes) : QString::fromLatin1(bytes);
    std::map<QString, JavaProperty> properties;
    QString joined;
    int number = 0;
    int start = 0;
    for (const QString& whole : text.split(kLineEnd)) {
        ++number;
        const QStringView line = withoutLeadingBlanks(whole);
        // A comment never goes on, even if it ends in a backslash.
        if (joined.isEmpty() && (line.startsWith('#') || line.startsWith('!')))
            continue;
        start = joined.isEmpty() ? number : start;
        const auto backslashes =
            std::find_if(line.rbegin(), line.rend(), [](QChar c) { return c != '\\'; }) - line.rbegin();
        joined += line.chopped(backslashes % 2);
        if (backslashes % 2 == 0 && !joined.isEmpty())
            addProperty(std::exchange(joined, {}), start, properties);
    }
    if (!joined.isEmpty())
        addProperty(joined, start, properties);
    return properties;
}

} // namespace tidemark
