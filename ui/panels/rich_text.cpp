#include "panels/rich_text.h"

#include <QRegularExpression>

namespace tidemark {
namespace {

QString cell(const std::string& text, const QString& attributes) {
    return "<td " + attributes + ">" + QString::fromStdString(text).toHtmlEscaped() + "</td>";
}

/// A label breaks lines only between words, and one long word would push a whole column out of view.
std::string breakable(const std::string& text) {
    static const QRegularExpression kLongWord(R"((\S{12})(?=\S{3}))");
    return QString::fromStdString(text).replace(kLongWord, "\\1\u200b").toStdString();
}

QString colored(const QColor& color) {
    return "style='color:" + color.name() + "'";
}

} // namespace

QString factsHtml(const std::vector<Fact>& facts, const Theme& theme) {
    QString html = "<table width='100%' cellspacing='0' cellpadding='2'>";
    for (const Fact& fact : facts)
        html += "<tr>" + cell(breakable(fact.label), colored(theme.muted)) +
                cell(breakable(fact.value), "align='right'") + "</tr>";
    return html + "</table>";
}

QString effectHtml(const TextTable& table, const Theme& theme) {
    const auto row = [](const std::vector<std::string>& cells, const QString& all, const QString& last) {
        return "<tr>" + cell(cells[0], all) + cell(cells[1], all + " align='right'") +
               cell(cells[2], last + " align='right'") + "</tr>";
    };
    QString html =
        "<table width='100%' cellspacing='0'>" + row(table.columns, colored(theme.muted), colored(theme.muted));
    for (const std::vector<std::string>& cells : table.rows)
        html += row(cells, {}, "style='font-weight:bold'");
    return html + "</table>";
}

QString differenceHtml(const std::string& difference, const Theme& theme) {
    QString rows;
    for (const QString& line : QString::fromStdString(difference).split('\n'))
        rows += QString("<tr style='color: %1'><td><b>%2</b>&nbsp;</td><td>%3</td></tr>")
                    .arg((line.startsWith('-') ? theme.muted : theme.text).name(), line.left(1),
                         line.mid(2).toHtmlEscaped());
    return "<table cellspacing=0>" + rows + "</table>";
}

QString tableHtml(const TextTable& table, const Theme& theme) {
    QString html = "<p style='margin-bottom:2px'><b>" + QString::fromStdString(table.title).toHtmlEscaped() +
                   "</b></p><table width='100%' cellspacing='0' cellpadding='2'><tr>";
    const auto alignmentOf = [&](std::size_t column) {
        return column > 0 && column + 1 == table.columns.size() ? " align='right'" : "";
    };
    for (std::size_t column = 0; column < table.columns.size(); ++column)
        html += cell(table.columns[column], colored(theme.muted) + alignmentOf(column));
    for (const std::vector<std::string>& row : table.rows) {
        html += "</tr><tr>";
        for (std::size_t column = 0; column < row.size(); ++column)
            html += cell(column == 0 ? breakable(row[column]) : row[column], alignmentOf(column));
    }
    return html + "</tr></table>";
}

} // namespace tidemark
