#pragma once

#include <QString>
#include <QStringList>

#include <vector>

namespace tidemark {

/// A fenced block of a Markdown page.
struct CodeBlock {
    int line = 0;
    QString language;
    /// The word after the language, if any: the page's commands find the block in a file of that name.
    QString fileName;
    QString text;
};

/// `README.md` and every page under `docs`, relative to the source tree.
QStringList manualPages();
QString fullPath(const QString& relative);
/// Empty if there is no such file.
QString readText(const QString& path);

std::vector<CodeBlock> codeBlocks(const QString& markdown);
/// What the pattern's first group captures, at each match.
QStringList captures(const QString& text, const QString& pattern);
bool matches(const QString& text, const QString& pattern);

} // namespace tidemark
