#include "panels/rich_text.h"

namespace tidemark {
namespace {

QString cell(const std::string& text, const QString& attributes) {
    return "<td " + attributes + ">" + QString::fromStdString(text).toHtmlEscaped() + "</td>";
}

QString colored(const QColor& color) {
    return "style='color:" + color.name() + "'";
}

} // namespace

QString factsHtml(const std::vector<Fact>& facts, const Theme& theme) {
    QString html = "<table width='100%' cellspacing='0' cellpadding='2'>";
    for (const Fact& fact : facts)
        html += "<tr>" + cell(fact.label, colored(theme.muted)) + cell(fact.value, "align='right'") + "</tr>";
    return html + "</table>";
}

QString tableHtml(const TextTable& table, const Theme& theme) {
    QString html = "<p style='margin-bottom:2px'><b>" + QString::fromStdString(table.title).toHtmlEscaped() +
                   "</b></p><table width='100%' cellspacing='0' cellpadding='2'><tr>";
    for (const std::string& column : table.columns)
        html += cell(column, colored(theme.muted));
    for (const std::vector<std::string>& row : table.rows) {
        html += "</tr><tr>";
        for (const std::string& text : row)
            html += cell(text, {});
    }
    return html + "</tr></table>";
}

} // namespace tidemark
