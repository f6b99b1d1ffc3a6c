#include "forms/sql_highlighter.h"

#include "sql/guarded_database.h"
#include "state/theme.h"

#include <QRegularExpression>

namespace tidemark {

bool SqlHighlighter::isKeyword(const syntax::Token& word) const {
    if (m_dialect == syntax::Dialect::Sqlite)
        return isQueryKeyword(word.text);
    return syntax::isReserved(syntax::upperCase(word.text), m_dialect) ||
           word.is("WATERMARK VIEW TEMPORARY STRING TIMESTAMP_LTZ KEY ENFORCED METADATA VIRTUAL DESC ASC");
}

void SqlHighlighter::highlightBlock(const QString& text) {
    using Kind = syntax::TokenKind;
    const Theme theme(m_editor.palette());
    const QMap<Kind, QColor> colors{{Kind::Word, theme.textOf(Tone::Open)},
                                    {Kind::Text, theme.textOf(Tone::Good)},
                                    {Kind::Number, theme.textOf(Tone::Late)},
                                    {Kind::Comment, theme.muted}};
    // A text or a comment that an earlier line left open is opened again.
    const auto carried = static_cast<Kind>(std::max(previousBlockState(), 0));
    const std::string opening = carried == Kind::Comment ? "/* " : carried == Kind::Text ? "' " : "";
    // One byte for each character keeps the places the same.
    const std::string line = opening + QString(text).replace(QRegularExpression("[^ -~\\t]"), "x").toStdString();
    setCurrentBlockState(0);
    for (const syntax::Token& token : syntax::tokenize(line, m_dialect)) {
        const char first = line[token.span.begin];
        const Kind kind = token.kind != Kind::Unclosed ? token.kind
                          : first == '/'               ? Kind::Comment
                          : first == '\''              ? Kind::Text
                                                       : Kind::QuotedName;
        if (token.kind == Kind::Unclosed)
            setCurrentBlockState(static_cast<int>(kind));
        const int begin = std::max(static_cast<int>(token.span.begin) - static_cast<int>(opening.size()), 0);
        if (colors.contains(kind) && (kind != Kind::Word || isKeyword(token)))
            setFormat(begin, static_cast<int>(token.span.end - opening.size()) - begin, colors[kind]);
    }
}

} // namespace tidemark
