#include "forms/connect_dialog.h"

#include "exchange/import.h"
#include "formats/scenario/scenario_parser.h"
#include "formats/scenario/setting_table.h"
#include "forms/engine_question.h"
#include "forms/form_note.h"
#include "forms/form_text.h"
#include "forms/input_form.h"
#include "forms/recent_connections.h"
#include "forms/setting_row.h"
#include "model/text.h"
#include "shell/prompts.h"
#include "sources/client_config.h"
#include "sources/credentials.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QRegularExpression>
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

bool isLeftToForm(const Setting& setting) {
    static const std::vector<Setting> kNetwork = networkSettingRows();
    const bool isAddress = setting.required || setting.key == "listen" || setting.key == "connect";
    return setting.key == "format" || setting.key == "schema" || setting.key == "message" ||
           (!isAddress && std::ranges::count(kNetwork, setting.key, &Setting::key) > 0);
}

const InputKind& kindOf(const Json& input) {
    int index = kInputKindCount - 1;
    while (index > 0 &&
           (inputKindAt(index).type != input.value("type", "") || !input.contains(inputKindAt(index).addressKey)))
        --index;
    return inputKindAt(index);
}

/// A member of an input, as it is typed.
QString textOf(const Json& input, const char* key) {
    QStringList items;
    for (const Json& item : input.value(key, Json::array()))
        items << formText(item.is_string() ? item.get<std::string>() : item.dump());
    return items.join(", ");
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
      m_more(new QCheckBox(tr("Login, certificates, schemas and more"))),
      m_import(new QPushButton(tr("Import client.properties…"))), m_others(new InputForm(isLeftToForm)),
      m_note(new FormNote(this)) {
    setWindowTitle(tr("Connect"));
    for (int index = 0; index < kInputKindCount; ++index)
        m_kind->addItem(inputKindAt(index).label);
    m_topic->setEditable(true);
    m_list->setAutoDefault(false);
    m_import->setAutoDefault(false);
    for (const auto& [name, label, control] :
         std::initializer_list<std::tuple<const char*, QString, QWidget*>>{{"kind", tr("Kind"), m_kind},
                                                                           {"importConfig", {}, m_import},
                                                                           {"address", tr("Address"), m_address},
                                                                           {"listTopics", {}, m_list},
                                                                           {"topic", tr("Topics"), m_topic}}) {
        control->setObjectName(name);
        control->setAccessibleName(label);
        auto* caption = new QLabel(label);
        caption->setFixedWidth(SettingRow::labelWidth(fontMetrics()));
        m_form->addRow(caption, control);
    }
    m_form->addRow(m_more);
    m_form->addRow(m_others);
    m_form->setSizeConstraint(QLayout::SetFixedSize);
    m_form->setHorizontalSpacing(6);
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
    connect(m_import, &QPushButton::clicked, this, &ConnectDialog::importClientConfig);
    connect(m_more, &QCheckBox::toggled, m_others, &InputForm::setShowsAll);
    connect(m_others, &InputForm::edited, this, &ConnectDialog::forgetTest);
    connect(m_list, &QPushButton::clicked, this, &ConnectDialog::listTopics);
    connect(m_kind, &QComboBox::currentIndexChanged, this, &ConnectDialog::showKind);
    connect(m_address, &QLineEdit::textChanged, this, &ConnectDialog::forgetTest);
    connect(m_topic, &QComboBox::currentTextChanged, this, &ConnectDialog::forgetTest);
    connect(&m_job, &BackgroundJob::failed, this,
            [this](const QString& text) { m_note->say(text, FormNote::Tone::Error); });
    connect(this, &QDialog::accepted, this, [this] { rememberConnection(input()); });
    showKind();
    offerRecent();
}

/// Nothing connects until the user tests it.
void ConnectDialog::offerRecent() {
    const std::vector<Json> recent = recentConnections();
    if (recent.empty())
        return;
    auto* box = new QComboBox;
    box->setObjectName("recentConnections");
    box->setAccessibleName(tr("Recent"));
    box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    for (const Json& input : recent)
        box->addItem((formText(input.value("type", "")) + " " + textOf(input, kindOf(input).addressKey) + " " +
                      textOf(input, "topics"))
                         .trimmed());
    m_form->insertRow(0, tr("Recent"), box);
    connect(box, &QComboBox::activated, this, [this, recent](int index) { showInput(recent.begin()[index]); });
    showInput(recent.front());
}

void ConnectDialog::showInput(Json input) {
    const InputKind& kind = kindOf(input);
    m_kind->setCurrentText(kind.label);
    m_address->setText(textOf(input, kind.addressKey));
    m_topic->setCurrentText(textOf(input, "topics"));
    for (const char* key : {kind.addressKey, "topics", "name"})
        input.erase(key);
    m_others->setInput(input);
}

const EngineQuestion& ConnectDialog::askForEngine() {
    auto* question = new EngineQuestion;
    m_form->insertRow(0, tr("Job runs on"), question);
    connect(this, &QDialog::accepted, question, &EngineQuestion::remember);
    return *question;
}

void ConnectDialog::importClientConfig() {
    const QString path = QFileDialog::getOpenFileName(this, tr("A client.properties file, or kcat's configuration"));
    if (path.isEmpty())
        return;
    const Expected<std::string> text = readConfiguration(path.toStdString());
    if (!text || !isClientConfig(*text)) {
        m_note->say(text ? tr("That file has no line bootstrap.servers=…") : formText(text.error().message),
                    FormNote::Tone::Error);
        return;
    }
    const ClientConfig config = readClientConfig(*text);
    for (const auto& [key, value] : config.settings) {
        if (key == "brokers")
            m_address->setText(formText(value));
        else if (key != "password_env") // the window asks for that password
            m_others->set(key, key.ends_with("_file")
                                   ? (std::filesystem::path(path.toStdString()).parent_path() / value).string()
                                   : value);
    }
    QStringList notes = toStringList(config.warnings);
    notes.removeIf([](const QString& note) { return note.endsWith("KAFKA_PASSWORD"); });
    m_note->say((QStringList(tr("Imported, without its secrets.")) + notes).join("\n• "), FormNote::Tone::Hint);
}

Json ConnectDialog::input() const {
    const InputKind& kind = inputKindAt(m_kind->currentIndex());
    Json input = m_others->input();
    input[kind.addressKey] =
        kind.isKafka() ? listOf(m_address->text()) : Json(m_address->text().trimmed().toStdString());
    if (kind.hasTopics())
        input["topics"] = listOf(m_topic->currentText());
    // The name is also that of a table in a join.
    const QString name = m_topic->currentText()
                             .section(',', 0, 0)
                             .replace(QRegularExpression("[^A-Za-z0-9]+"), " ")
                             .trimmed()
                             .replace(' ', '_');
    if (kind.hasTopics() && !name.isEmpty() && name.front().isLetter())
        input["name"] = name.toStdString();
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
    m_form->setRowVisible(m_import, kind.isKafka());
    m_others->setInput(input);
    m_form->setRowVisible(m_more, m_others->hasRareSettings());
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

std::optional<Json> askForConnection(QWidget& parent, Purpose purpose) {
    ConnectDialog where(&parent);
    const EngineQuestion* engine = purpose == Purpose::NewScenario ? &where.askForEngine() : nullptr;
    if (where.exec() != QDialog::Accepted)
        return std::nullopt;
    Json scenario = scenarioForData(where.input(), {}, {});
    if (const Preview& preview = where.preview().value(); !preview.rows.empty()) {
        OpenDataDialog fields(QObject::tr("the stream"), where.input(), preview, &parent);
        fields.setPurpose(purpose);
        fields.skipEngineQuestion();
        if (fields.exec() != QDialog::Accepted)
            return std::nullopt;
        scenario = fields.scenarioJson();
    }
    if (engine != nullptr)
        engine->applyTo(scenario);
    return scenario;
}

} // namespace tidemark
