#include "forms/text_editor.h"

#include "formats/scenario/setting_text.h"
#include "forms/form_text.h"

#include <QDir>
#include <QFileDialog>
#include <QMenu>
#include <QPainter>
#include <QScopedValueRollback>
#include <QStyleOptionFrame>
#include <QStylePainter>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace tidemark {
namespace {

/// Three dots or a chevron, in a grey that shows on light and dark fields.
QIcon pickerIcon(bool dots) {
    constexpr int kSize = 32;
    QPixmap picture(kSize, kSize);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(QColor(Qt::darkGray).lighter(110), dots ? 5 : 3, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    if (dots)
        painter.drawPoints(QPolygon({{7, 16}, {16, 16}, {25, 16}}));
    else
        painter.drawPolyline(QPolygon({{9, 13}, {16, 20}, {23, 13}}));
    painter.end();
    return picture;
}

bool namesFields(SettingKind kind) {
    return kind == SettingKind::Field || kind == SettingKind::FieldList || kind == SettingKind::Aggregates;
}

QString menuText(QString text) {
    return text.replace('&', "&&");
}

} // namespace

TextEditor::TextEditor(const Setting& setting, EditorHooks hooks, QWidget* parent)
    : QLineEdit(parent), m_setting(setting), m_hooks(std::move(hooks)) {
    setMaxLength(std::numeric_limits<int>::max());
    connect(this, &QLineEdit::textEdited, this, [this](const QString& value) {
        if (m_setting.reopens)
            m_hasUncommitted = true;
        else
            commit(value);
    });
    connect(this, &QLineEdit::editingFinished, this, [this] {
        if (std::exchange(m_hasUncommitted, false))
            commit(text());
        m_hooks.finish();
    });
    if (setting.kind == SettingKind::Path || namesFields(setting.kind))
        addPicker();
}

void TextEditor::display(const QString& given, const QString& byDefault) {
    // The word stands for the usual default, and an engine may have another.
    const bool hasWord = !m_setting.whenUnset.empty() && byDefault == formText(m_setting.byDefault);
    setPlaceholderText(hasWord ? formText(m_setting.whenUnset) : byDefault);
    setToolTip(formToolTip((given + "\n\n" + formText(m_setting.help)).trimmed()));
    if (namesFields(m_setting.kind))
        m_picker->setVisible(!m_hooks.knownFields().isEmpty());
    // What the user typed stays as typed, even if the document spells it another way.
    if (std::exchange(m_given, given) != given && !m_isCommitting)
        showGiven();
}

bool TextEditor::revert() {
    if (!m_hasUncommitted)
        return false;
    showGiven();
    return true;
}

/// A value that does not fit ends in an ellipsis, until it is edited.
void TextEditor::paintEvent(QPaintEvent* event) {
    constexpr int kIndent = 3;
    constexpr int kPickerWidth = 26;
    const bool hasPicker = m_picker != nullptr && m_picker->isVisible();
    const QRect room = rect().adjusted(kIndent, 0, hasPicker ? -kPickerWidth : -kIndent, 0);
    if (hasFocus() || fontMetrics().horizontalAdvance(text()) <= room.width()) {
        QLineEdit::paintEvent(event);
        return;
    }
    QStylePainter painter(this);
    QStyleOptionFrame frame;
    initStyleOption(&frame);
    painter.drawPrimitive(QStyle::PE_PanelLineEdit, frame);
    const Qt::TextElideMode cut = m_setting.kind == SettingKind::Path ? Qt::ElideLeft : Qt::ElideMiddle;
    // With kerning, an elided text can come out wider than was asked for.
    QString shown = text();
    for (int width = room.width(); width > 0 && fontMetrics().horizontalAdvance(shown) > room.width(); width -= 3)
        shown = fontMetrics().elidedText(text(), cut, width);
    painter.drawItemText(room, Qt::AlignVCenter, palette(), isEnabled(), shown, QPalette::Text);
}

void TextEditor::addPicker() {
    const bool isPath = m_setting.kind == SettingKind::Path;
    m_picker = addAction(pickerIcon(isPath), TrailingPosition);
    m_picker->setText(isPath ? tr("Browse") : tr("Choose a field"));
    m_picker->setToolTip(tr("%1 (Alt+Down)").arg(m_picker->text()));
    m_picker->setShortcut(Qt::ALT | Qt::Key_Down);
    m_picker->setShortcutContext(Qt::WidgetShortcut);
    // Its coming and going changes where a long text is cut.
    connect(m_picker, &QAction::changed, this, qOverload<>(&QWidget::update));
    connect(m_picker, &QAction::triggered, this, isPath ? &TextEditor::browse : &TextEditor::offerFields);
}

void TextEditor::browse() {
    const QDir folder(m_hooks.folder());
    auto* dialog = new QFileDialog(this, tr("Choose a data file"), folder.filePath(text()));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this, [this, folder](const QString& file) {
        const QString relative = folder.relativeFilePath(file);
        choose(relative.startsWith("..") ? file : relative);
    });
    dialog->open();
}

void TextEditor::offerFields() {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (const QString& field : m_hooks.knownFields()) {
        if (m_setting.kind == SettingKind::Field) {
            menu->addAction(menuText(field), this, [this, field] { choose(field); });
        } else if (m_setting.kind == SettingKind::FieldList) {
            offerItem(*menu, field);
        } else {
            QMenu* functions = menu->addMenu(menuText(field));
            for (const char* function : {"sum", "avg", "min", "max", "median", "p99", "count_distinct"})
                offerItem(*functions, QString("%1(%2)").arg(function, field));
        }
    }
    menu->popup(mapToGlobal(rect().bottomLeft()));
}

/// Choosing it adds it to the list, or takes it off.
void TextEditor::offerItem(QMenu& menu, const QString& item) {
    Json items = settingFromText(m_setting.kind, text().toStdString());
    if (!items.is_array())
        items = Json::array();
    const auto listed = std::find(items.begin(), items.end(), item.toStdString());
    const bool isListed = listed != items.end();
    if (isListed)
        items.erase(listed);
    else
        items.push_back(item.toStdString());
    const QString value = formText(settingToText(m_setting.kind, items));
    QAction* action = menu.addAction(menuText(item), this, [this, value] { choose(value); });
    action->setCheckable(true);
    action->setChecked(isListed);
}

void TextEditor::showGiven() {
    m_hasUncommitted = false;
    setText(m_given);
}

void TextEditor::commit(const QString& value) {
    const QScopedValueRollback committing(m_isCommitting, true);
    m_hooks.commit(value);
}

void TextEditor::choose(const QString& value) {
    m_hooks.finish();
    commit(value);
    m_hooks.finish();
    showGiven();
}

} // namespace tidemark
