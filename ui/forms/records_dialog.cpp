#include "forms/records_dialog.h"

#include "forms/form_note.h"
#include "forms/form_text.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <nlohmann/json.hpp>

namespace tidemark {
namespace {

Expected<Json> readLines(const QString& text) {
    Json records = Json::array();
    int number = 0;
    for (const QString& line : text.split('\n')) {
        ++number;
        if (line.trimmed().isEmpty())
            continue;
        auto record = parseJson(line.toStdString());
        if (!record)
            return failure("Line {}: {}", number, formText(record.error().message).remove("line 1, ").toStdString());
        if (!record->is_object())
            return failure(R"(Line {}: a record is a JSON object, such as {{"ts": 1000}})", number);
        records.push_back(std::move(*record));
    }
    return records;
}

} // namespace

RecordsDialog::RecordsDialog(const Json& records, QWidget* parent) : QDialog(parent), m_lines(new QPlainTextEdit) {
    setWindowTitle(tr("Inline records"));
    resize(640, 420);
    QStringList lines;
    for (const Json& record : records)
        lines.append(formText(toJsonText(record)));
    m_lines->setPlainText(lines.join('\n'));
    m_lines->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    m_lines->setLineWrapMode(QPlainTextEdit::NoWrap);
    m_lines->setTabChangesFocus(true);
    m_lines->setAccessibleName(tr("Records"));

    auto* note = new FormNote;
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(new QLabel(tr("One JSON object per line, in the order of arrival:")));
    layout->addWidget(m_lines);
    layout->addWidget(note);
    layout->addWidget(buttons);

    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(m_lines, &QPlainTextEdit::textChanged, this, [this, note, buttons] {
        const auto read = readLines(m_lines->toPlainText());
        note->say(read ? QString() : formText(read.error().message), FormNote::Tone::Error);
        buttons->button(QDialogButtonBox::Ok)->setEnabled(read.has_value());
    });
}

Json RecordsDialog::records() const {
    return readLines(m_lines->toPlainText()).value_or(Json::array());
}

} // namespace tidemark
