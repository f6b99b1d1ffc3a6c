#include "forms/open_data_dialog.h"

#include "formats/scenario/scenario_parser.h"
#include "formats/scenario/setting_table.h"
#include "forms/form_note.h"
#include "forms/form_text.h"
#include "forms/preview_table.h"
#include "model/text.h"
#include "model/time_text.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace tidemark {
namespace {

const Setting& settingNamed(std::string_view key) {
    return *settingsNamed(key).front();
}

bool hasNoTime(const std::vector<Expected<Timestamp>>& times) {
    return !times.empty() && std::ranges::none_of(times, [](const auto& time) { return time.has_value(); });
}

} // namespace

OpenDataDialog::OpenDataDialog(const std::filesystem::path& path, QWidget* parent)
    : OpenDataDialog(formText(path.filename().string()), inputForFile(path), previewDataFile(path), parent) {}

OpenDataDialog::OpenDataDialog(const QString& name, const Json& input, Expected<Preview> preview, QWidget* parent)
    : QDialog(parent), m_input(toJsonText(input)), m_note(new FormNote(this)) {
    setWindowTitle(tr("Open %1").arg(name));
    m_note->setObjectName("note");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
    m_open = buttons->button(QDialogButtonBox::Open);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

    auto* layout = new QVBoxLayout(this);
    if (preview) {
        m_preview = std::move(*preview);
        m_choices = proposeChoices(m_preview);
        layout->addLayout(createForm());
        m_table = new PreviewTable;
        layout->addWidget(m_table, 1);
        resize(940, 580);
        refresh();
    } else {
        m_note->setMinimumWidth(420);
        m_note->say(formText(preview.error().message), FormNote::Tone::Error);
        m_open->setEnabled(false);
    }
    layout->addWidget(m_note);
    layout->addWidget(buttons);
}

Json OpenDataDialog::scenarioJson() const {
    return scenarioForData(parseJson(m_input).value(), m_choices, m_times);
}

QLayout* OpenDataDialog::createForm() {
    auto* columns = new QHBoxLayout;
    columns->setSpacing(24);
    auto* fields = new QFormLayout;
    auto* times = new QFormLayout;
    for (QFormLayout* form : {fields, times}) {
        form->setSpacing(6);
        columns->addLayout(form, 1);
    }
    addRow(*fields, "time_field", createFieldBox(m_choices.fields.timeField));
    addRow(*fields, "arrival_field", createFieldBox(m_choices.fields.arrivalField));
    addRow(*fields, "group_by", createFieldBox(m_choices.keyField));
    addRow(*fields, "aggregates", createFieldBox(m_choices.valueField));
    addRow(*times, "partition_field", createFieldBox(m_choices.fields.partitionField));
    m_unit = createUnitBox();
    addRow(*times, "time_unit", m_unit);
    addRow(*times, "time_format", createTextBox(m_choices.fields.timeFormat, "time_format"));
    addRow(*times, "timezone", createTextBox(m_choices.fields.timezone, "timezone"));

    m_sort = new QCheckBox(tr("Sort by arrival: the file is in another order"), this);
    m_sort->setObjectName("sort");
    m_sort->setToolTip(formToolTip(formText(settingNamed("sort").help)));
    m_sort->setChecked(true);
    times->addRow(m_sort);
    connect(m_sort, &QCheckBox::toggled, this, &OpenDataDialog::refresh);
    return columns;
}

void OpenDataDialog::addRow(QFormLayout& form, std::string_view key, QWidget* control) {
    const bool isValue = key == "aggregates";
    const QString label = isValue ? tr("Average of") : formText(settingNamed(key).label);
    const QString help = isValue ? tr("A field to average in each window.") : formText(settingNamed(key).help);
    control->setObjectName(formText(key));
    control->setAccessibleName(label);
    control->setToolTip(formToolTip(help));
    form.addRow(label, control);
}

QComboBox* OpenDataDialog::createFieldBox(std::string& field) {
    auto* box = new QComboBox(this);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->addItem(tr("(none)"));
    for (const std::string& name : m_preview.fields) {
        box->addItem(formText(name));
        if (name == field)
            box->setCurrentIndex(box->count() - 1);
    }
    connect(box, &QComboBox::currentIndexChanged, this, [this, &field](int index) {
        field = index == 0 ? "" : m_preview.fields.at(static_cast<std::size_t>(index - 1));
        // A unit that suited the previous field says nothing about this one.
        if (&field == &m_choices.fields.timeField)
            m_unit->setCurrentIndex(static_cast<int>(TimeUnit::Guess));
        if (&field == &m_choices.fields.arrivalField)
            m_choices.fields.arrivalUnit = TimeUnit::Guess;
        refresh();
    });
    return box;
}

QLineEdit* OpenDataDialog::createTextBox(std::string& text, std::string_view key) {
    auto* box = new QLineEdit(formText(text), this);
    box->setPlaceholderText(formText(settingNamed(key).whenUnset));
    connect(box, &QLineEdit::textChanged, this, [this, &text](const QString& typed) {
        text = typed.trimmed().toStdString();
        refresh();
    });
    return box;
}

QComboBox* OpenDataDialog::createUnitBox() {
    auto* box = new QComboBox(this);
    for (const SettingChoice& choice : settingNamed("time_unit").choices)
        box->addItem(formText(choice.label), static_cast<int>(choice.stored));
    box->setCurrentIndex(box->findData(static_cast<int>(m_choices.fields.timeUnit)));
    connect(box, &QComboBox::currentIndexChanged, this, [this, box](int index) {
        FieldSettings& fields = m_choices.fields;
        if (fields.arrivalUnit == fields.timeUnit)
            fields.arrivalUnit = TimeUnit::Guess;
        fields.timeUnit = static_cast<TimeUnit>(box->itemData(index).toInt());
        refresh();
    });
    return box;
}

void OpenDataDialog::refresh() {
    // The preview reads the fields as the scenario will, with its defaults.
    const auto parsed = parseScenario(scenarioJson(), {});
    if (parsed) {
        m_times = m_preview.timesFor(parsed->scenario.inputs.front().fields);
        m_table->display(m_preview, m_choices, m_times);
    }
    m_choices.sort = m_times.arrivalsGoBackwards && m_sort->isChecked();
    m_sort->setVisible(m_times.arrivalsGoBackwards);
    const QString error = parsed ? findError() : formText(describe(parsed.error().front())).remove("inputs[0].");
    m_note->say(error.isEmpty() ? summary() : error, error.isEmpty() ? FormNote::Tone::Hint : FormNote::Tone::Error);
    m_open->setEnabled(error.isEmpty());
}

QString OpenDataDialog::findError() const {
    if (m_preview.rows.empty())
        return tr("The file has no records.");
    if (m_times.timedCount == 0 && hasNoTime(m_times.times))
        return tr("No record has a usable time: %1").arg(formText(m_times.times.front().error().message));
    if (hasNoTime(m_times.arrivals))
        return tr("No record has a usable arrival: %1").arg(formText(m_times.arrivals.front().error().message));
    return {};
}

QString OpenDataDialog::summary() const {
    QStringList sentences;
    const QString size = formText(formatDuration(proposeWindowSize(m_times)));
    if (m_times.timedCount == 0) {
        sentences.append(tr("Without a time field, windows of %1 go by arrival and nothing is late.").arg(size));
    } else {
        const QString events = formText(countOf(m_times.timedCount, "event"));
        sentences.append(tr("%1 over %2. Windows start as tumbling, %3 long.")
                             .arg(m_preview.isComplete ? events : tr("The first %1").arg(events),
                                  formText(describeDuration(elapsed(m_times.earliest, m_times.latest))), size));
    }
    if (m_choices.fields.arrivalField.empty())
        sentences.append(tr("Without an arrival field, records arrive in the order in which they are read."));
    for (const std::string& warning : m_preview.warnings)
        sentences.append(formText(warning));
    return sentences.join('\n');
}

} // namespace tidemark
