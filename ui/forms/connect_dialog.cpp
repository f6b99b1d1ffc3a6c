#include "forms/connect_dialog.h"

#include "formats/scenario/scenario_parser.h"
#include "forms/form_note.h"
#include "forms/form_text.h"
#include "forms/open_data_dialog.h"
#include "model/text.h"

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
      m_topic(new QComboBox), m_from(new QComboBox), m_list(new QPushButton(tr("List the topics"))),
      m_note(new FormNote(this)) {
    setWindowTitle(tr("Connect"));
    for (int index = 0; index < kInputKindCount; ++index)
        m_kind->addItem(inputKindAt(index).label);
    m_topic->setEditable(true);
    m_from->addItem(tr("The earliest record"), "earliest");
    m_from->addItem(tr("New records only"), "latest");
    for (const auto& [name, label, control] :
         std::initializer_list<std::tuple<const char*, QString, QWidget*>>{{"kind", tr("Kind"), m_kind},
                                                                           {"address", tr("Address"), m_address},
                                                                           {"listTopics", {}, m_list},
                                                                           {"topic", tr("Topics"), m_topic},
                                                                           {"from", tr("Start from"), m_from}}) {
        control->setObjectName(name);
        control->setAccessibleName(label);
        m_form->addRow(label, control);
    }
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
    connect(m_from, &QComboBox::currentIndexChanged, this, &ConnectDialog::forgetTest);
    connect(&m_job, &BackgroundJob::failed, this,
            [this](const QString& text) { m_note->say(text, FormNote::Tone::Error); });
    showKind();
}

Json ConnectDialog::input() const {
    const InputKind& kind = inputKindAt(m_kind->currentIndex());
    Json input{{"type", std::string(kind.type)}};
    input[kind.addressKey] =
        kind.isKafka() ? listOf(m_address->text()) : Json(m_address->text().trimmed().toStdString());
    if (kind.hasTopics())
        input["topics"] = listOf(m_topic->currentText());
    if (kind.isKafka())
        input["from"] = m_from->currentData().toString().toStdString();
    return input;
}

void ConnectDialog::showKind() {
    const InputKind& kind = inputKindAt(m_kind->currentIndex());
    m_address->setPlaceholderText(kind.example);
    m_form->setRowVisible(m_topic, kind.hasTopics());
    m_form->setRowVisible(m_list, kind.isKafka());
    m_form->setRowVisible(m_from, kind.isKafka());
    forgetTest();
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
    if (parsed)
        return parsed->scenario.inputs.front();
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
