#include "exchange/export/arkflow_input_writer.h"

#include "exchange/export/input_sample.h"
#include "exchange/export/quoting.h"
#include "exchange/logins.h"
#include "model/address.h"

#include <cmath>

namespace tidemark::exporting {
namespace {

class SourceWriter {
public:
    SourceWriter(const InputSettings& input, std::size_t index, Notes& notes)
        : m_input(input), m_network(input.source.network), m_index(index), m_notes(notes) {}

    ArkFlowSource write() {
        switch (m_input.source.type) {
        case InputType::Generator:
            writeGenerator();
            break;
        case InputType::Inline:
            begin("memory", "records");
            setList("messages", m_input.source.inlineRecords);
            break;
        case InputType::Kafka:
            writeKafka();
            break;
        case InputType::Mqtt:
            writeMqtt();
            break;
        case InputType::WebSocket:
            writeWebSocket();
            break;
        default:
            writeFile();
        }
        return std::move(m_source);
    }

private:
    void begin(std::string_view type, std::string_view carriedKeys) {
        set("type", type);
        set("name", yamlString(m_input.name));
        m_notes.carry("type name", m_index);
        m_notes.carry(carriedKeys, m_index);
        if (m_input.source.format == RecordFormat::JsonLines)
            m_notes.carry("format", m_index);
    }

    template <typename Value>
    void set(std::string_view key, const Value& value) {
        m_source.lines.push_back(fmt::format("{}: {}", key, value));
    }

    void setList(std::string_view key, const std::vector<std::string>& items) {
        m_source.lines.push_back(fmt::format("{}:{}", key, items.empty() ? " []" : ""));
        for (const std::string& item : items)
            m_source.lines.push_back("  - " + yamlString(item));
    }

    void writeFile() {
        const InputSample sample = sampleOf(m_input, m_index, m_notes);
        begin("file", "path format");
        m_source.isFile = true;
        m_source.lines.emplace_back("input_type:");
        set("  type", sample.format == RecordFormat::Csv ? "csv" : "json");
        set("  path", yamlString(fileOrStandIn(m_input)));
        if (m_input.source.type != InputType::File || m_input.source.isStandardInput())
            noteStandIn(m_input, m_index, m_notes);
        else
            m_notes.add("path", "is read at once and in batches, so its windows differ from a replay's", m_index);
        if (sample.format == RecordFormat::Json || sample.csv.separator != ',')
            m_notes.add("format", "does not carry over: ArkFlow reads JSON lines, or CSV with commas", m_index);
    }

    void writeGenerator() {
        const GeneratorSettings& generator = m_input.source.generator;
        begin("generate", "rate count template");
        const bool hasTemplate = !generator.recordTemplate.empty();
        if (!hasTemplate)
            m_notes.add("type", "generator repeats one record in ArkFlow", m_index);
        set("context", yamlString(hasTemplate ? generator.recordTemplate : R"({"ts":0,"key":"pump","value":1})"));
        const std::int64_t nanos = std::max<std::int64_t>(std::llround(1e9 / generator.rate), 1);
        set("interval", nanos % 1000 == 0 ? wholeDuration(Duration(nanos / 1000)) : fmt::format("{}ns", nanos));
        set("batch_size", 1);
        if (generator.count > 0)
            set("count", generator.count);
    }

    void writeKafka() {
        begin("kafka", "brokers topics from");
        setList("brokers", m_network.brokers);
        setList("topics", m_network.topics);
        set("consumer_group", "tidemark-export");
        set("start_from_latest", m_network.from.kind == TopicPlace::Kind::End);
        m_notes.add("type", "kafka joins the consumer group tidemark-export, and commits its offsets", m_index);
    }

    void writeMqtt() {
        const Url url = parseUrl(m_network.url, InputType::Mqtt).value();
        begin("mqtt", "url topics username");
        set("host", yamlString(url.address.host));
        set("port", url.address.port);
        set("client_id", yamlString("tidemark-" + m_input.name));
        setList("topics", m_network.topics);
        if (url.isSecure)
            m_notes.add("url", "loses its TLS: this input connects in plain text, so put a TLS proxy before it",
                        m_index);
        if (m_network.username.empty())
            return;
        const std::string& given = m_network.passwordVariable;
        const std::string placeholder =
            "${" + (given.empty() ? importing::passwordVariable("", m_input.name) : given) + "}";
        set("username", yamlString(m_network.username));
        set("password", yamlString(placeholder));
        m_notes.add("password_env", fmt::format("becomes {}: fill it in when you deploy the file", placeholder),
                    m_index);
    }

    void writeWebSocket() {
        importing::Login ignored;
        std::string url = importing::takeUserInfo(m_network.url, ignored);
        for (const std::string& name : importing::takeSecretParameters(url))
            m_notes.add("url", fmt::format("loses its parameter {}, because it may be a secret", name), m_index);
        begin("websocket", "url");
        set("url", yamlString(url));
        if (m_network.connectTimeout >= kSecond && m_network.connectTimeout % kSecond == kZeroDuration) {
            set("timeout", m_network.connectTimeout / kSecond);
            m_notes.carry("connect_timeout", m_index);
        }
    }

    const InputSettings& m_input;
    const NetworkSettings& m_network;
    std::size_t m_index;
    Notes& m_notes;
    ArkFlowSource m_source;
};

} // namespace

ArkFlowSource arkFlowSource(const InputSettings& input, std::size_t index, Notes& notes) {
    return SourceWriter(input, index, notes).write();
}

} // namespace tidemark::exporting
