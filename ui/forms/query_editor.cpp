#include "forms/query_editor.h"

#include "forms/form_note.h"
#include "forms/sql_highlighter.h"
#include "sql/guarded_database.h"
#include "state/theme.h"

#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFontDatabase>
#include <QMenu>
#include <QPushButton>
#include <QRegularExpression>
#include <QSyntaxHighlighter>

namespace tidemark {
namespace {

QString sqlName(const QString& name) {
    const bool isPlain = name.contains(QRegularExpression("^[A-Za-z_]\\w*$")) && !isQueryKeyword(name.toStdString());
    return isPlain ? name : '"' + QString(name).replace('"', "\"\"") + '"';
}

} // namespace

QueryEditor::QueryEditor(EditorHooks hooks, QWidget* parent)
    : QPlainTextEdit(parent), m_hooks(std::move(hooks)), m_button(new QPushButton(parent)),
      m_highlighter(new SqlHighlighter(*this, syntax::Dialect::Sqlite)) {
    setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    setTabChangesFocus(true);
    setUndoRedoEnabled(false);
    setFixedHeight(fontMetrics().height() * 9 + 12);
    m_button->setObjectName("join.button");
    m_button->setAccessibleName(tr("SQL join: start one, or insert a table or column"));
    setTabOrder(m_button, this);
    connect(m_button, &QPushButton::clicked, this, [this] { m_text.isEmpty() ? startQuery() : offerColumns(); });
    connect(this, &QPlainTextEdit::textChanged, this, [this] {
        if (std::exchange(m_text, toPlainText()) != toPlainText())
            m_hooks.commit(m_text);
    });
}

QWidget* QueryEditor::companion() {
    return m_button;
}

void QueryEditor::display(const QString& given, const QString& /*byDefault*/) {
    if (given.trimmed() != m_text.trimmed())
        setPlainText(m_text = given);
    setVisible(!given.isEmpty() || hasFocus());
    m_button->setText(given.isEmpty() ? tr("Add a query") : tr("Edit ▾"));
}

void QueryEditor::markError(const QString& message) {
    m_error = message;
    const QRegularExpressionMatch place = QRegularExpression(R"(^line (\d+), column (\d+))").match(message);
    QList<QTextEdit::ExtraSelection> marks;
    if (place.hasMatch()) {
        QTextEdit::ExtraSelection& mark = marks.emplace_back();
        mark.cursor = QTextCursor(document()->findBlockByNumber(place.captured(1).toInt() - 1));
        mark.cursor.movePosition(QTextCursor::Right, QTextCursor::MoveAnchor, place.captured(2).toInt() - 1);
        mark.cursor.movePosition(QTextCursor::EndOfWord, QTextCursor::KeepAnchor);
        mark.format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
        mark.format.setUnderlineColor(Theme(palette()).lost);
    }
    setExtraSelections(marks);
}

void QueryEditor::changeEvent(QEvent* event) {
    QPlainTextEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        m_highlighter->rehighlight();
}

void QueryEditor::startQuery() {
    const QMap<QString, QStringList> tables = m_hooks.knownTables();
    const QStringList names = tables.keys();
    QString query = "SELECT *\nFROM " + sqlName(names.value(0));
    if (names.size() > 1) {
        const QStringList own = tables[names[0]];
        const auto isKey = [&](const QString& column) {
            return tables[names[1]].contains(column) &&
                   column.contains(
                       QRegularExpression("id$|key|device|name", QRegularExpression::CaseInsensitiveOption));
        };
        const auto shared = std::ranges::find_if(own, isKey);
        query += "\nJOIN " + sqlName(names[1]) + (shared != own.end() ? " USING (" + sqlName(*shared) + ")" : "");
    }
    show();
    setFocus();
    insertPlainText(query);
}

/// The results follow what is typed there.
void QueryEditor::enlarge() {
    auto* dialog = new QDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("SQL join"));
    dialog->setFont(parentWidget()->font());
    auto* large = new QPlainTextEdit(m_text);
    large->setFont(font());
    new SqlHighlighter(*large, syntax::Dialect::Sqlite);
    auto* problem = new FormNote(dialog);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    auto* layout = new QVBoxLayout(dialog);
    for (QWidget* part : std::initializer_list<QWidget*>{large, problem, buttons})
        layout->addWidget(part);
    connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    connect(large, &QPlainTextEdit::textChanged, dialog, [this, large, problem] {
        setPlainText(large->toPlainText());
        problem->say(m_error, FormNote::Tone::Error);
    });
    dialog->resize(760, 320);
    dialog->open();
}

void QueryEditor::offerColumns() {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    const auto offer = [this](QMenu& into, const QString& name) {
        into.addAction(QString(name).replace('&', "&&"), this, [this, name] {
            setFocus();
            insertPlainText(sqlName(name));
        });
    };
    menu->addAction(tr("Edit in a Large Window"), this, &QueryEditor::enlarge);
    menu->addSeparator();
    const QMap<QString, QStringList> tables = m_hooks.knownTables();
    for (auto table = tables.begin(); table != tables.end(); ++table) {
        QMenu* submenu = menu->addMenu(QString(table.key()).replace('&', "&&"));
        offer(*submenu, table.key());
        submenu->addSeparator();
        for (const QString& column : table.value())
            offer(*submenu, column);
    }
    menu->popup(m_button->mapToGlobal(m_button->rect().bottomLeft()));
}

} // namespace tidemark
