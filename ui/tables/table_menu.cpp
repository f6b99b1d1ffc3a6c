#include "tables/table_menu.h"

#include "analysis/ticket.h"
#include "forms/form_text.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>
#include <QRegularExpression>

namespace tidemark {

namespace {

void addFieldToggles(QMenu& menu, Workspace& workspace) {
    for (const QString& field : knownFields(workspace.link.frame())) {
        QAction* toggle =
            menu.addAction(QString(field).replace('&', "&&"), [&view = workspace.view, name = field.toStdString()] {
                std::vector<std::string> shown = view.request().shownFields;
                if (std::erase(shown, name) == 0)
                    shown.push_back(name);
                view.set(&ViewRequest::shownFields, shown);
            });
        toggle->setCheckable(true);
        toggle->setChecked(toStringList(workspace.view.request().shownFields).contains(field));
    }
}

} // namespace

QStringList knownFields(const Frame& frame) {
    QStringList fields;
    for (const InputProgress& input : frame.inputs)
        fields << toStringList(input.fields);
    fields.removeDuplicates();
    return fields;
}

void copyRows(const TablePage& page, int row, CopyFormat format) {
    TextTable table{.columns = page.columns};
    for (int index = 0; const TableRow& each : page.rows) {
        if (row < 0 || index == row)
            table.rows.push_back(each.cells);
        ++index;
    }
    const auto lineOf = [](const std::vector<std::string>& cells) {
        return toStringList(cells).replaceInStrings(QRegularExpression("[\t\r\n]"), " ").join('\t') + '\n';
    };
    QString text = lineOf(table.columns);
    for (const std::vector<std::string>& cells : table.rows)
        text += lineOf(cells);
    QApplication::clipboard()->setText(format == CopyFormat::Markdown ? formText(asMarkdown(table)) : text);
}

void narrowToRow(ViewState& view, const TableRow& row) {
    if (row.value)
        view.narrow(*row.value);
    else if (row.key)
        view.set(&ViewRequest::focusKey, row.key);
}

void fillTableMenu(QMenu& menu, Workspace& workspace, const TablePage& page, int row) {
    ViewState& view = workspace.view;
    if (row >= 0) {
        const TableRow& chosen = page.rows.at(static_cast<std::size_t>(row));
        menu.addAction(chosen.value ? QMenu::tr("&Only This Value") : QMenu::tr("&Only This Key"),
                       [&view, chosen] { narrowToRow(view, chosen); })
            ->setEnabled(chosen.key || chosen.value);
        menu.addAction(QMenu::tr("&Explain"), [&view, chosen] { view.reveal(chosen.target, chosen.time); })
            ->setEnabled(chosen.target != Selection());
        menu.addAction(QMenu::tr("&Copy the Row"), [page, row] { copyRows(page, row, CopyFormat::Text); });
    }
    menu.addAction(QMenu::tr("Copy the Rows in &View"), [page] { copyRows(page, -1, CopyFormat::Text); });
    menu.addAction(QMenu::tr("Copy Them as &Markdown"), [page] { copyRows(page, -1, CopyFormat::Markdown); });
    if (!workspace.document.hasJob() &&
        (page.kind == TableKind::Events || page.kind == TableKind::Dropped || page.kind == TableKind::Rejected))
        addFieldToggles(*menu.addMenu(QMenu::tr("Show a &Field")), workspace);
}

} // namespace tidemark
