#include "docs/manual.h"

#include "support/source_path.h"

#include <QDir>
#include <QRegularExpression>

namespace tidemark {

QStringList manualPages() {
    QStringList pages{"README.md"};
    for (const QString& name : QDir(fullPath("docs")).entryList({"*.md"}))
        pages << "docs/" + name;
    return pages;
}

QString fullPath(const QString& relative) {
    return QString::fromStdString(sourcePath(relative.toStdString()));
}

QString readText(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
}

std::vector<CodeBlock> codeBlocks(const QString& markdown) {
    const QRegularExpression fence(R"(^( *)(```+|~~~+)(\S*) *(\S*).*\n((?:.*\n)*?) *\2 *$)",
                                   QRegularExpression::MultilineOption);
    std::vector<CodeBlock> blocks;
    for (const QRegularExpressionMatch& match : fence.globalMatch(markdown)) {
        const QRegularExpression indent("^" + match.captured(1), QRegularExpression::MultilineOption);
        blocks.push_back({.line = static_cast<int>(markdown.left(match.capturedStart()).count('\n')) + 1,
                          .language = match.captured(3),
                          .fileName = match.captured(4),
                          .text = match.captured(5).remove(indent)});
    }
    return blocks;
}

QStringList captures(const QString& text, const QString& pattern) {
    const QRegularExpression expression(pattern, QRegularExpression::MultilineOption);
    QStringList found;
    for (const QRegularExpressionMatch& match : expression.globalMatch(text))
        found << match.captured(1);
    return found;
}

bool matches(const QString& text, const QString& pattern) {
    return text.contains(QRegularExpression(pattern));
}

} // namespace tidemark
