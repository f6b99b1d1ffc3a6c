#include "forms/open_data_dialog.h"

#include "formats/scenario/scenario_parser.h"
#include "formats/scenario/setting_table.h"
#include "forms/engine_question.h"
#include "forms/form_note.h"
#include "forms/form_text.h"
#include "forms/input_form.h"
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

#include <QCoreApplication>
#include <QProgressDialog>
#include <algorithm>
#include <future>
#include <thread>

namespace tidemark {
namespace {

const Setting& settingNamed(std::string_view key) {
    return *settingsNamed(key).front();
}

bool hasNoTime(const std::vector<Expected<Timestamp>>& times) {
    return !times.empty() && std::ranges::none_of(times, [](const auto& time) { return time.has_value(); });
}

/// The window stays alive meanwhile, since finding the order of a file's dates may take all of it. None if it is
/// cancelled.
std::optional<Expected<Preview>> previewAside(QWidget& parent, const Json& input) {
    QProgressDialog progress(QObject::tr("Reading the file…"), QObject::tr("Cancel"), 0, 0, &parent);
    progress.setWindowModality(Qt::WindowModal);
    std::packaged_task task([input] { return previewFileInput(input); });
    std::future<Expected<Preview>> preview = task.get_future();
    std::thread(std::move(task)).detach();
    for (int ticks = 0; preview.wait_for(20 * kMillisecond) != std::future_status::ready; ++ticks) {
        if (ticks == 10)
            progress.show();
        QCoreApplication::processEvents(ticks < 10 ? QEventLoop::ExcludeUserInputEvents : QEventLoop::AllEvents);
        if (progress.wasCanceled())
            return std::nullopt;
    }
    return preview.get();
}

Json askForFormat(QWidget& parent, const Json& input) {
    QDialog dialog(&parent);
    dialog.setWindowTitle(QObject::tr("How the file is written"));
    auto* form = new InputForm([](const Setting& setting) {
        return std::ranges::count(std::array{"format", "pattern", "schema", "message", "records", "decimal_mark"},
                                  setting.key) > 0;
    });
    form->setInput(input);
    form->setShowsAll(true);
    form->setMinimumWidth(560);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    auto* layout = new QVBoxLayout(&dialog);
    layout->setSizeConstraint(QLayout::SetFixedSize);
    layout->addWidget(form);
    layout->addWidget(buttons);
    return dialog.exec() == QDialog::Accepted ? form->input() : input;
}

} // namespace

std::optional<Json> askForData(QWidget& parent, const std::filesystem::path& path, Purpose purpose) {
    for (Json input = inputForFile(path);; input = askForFormat(parent, input)) {
        std::optional<Expected<Preview>> preview = previewAside(parent, input);
        if (!preview)
            return std::nullopt;
        OpenDataDialog dialog(formText(path.filename().string()), input, std::move(*preview), &parent);
        dialog.setPurpose(purpose);
        if (const int answer = dialog.exec(); answer != OpenDataDialog::kReadDifferently)
            return answer == QDialog::Accepted ? std::optional(dialog.scenarioJson()) : std::nullopt;
    }
}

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
    if (input.value("type", "") == "file") {
        QPushButton* other = buttons->addButton(tr("Set the Format…"), QDialogButtonBox::ResetRole);
        other->setAutoDefault(false);
        connect(other, &QPushButton::clicked, this, [this] { done(kReadDifferently); });
    }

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

void OpenDataDialog::setPurpose(Purpose purpose) {
    m_purpose = purpose;
    if (m_fields == nullptr)
        return;
    for (const char* name : {"group_by", "aggregates"})
        m_fields->setRowVisible(findChild<QComboBox*>(name), purpose == Purpose::NewScenario);
    if (purpose != Purpose::NewScenario)
        skipEngineQuestion();
    refresh();
}

void OpenDataDialog::skipEngineQuestion() {
    m_fields->setRowVisible(m_engine, false);
}

Json OpenDataDialog::scenarioJson() const {
    Json scenario = scenarioForData(parseJson(m_input).value(), m_choices, m_times);
    if (m_engine != nullptr && !m_engine->isHidden())
        m_engine->applyTo(scenario);
    return scenario;
}

QLayout* OpenDataDialog::createForm() {
    auto* columns = new QHBoxLayout;
    columns->setSpacing(24);
    auto* fields = m_fields = new QFormLayout;
    auto* times = new QFormLayout;
    for (QFormLayout* form : {fields, times}) {
        form->setSpacing(6);
        columns->addLayout(form, 1);
    }
    m_engine = new EngineQuestion(this);
    fields->addRow(tr("Job runs on"), m_engine);
    connect(this, &QDialog::accepted, this, [this] {
        if (!m_engine->isHidden())
            m_engine->remember();
    });
    addRow(*fields, "time_field", createFieldBox(m_choices.fields.timeField));
    addRow(*fields, "arrival_field", createFieldBox(m_choices.fields.arrivalField));
    addRow(*fields, "group_by", createFieldBox(m_choices.keyField));
    addValueRow(*fields);
    addRow(*times, "partition_field", createFieldBox(m_choices.fields.partitionField));
    m_unit = createUnitBox();
    addRow(*times, "time_unit", m_unit);
    addRow(*times, "time_format", createTextBox(m_choices.fields.timeFormat, "time_format"));
    addRow(*times, "timezone", createTextBox(m_choices.fields.timezone, "timezone"));

    m_sort = new QCheckBox(this);
    m_sort->setObjectName("sort");
    m_sort->setToolTip(formToolTip(formText(settingNamed(m_preview.isDump ? "merge_partitions" : "sort").help)));
    m_sort->setChecked(true);
    times->addRow(m_sort);
    connect(m_sort, &QCheckBox::toggled, this, &OpenDataDialog::refresh);
    return columns;
}

void OpenDataDialog::addRow(QFormLayout& form, std::string_view key, QWidget* control) {
    const QString label = formText(settingNamed(key).label);
    control->setObjectName(formText(key));
    control->setAccessibleName(label);
    control->setToolTip(formToolTip(formText(settingNamed(key).help)));
    form.addRow(label, control);
}

void OpenDataDialog::addValueRow(QFormLayout& form) {
    m_function = new QComboBox(this);
    m_function->setObjectName("function");
    m_function->setAccessibleName(tr("What to work out in each window"));
    for (const auto& [label, function] : {std::pair(tr("Average of"), "avg"),
                                          {tr("Sum of"), "sum"},
                                          {tr("Lowest"), "min"},
                                          {tr("Highest"), "max"},
                                          {tr("Median of"), "median"},
                                          {tr("Count distinct"), "count_distinct"}})
        m_function->addItem(label, function);
    connect(m_function, &QComboBox::currentIndexChanged, this, [this] {
        m_choices.function = m_function->currentData().toString().toStdString();
        refresh();
    });
    QComboBox* field = createFieldBox(m_choices.valueField);
    field->setItemText(0, tr("(none: only count the events)"));
    field->setObjectName("aggregates");
    field->setAccessibleName(tr("The field to work it out of"));
    form.addRow(m_function, field);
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
        // A unit or a format that suited the previous field says nothing about this one.
        if (&field == &m_choices.fields.timeField) {
            m_unit->setCurrentIndex(static_cast<int>(TimeUnit::Guess));
            if (m_choices.fields.timeFormat == m_preview.proposed.timeFormat)
                findChild<QLineEdit*>("time_format")->clear();
        }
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
    m_choices.mergesPartitions = m_preview.isDump && m_sort->isChecked();
    m_sort->setText(m_preview.isDump        ? tr("Merge the partitions by arrival")
                    : m_times.isNewestFirst ? tr("Sort by time: the newest records come first")
                                            : tr("Sort by arrival: the file is in another order"));
    m_choices.sort = m_times.needsSort() && m_sort->isChecked();
    m_sort->setVisible(m_times.needsSort() || m_preview.isDump);
    const QString error = parsed ? findError() : formText(describe(parsed.error().front())).remove("inputs[0].");
    m_note->say(error.isEmpty() ? summary() : error,
                error.isEmpty() && m_times.doubt.empty() ? FormNote::Tone::Hint : FormNote::Tone::Error);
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
    if (!m_times.doubt.empty())
        sentences.append(formText(capitalised(m_times.doubt)) + ".");
    const QString size = formText(formatDuration(proposeWindowSize(m_times)));
    if (m_purpose == Purpose::AddedInput) {
        sentences.append(tr("Its records go into the windows of the open scenario."));
    } else if (m_times.timedCount == 0) {
        sentences.append(tr("Without a time field, windows of %1 go by arrival and nothing is late.").arg(size));
    } else {
        const QString events = formText(countOf(m_times.timedCount, "event"));
        sentences.append(tr("%1 over %2, from %4 to %5 UTC. Windows start as tumbling, %3 long.")
                             .arg(m_preview.isComplete ? events : tr("The first %1").arg(events),
                                  formText(describeDuration(elapsed(m_times.earliest, m_times.latest))), size,
                                  utcText(m_times.earliest), utcText(m_times.latest)));
    }
    if (!m_times.guess.empty())
        sentences.append(tr("The time field is taken to be %1.").arg(formText(m_times.guess)));
    if (m_choices.fields.arrivalField.empty() && !m_choices.sort)
        sentences.append(tr("Without an arrival field, records arrive in the order in which they are read."));
    for (const std::string& warning : m_preview.warnings)
        sentences.append(formText(warning));
    return sentences.join('\n');
}

} // namespace tidemark
