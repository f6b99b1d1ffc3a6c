#pragma once

#include "syntax/tokens.h"

#include <QPlainTextEdit>
#include <QSyntaxHighlighter>

namespace tidemark {

/// Colours the keywords, texts, numbers and comments in an editor.
class SqlHighlighter : public QSyntaxHighlighter {
public:
    SqlHighlighter(QPlainTextEdit& editor, syntax::Dialect dialect)
        : QSyntaxHighlighter(editor.document()), m_editor(editor), m_dialect(dialect) {}

protected:
    void highlightBlock(const QString& text) override;

private:
    bool isKeyword(const syntax::Token& word) const;

    const QPlainTextEdit& m_editor;
    syntax::Dialect m_dialect;
};

} // namespace tidemark
