#include "lessons/lesson_form.h"

#include "formats/scenario/setting_text.h"
#include "forms/form_text.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <nlohmann/json.hpp>

namespace tidemark {
namespace {

/// How a field is typed, and what that becomes in the file.
enum class Shape { Line, Moment, Target, Fact, Text, Lines, Edits, Goals };

struct LessonField {
    const char* key;
    const char* label;
    Shape shape;
    const char* example;
};

std::vector<LessonField> fieldsOf(LessonForm::Page page) {
    using enum Shape;
    const LessonField say{"say", "Text", Text, "Write *emphasis*, **bold**, `code`, and facts such as {time A}."};
    const LessonField show{"show", "Show under the text, one a line", Lines, "results\nwindow.size"};
    const LessonField set{"set", "Change from here on, one a line", Edits, "allowed_lateness = 2s"};
    const LessonField point{"point", "Point at", Target, ""};
    switch (page) {
    case LessonForm::Page::Title:
        return {{"title", "Title", Line, ""},
                {"summary", "Summary", Text, "One sentence."},
                {"ending", "Last words, after the exercise", Text, ""}};
    case LessonForm::Page::Recap:
        return {{"recap", "What to remember, one point a line", Lines,
                 "A window fires when the watermark reaches its end."}};
    case LessonForm::Page::Exercise:
        return {say,
                {"sliders", "Sliders, one a line", Lines, "allowed_lateness"},
                {"goals", "Goals, each with its check", Goals, "Nothing is lost | lost = 0"},
                {"solution", "Solution, one setting a line", Edits, "allowed_lateness = 5s"},
                set,
                show,
                point};
    default:
        return {say,
                {"stop", "Stop the playhead", Moment, ""},
                point,
                {"ask", "Question", Line, "What will become of A?"},
                {"answer", "The fact that answers it", Fact, "fate A"},
                {"correct", "Or else the right choice", Line, ""},
                {"choices", "Other choices, one a line", Lines, ""},
                {"reveal", "After the answer, play to", Moment, ""},
                {"then", "Why that is the answer", Text, ""},
                set,
                show,
                {"teaches", "New words, one a line", Lines, ""}};
    }
}

QString textOfField(Shape shape, const Json& value) {
    if (!value.is_structured())
        return value.is_null() ? QString() : formText(plainText(value));
    QStringList lines;
    for (const auto& [key, entry] : value.items()) {
        const auto textAt = [&entry = entry](const char* name) { return plainText(entry.value(name, Json(""))); };
        lines << formText(shape == Shape::Edits ? key + " = " + (entry.is_null() ? "" : plainText(entry))
                          : entry.is_object()   ? textAt("say") + " | " + textAt("check")
                                                : plainText(entry));
    }
    return lines.join('\n');
}

/// A line that is only half typed is kept too. The lesson then has a fault, which the editor names.
Json valueOfField(Shape shape, const QString& text) {
    if (text.trimmed().isEmpty())
        return {};
    if (shape < Shape::Lines)
        return text.toStdString();
    Json value;
    for (const QString& line : text.split('\n')) {
        const auto part = [&](char separator, int from, int to) {
            return line.section(separator, from, to).trimmed().toStdString();
        };
        if (line.trimmed().isEmpty())
            continue;
        if (shape == Shape::Edits)
            value[part('=', 0, 0)] = part('=', 1, -1);
        else
            value.push_back(shape == Shape::Goals ? Json{{"say", part('|', 0, 0)}, {"check", part('|', 1, -1)}}
                                                  : Json(line.trimmed().toStdString()));
    }
    return value;
}

QStringList proposalsFor(Shape shape, const LessonForm::Proposals& known) {
    if (shape == Shape::Fact)
        return known.facts;
    QStringList proposals = shape == Shape::Moment ? QStringList{"start", "end"} : QStringList{"watermark"};
    for (const QString& label : known.labels)
        proposals << (shape == Shape::Moment ? QStringList{"before " + label, "after " + label}
                                             : QStringList{label, "window " + label});
    return proposals;
}

QWidget* makeField(const LessonField& field, const QString& text, const LessonForm::Proposals& proposals,
                   const std::function<void(const QString&)>& onEdit) {
    if (field.shape == Shape::Line) {
        auto* line = new QLineEdit(text);
        line->setPlaceholderText(field.example);
        QObject::connect(line, &QLineEdit::textChanged, onEdit);
        return line;
    }
    if (field.shape < Shape::Text) {
        auto* box = new QComboBox;
        box->setEditable(true);
        box->setCompleter(nullptr);
        box->setFocusPolicy(Qt::StrongFocus);
        box->addItems(proposalsFor(field.shape, proposals));
        box->setEditText(text);
        box->lineEdit()->setPlaceholderText(field.example);
        QObject::connect(box, &QComboBox::editTextChanged, onEdit);
        return box;
    }
    auto* area = new QPlainTextEdit(text);
    area->setPlaceholderText(field.example);
    area->setTabChangesFocus(true);
    area->setFixedHeight(area->fontMetrics().height() * (field.shape == Shape::Text ? 6 : 3) + 12);
    QObject::connect(area, &QPlainTextEdit::textChanged, [area, onEdit] { onEdit(area->toPlainText()); });
    return area;
}

} // namespace

LessonForm::LessonForm() {
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

void LessonForm::display(Page page, const Json& owner, const Proposals& proposals) {
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(0, 0, 4, 0);
    column->setSpacing(2);
    for (const LessonField& field : fieldsOf(page)) {
        const QString text = textOfField(field.shape, owner.contains(field.key) ? owner[field.key] : Json());
        QWidget* control = makeField(field, text, proposals, [this, field](const QString& typed) {
            emit edited(field.key, valueOfField(field.shape, typed));
        });
        control->setObjectName(QString("lesson.") + field.key + ".field");
        control->setAccessibleName(tr(field.label));
        column->addSpacing(4);
        column->addWidget(new QLabel(tr(field.label)));
        column->addWidget(control);
    }
    column->addStretch(1);
    setWidget(content);
}

} // namespace tidemark
