#include "forms/connect_dialog.h"

#include "formats/scenario/scenario_parser.h"
#include "formats/scenario/setting_table.h"
#include "forms/form_note.h"
#include "forms/form_text.h"
#include "forms/open_data_dialog.h"
#include "forms/setting_row.h"
#include "model/text.h"
#include "shell/prompts.h"
#include "sources/credentials.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <nlohmann/json.hpp>

namespace tidemark {

namespace {

struct InputKind {
    const char* label;
    std::string_view type;
    const char* addressKey;
    const char* example;

    bool isKafka() const { return type == "kafka"; }
    bool hasTopics() const { return isKafka() || type == "mqtt"; }
};

constexpr int kInputKindCount = 6;

const InputKind& inputKindAt(int index) {
    static constexpr std::array<InputKind, kInputKindCount> kKinds{
        {{"Kafka", "kafka", "brokers", "localhost:9092"},
         {"MQTT", "mqtt", "url", "mqtt://localhost:1883"},
         {"TCP: listen here", "tcp", "listen", "127.0.0.1:9000"},
         {"TCP: connect to a server", "tcp", "connect", "localhost:9000"},
         {"UDP: listen here", "udp", "listen", "127.0.0.1:9000"},
         {"WebSocket", "websocket", "url", "ws://localhost:8080/events"}}};
    return kKinds.at(static_cast<std::size_t>(index));
}

Json listOf(const QString& text) {
    Json list = Json::array();
    for (const QString& item : text.split(',', Qt::SkipEmptyParts))
        list.push_back(item.trimmed().toStdString());
    return list;
}

} // namespace

ConnectDialog::ConnectDialog(QWidget* parent)
    : QDialog(parent), m_form(new QFormLayout(this)), m_kind(new QComboBox), m_address(new QLineEdit),
      m_topic(new QComboBox), m_list(new QPushButton(tr("List the topics"))),
      m_more(new QCheckBox(tr("Login, certificates and more"))), m_note(new FormNote(this)) {
    setWindowTitle(tr("Connect"));
    for (int index = 0; index < kInputKindCount; ++index)
        m_kind->addItem(inputKindAt(index).label);
    m_topic->setEditable(true);
    m_list->setAutoDefault(false);
    for (const auto& [name, label, control] :
         std::initializer_list<std::tuple<const char*, QString, QWidget*>>{{"kind", tr("Kind"), m_kind},
                                                                           {"address", tr("Address"), m_address},
                                                                           {"listTopics", {}, m_list},
                                                                           {"topic", tr("Topics"), m_topic}}) {
        control->setObjectName(name);
        control->setAccessibleName(label);
        m_form->addRow(label, control);
    }
    addRows();
    m_note->setObjectName("note");
    m_note->setMinimumSize(440, fontMetrics().height() * 5);
    m_form->addRow(m_note);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* tester = buttons->addButton(tr("Test"), QDialogButtonBox::ActionRole);
    tester->setObjectName("test");
    m_next = buttons->addButton(tr("Next"), QDialogButtonBox::AcceptRole);
    m_next->setObjectName("next");
    m_form->addRow(buttons);
    tester->setDefault(true);

    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(tester, &QPushButton::clicked, this, &ConnectDialog::test);
    connect(m_list, &QPushButton::clicked, this, &ConnectDialog::listTopics);
    connect(m_kind, &QComboBox::currentIndexChanged, this, &ConnectDialog::showKind);
    connect(m_address, &QLineEdit::textChanged, this, &ConnectDialog::forgetTest);
    connect(m_topic, &QComboBox::currentTextChanged, this, &ConnectDialog::forgetTest);
    connect(&m_job, &BackgroundJob::failed, this,
            [this](const QString& text) { m_note->say(text, FormNote::Tone::Error); });
    showKind();
}

/// The rows go before the document that they edit.
ConnectDialog::~ConnectDialog() {
    m_document.disconnect(this);
    for (SettingRow* row : m_rows)
        delete row;
}

void ConnectDialog::addRows() {
    const std::vector<Setting> network = networkSettingRows();
    for (const bool isCommon : {true, false}) {
        for (const Setting& setting : allSettings()) {
            const bool hasOwnControl = setting.required || setting.key == "listen" || setting.key == "connect";
            if (setting.common == isCommon && !hasOwnControl &&
                std::ranges::count(network, setting.key, &Setting::key) > 0)
                m_form->addRow(m_rows.emplace_back(new SettingRow(m_context, setting, 0, this)));
        }
        if (isCommon)
            m_form->addRow(m_more);
    }
    m_form->setSizeConstraint(QLayout::SetFixedSize);
    m_more->setObjectName("more");
    connect(m_more, &QCheckBox::toggled, this, &ConnectDialog::showRows);
    connect(&m_document, &ScenarioDocument::edited, this, [this] {
        showRows();
        forgetTest();
    });
}

void ConnectDialog::showRows() {
    for (SettingRow* row : m_rows)
        row->refresh(m_more->isChecked());
    m_more->setVisible(std::ranges::any_of(m_rows, &SettingRow::applies));
}

Json ConnectDialog::input() const {
    const InputKind& kind = inputKindAt(m_kind->currentIndex());
    Json input = m_document.json().at("inputs").at(0);
    input[kind.addressKey] =
        kind.isKafka() ? listOf(m_address->text()) : Json(m_address->text().trimmed().toStdString());
    if (kind.hasTopics())
        input["topics"] = listOf(m_topic->currentText());
    return input;
}

void ConnectDialog::showKind() {
    const InputKind& kind = inputKindAt(m_kind->currentIndex());
    m_address->setPlaceholderText(kind.example);
    m_form->setRowVisible(m_topic, kind.hasTopics());
    m_form->setRowVisible(m_list, kind.isKafka());
    Json input{{"type", std::string(kind.type)}};
    if (kind.isKafka())
        input["from"] = "earliest";
    m_document.replace(scenarioForData(input, {}, {}), std::filesystem::current_path());
}

void ConnectDialog::forgetTest() {
    m_job.cancel();
    m_preview.reset();
    m_next->setEnabled(false);
    m_note->say(tr("Test connects, and takes the first messages to show you their fields."), FormNote::Tone::Hint);
}

std::optional<InputSettings> ConnectDialog::settingsOf(const Json& input) {
    forgetTest();
    const auto parsed = parseScenario(scenarioForData(input, {}, {}), {});
    if (parsed) {
        InputSettings settings = parsed->scenario.inputs.front();
        if (needsPassword(settings.source.network))
            settings.source.network.password = promptForPassword(*this, settings);
        return settings;
    }
    m_note->say(formText(describe(parsed.error().front())).remove("inputs[0]."), FormNote::Tone::Error);
    return std::nullopt;
}

void ConnectDialog::listTopics() {
    Json anyTopic = input();
    anyTopic["topics"] = listOf("any");
    const std::optional<InputSettings> settings = settingsOf(anyTopic);
    if (!settings)
        return;
    m_note->say(tr("Asking the brokers…"), FormNote::Tone::Hint);
    m_job.start([this, network = settings->source.network](const Progress& progress) -> BackgroundJob::Outcome {
        return [this, topics = listKafkaTopics(network, [&] { return progress(0); })] {
            const QSignalBlocker blocker(m_topic);
            m_topic->clear();
            m_topic->addItems(toStringList(topics.value_or(std::vector<std::string>())));
            m_note->say(formText(topics ? "The brokers have " + countOf(std::ssize(*topics), "topic") + "."
                                        : topics.error().message),
                        topics ? FormNote::Tone::Hint : FormNote::Tone::Error);
        };
    });
}

void ConnectDialog::test() {
    const std::optional<InputSettings> settings = settingsOf(input());
    if (!settings)
        return;
    m_note->say(tr("Connecting, and waiting up to 8 seconds for messages…"), FormNote::Tone::Hint);
    m_job.start([this, input = *settings](const Progress& progress) -> BackgroundJob::Outcome {
        return
            [this, outcome = previewLiveInput(input, 8 * kSecond, [&] { return progress(0); })] { showTest(outcome); };
    });
}

void ConnectDialog::showTest(const Expected<Preview>& outcome) {
    if (!outcome) {
        m_note->say(formText(outcome.error().message), FormNote::Tone::Error);
        return;
    }
    m_preview = *outcome;
    m_next->setEnabled(true);
    m_next->setFocus();
    m_note->say(
        outcome->rows.empty()
            ? tr("It works, but no message came. Test again, or go on and name the fields in the settings.")
            : tr("It works, and messages came. Next shows them. They are only a sample: the capture starts afresh."),
        FormNote::Tone::Hint);
}

std::optional<Json> askForConnection(QWidget& parent) {
    ConnectDialog where(&parent);
    if (where.exec() != QDialog::Accepted)
        return std::nullopt;
    const Preview& preview = where.preview().value();
    if (preview.rows.empty())
        return scenarioForData(where.input(), {}, {});
    OpenDataDialog fields(QObject::tr("the stream"), where.input(), preview, &parent);
    if (fields.exec() != QDialog::Accepted)
        return std::nullopt;
    return fields.scenarioJson();
}

} // namespace tidemark
