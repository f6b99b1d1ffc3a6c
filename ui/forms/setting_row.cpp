#include "forms/setting_row.h"

#include "formats/scenario/setting_scope.h"
#include "formats/scenario/setting_table.h"
#include "forms/duration_slider.h"
#include "forms/form_note.h"
#include "forms/form_text.h"
#include "forms/setting_editor.h"
#include "model/time_text.h"
#include "panels/term_tips.h"

#include <QGridLayout>
#include <QKeyEvent>
#include <QRegularExpression>
#include <QUndoStack>

#include <algorithm>

namespace tidemark {

SettingRow::SettingRow(FormContext& context, const Setting& setting, std::size_t input, QWidget* parent)
    : QWidget(parent), m_context(context), m_setting(setting), m_input(input), m_label(new QLabel(this)),
      m_note(new FormNote(this)) {
    const EditorHooks hooks{.commit = [this](const QString& value) { commit(value); },
                            .finish = [this] { m_context.document.finishEdit(); },
                            .knownFields = [this] { return knownFields(); },
                            .knownTables = [this] { return knownTables(); },
                            .folder = [this] { return formText(m_context.document.folder().string()); }};
    m_editor = createEditor(setting, hooks, this);
    m_editor->widget()->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    showLabel(formText(setting.label));
    m_note->setObjectName("note");

    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setHorizontalSpacing(6);
    grid->setVerticalSpacing(3);
    grid->setColumnStretch(1, 1);
    grid->addWidget(m_label, 0, 0);
    if (QWidget* companion = m_editor->companion()) {
        companion->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        grid->addWidget(companion, 0, 1);
        grid->addWidget(m_editor->widget(), 1, 0, 1, 2);
    } else {
        grid->addWidget(m_editor->widget(), 0, 1);
    }
    grid->addWidget(m_note, 2, 0, 1, 2);
    adoptControl(m_editor->widget(), m_label->text());
    const bool isAmount = setting.kind == SettingKind::Span || setting.kind == SettingKind::Integer;
    if (setting.slider || (context.isQuick && isAmount)) {
        m_slider = makeSlider();
        grid->addWidget(m_slider, 1, 0, 1, 2);
    }
    fitLabel();
    hide();
}

void SettingRow::refresh(bool showAll) {
    const SettingScope scope(m_context.document.json(), m_input);
    const std::string path = scope.pathOf(m_setting);
    const Setting* applying = scope.applying(m_setting.key);
    const bool ownsKey = &m_setting == (applying != nullptr ? applying : settingsNamed(m_setting.key).front());
    const std::string given = ownsKey ? scope.givenText(m_setting) : "";
    const std::string_view byDefault = scope.defaultOf(m_setting);
    m_applies = applying == &m_setting;
    showLabel(formText(scope.labelOf(m_setting)));

    const bool isWrong = ownsKey && !m_context.document.errorAt(path).empty();
    const bool isSet = !given.empty() && given != byDefault && m_setting.key != "name";
    const bool matters = isWrong || (m_applies && (m_setting.common || isSet || m_context.isQuick));
    m_isExtra = !matters && (m_applies || (!given.empty() && scope.engineLacking(m_setting).empty()));
    // A field that is emptied while typing must not vanish under the cursor.
    const bool isInUse =
        m_editor->widget()->hasFocus() && (m_applies || (ownsKey && m_setting.kind != SettingKind::Choice));
    setVisible(matters || isInUse || (m_isExtra && showAll));

    m_editor->widget()->setObjectName(ownsKey ? nameFor(path) : QString());
    m_editor->display(formText(given), formText(byDefault));
    showProblem(ownsKey ? path : "?");
    if (m_slider != nullptr)
        showSlider(given);
}

void SettingRow::changeEvent(QEvent* event) {
    if (event->type() == QEvent::FontChange)
        fitLabel();
}

bool SettingRow::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Wheel) {
        // An ignored event goes on to the scroll area.
        event->ignore();
        return true;
    }
    if (event->type() == QEvent::FocusOut)
        m_context.document.finishEdit();
    if (event->type() != QEvent::KeyPress && event->type() != QEvent::ShortcutOverride)
        return false;
    const auto* key = static_cast<QKeyEvent*>(event);
    if (!key->matches(QKeySequence::Undo) && !key->matches(QKeySequence::Redo))
        return false;
    event->accept();
    if (event->type() == QEvent::KeyPress && !m_editor->revert()) {
        QUndoStack* stack = m_context.document.undoStack();
        key->matches(QKeySequence::Undo) ? stack->undo() : stack->redo();
    }
    return true;
}

QSlider* SettingRow::makeSlider() {
    QSlider* slider = nullptr;
    if (m_setting.kind == SettingKind::Span) {
        using enum DurationSlider::Scale;
        const DurationSlider::Scale even = m_setting.range.min > 0 ? EvenWithoutZero : Even;
        auto* durations = new DurationSlider(m_context.isQuick ? even : Uneven, this);
        connect(durations, &DurationSlider::moved, this,
                [this](Duration span) { commit(formText(formatDuration(span))); });
        slider = durations;
    } else {
        slider = new QSlider(Qt::Horizontal, this);
        slider->setMinimum(static_cast<int>(m_setting.range.min));
        slider->setPageStep(1);
        connect(slider, &QSlider::valueChanged, this, [this](int count) { commit(QString::number(count)); });
    }
    slider->setObjectName(nameFor(std::string(m_setting.key)) + ".slider");
    adoptControl(slider, tr("%1 slider").arg(m_label->text()));
    for (const auto signal : {&QSlider::sliderPressed, &QSlider::sliderReleased})
        connect(slider, signal, this, [this] { m_context.document.finishEdit(); });
    return slider;
}

QString SettingRow::nameFor(const std::string& path) const {
    return (m_context.isQuick ? "quick." : "") + formText(path);
}

void SettingRow::showLabel(const QString& label) {
    if (label == m_label->text())
        return;
    m_label->setText(label);
    setToolTip(termToolTip(label, formText(m_setting.help)) +
               formToolTip(tr("In a scenario: %1").arg(formText(m_setting.key))));
}

void SettingRow::adoptControl(QWidget* control, const QString& name) {
    const QString owner =
        m_setting.isPerInput() ? tr("Input %1").arg(m_input + 1) : formText(titleOf(m_setting.section));
    control->setAccessibleName(owner + ": " + name);
    control->setFocusPolicy(Qt::StrongFocus);
    control->installEventFilter(this);
}

void SettingRow::commit(const QString& value) {
    ScenarioDocument& document = m_context.document;
    // A field of a removed input can still report that it lost the focus.
    if (m_setting.isPerInput() && m_input >= inputCount(document.json()))
        return;
    const std::string path = SettingScope(document.json(), m_input).pathOf(m_setting);
    if (m_setting.kind == SettingKind::Choice) {
        std::ignore = document.setAll(m_context.switcher.switchTo(document, m_setting, m_input, value.toStdString()),
                                      tr("Change %1").arg(formText(path)));
    } else {
        std::ignore = document.set(path, value.toStdString());
    }
}

QStringList SettingRow::knownFields() const {
    QStringList fields;
    for (const auto& [input, names] : m_context.knownFields) {
        if (!m_setting.isPerInput() || input == m_input)
            fields += names;
    }
    fields.removeDuplicates();
    return fields;
}

QMap<QString, QStringList> SettingRow::knownTables() const {
    QMap<QString, QStringList> tables;
    for (std::size_t index = 0; const InputSettings& input : m_context.document.scenario().inputs) {
        const auto joined = m_context.knownColumns.find(input.name);
        tables[formText(input.name)] =
            joined != m_context.knownColumns.end() ? joined->second : m_context.knownFields[index];
        ++index;
    }
    return tables;
}

void SettingRow::showProblem(const std::string& path) {
    const std::string error = m_context.document.errorAt(path);
    const std::string problem = error.empty() ? m_context.document.warningAt(path) : error;
    // Many messages go on from the key's name.
    static const QRegularExpression kPredicate("^(is|must|has|needs|puts) ");
    const QString subject = formText(problem).contains(kPredicate) ? m_label->text() + " " : QString();
    m_note->say(subject + formText(problem), error.empty() ? FormNote::Tone::Hint : FormNote::Tone::Error);
    m_editor->markError(formText(error));
    m_editor->widget()->setAccessibleDescription(formText(problem.empty() ? m_setting.help : problem));
}

void SettingRow::showSlider(const std::string& value) {
    const std::string_view text = value.empty() ? m_setting.byDefault : value;
    if (m_setting.kind == SettingKind::Integer && !m_slider->isSliderDown()) {
        const QSignalBlocker quiet(m_slider);
        const int count = formText(text).toInt();
        m_slider->setMaximum(std::max(10, 2 * std::min(count, INT_MAX / 2)));
        m_slider->setValue(count);
    }
    // The slider waits while the value is half typed.
    const Expected<Duration> span = parseDuration(text);
    if (m_setting.kind != SettingKind::Span || !span)
        return;
    const WindowSettings& window = m_context.document.scenario().policy.window;
    const Duration length = window.isTimed() ? window.traits().length : kSecond;
    // A window's own length must be able to grow.
    const Duration reach = m_setting.slider ? length : scaled(*span, 1.5);
    static_cast<DurationSlider*>(m_slider)->display(*span, std::max(reach, m_context.delayScale));
}

int SettingRow::labelWidth(const QFontMetrics& metrics) {
    int width = 0;
    for (const Setting& setting : allSettings())
        width = std::max(width, metrics.horizontalAdvance(formText(setting.label)));
    return width + 1;
}

void SettingRow::fitLabel() {
    // Only rows that stand under each other have to line up.
    if (!m_context.isInLine)
        m_label->setFixedWidth(labelWidth(fontMetrics()));
}

} // namespace tidemark
