#include "exchange/export/flink_job_inputs.h"

#include "exchange/export/flink_settings.h"
#include "exchange/export/quoting.h"
#include "exchange/export/writers.h"
#include "model/text.h"

namespace tidemark::exporting {
namespace {

/// What one Java method and one class have room for.
constexpr std::size_t kMostRecordsOfAnInput = 5000;
constexpr std::size_t kMostRecordsOfAJob = 20'000;

std::string javaStrings(const std::vector<std::string>& texts) {
    std::vector<std::string> literals;
    std::ranges::transform(texts, std::back_inserter(literals), javaString);
    return joined(literals, ", ");
}

class JobInput {
public:
    JobInput(const Scenario& scenario, std::size_t index, JavaTemplate& job, Notes& notes)
        : m_scenario(scenario), m_input(scenario.inputs[index]), m_index(index), m_job(job), m_notes(notes),
          m_sample(sampleOf(m_input, index, notes)) {}

    /// The expression that makes its `Input`.
    std::string write() {
        setText("name", m_input.name);
        m_notes.carry("name type", m_index);
        writeTimes();
        if (m_input.source.type == InputType::Kafka)
            writeKafka();
        else
            writeReplay();
        return fmt::format("new Input() {{{{\n{}    }}}}", m_statements);
    }

private:
    void set(std::string_view member, std::string_view value) {
        m_statements += fmt::format("        {} = {};\n", member, value);
    }

    void setText(std::string_view member, std::string_view text) {
        if (!text.empty())
            set(member, javaString(text));
    }

    void setScale(std::string_view member, TimeUnit unit) {
        if (unit != TimeUnit::Guess)
            set(member, std::to_string(digitsToMillis(unit)));
    }

    void writeTimes() {
        const FieldSettings& fields = m_input.fields;
        setText("timeField", fields.timeField);
        setScale("timeScale", m_sample.unitOf(fields.timeField, fields.timeUnit));
        if (const std::optional<JavaTimePattern> pattern = javaTimePattern(fields, m_index, m_notes))
            set("timeFormat", fmt::format("pattern({}, {})", javaString(pattern->upToSeconds),
                                          pattern->rest ? javaString(*pattern->rest) : "null"));
        if (!fields.timezone.empty())
            set("zone", fmt::format("ZoneId.of({})", javaString(fields.timezone)));
        m_notes.carry("time_field time_unit timezone", m_index);
        noteTimeField(fields, false, m_sample, m_index, m_notes);
    }

    static std::string offsetsAt(const TopicPlace& place) {
        return "OffsetsInitializer." + (place.kind == TopicPlace::Kind::End ? "latest()"
                                        : place.kind == TopicPlace::Kind::Earliest
                                            ? "earliest()"
                                            : fmt::format("timestamp({}L)", millisOf(place)));
    }

    void writeKafka() {
        const NetworkSettings& network = m_input.source.network;
        m_job.enable("kafka");
        noteKafka(m_scenario, m_index, m_notes);
        if (m_input.source.format != RecordFormat::JsonLines)
            m_notes.drop("format records", "each message is read as one JSON object", m_index);
        m_notes.carry("format", m_index);
        std::vector<std::string> calls{fmt::format("setBootstrapServers({})", javaString(bootstrapServers(network))),
                                       fmt::format("setTopics({})", javaStrings(network.topics)),
                                       fmt::format("setStartingOffsets({})", offsetsAt(network.from)),
                                       fmt::format("setDeserializer(new KafkaRecords({}))", m_index)};
        if (network.until)
            calls.push_back(fmt::format("setBounded({})", offsetsAt(*network.until)));
        for (const auto& [key, value] : kafkaSecurity(network))
            calls.push_back(fmt::format("setProperty({})", javaStrings({key, value})));
        if (!network.username.empty()) {
            const std::string variable = network.passwordVariable.empty() ? "KAFKA_PASSWORD" : network.passwordVariable;
            if (network.passwordVariable.empty())
                m_notes.add("password_env", "is not set, so the job takes the password from KAFKA_PASSWORD", m_index);
            calls.push_back(
                fmt::format("setProperty(\"sasl.jaas.config\", kafkaLogin({}))",
                            javaStrings({std::string(kafkaLoginModule(network)), network.username, variable})));
        }
        m_job.values["KAFKA_SOURCES"] +=
            fmt::format("        sources.add(env.fromSource(KafkaSource.<Event>builder()\n            .{}\n"
                        "            .build(), kafkaWatermarks(), {}).filter(Job::entersWindows));\n",
                        joined(calls, "\n            ."), javaString(m_input.name));
    }

    void writeReplay() {
        const FieldSettings& fields = m_input.fields;
        m_job.enable("replay");
        setText("arrivalField", fields.arrivalField);
        setScale("arrivalScale", m_sample.unitOf(fields.arrivalField, fields.arrivalUnit));
        setText("partitionField", fields.partitionField);
        if (!fields.partitions.empty())
            set("partitions", fmt::format("List.of({})", javaStrings(fields.partitions)));
        m_notes.carry("arrival_field arrival_unit partition_field partitions", m_index);
        noteTimeField(fields, true, m_sample, m_index, m_notes);

        const bool isFile = m_input.source.type == InputType::File;
        if (isFile || m_sample.records.size() == 0)
            writeFile();
        else
            embedRecords();
        if (m_sample.format == RecordFormat::Csv)
            writeCsv();
        noteLiveClock();
        noteBrokerFields();
    }

    void writeFile() {
        const SourceSettings& source = m_input.source;
        setText("path", source.isStandardInput() ? "-" : fileOrStandIn(m_input));
        if (m_sample.format == RecordFormat::Json)
            set("recordsPath", javaString(m_sample.recordsPath));
        if (source.sort && m_input.fields.arrivalField.empty())
            m_notes.drop("sort", "the job sorts only by an arrival field", m_index);
        else if (source.sort)
            set("isSorted", "true");
        if (m_sample.isWindows1252)
            set("charset", R"(Charset.forName("windows-1252"))");
        if (source.type != InputType::File)
            noteStandIn(m_input, m_index, m_notes);
        m_notes.carry("path format records decimal_mark sort", m_index);
        m_notes.drop("follow", "the job ends with the file", m_index);
        if (source.isStandardInput() && source.format == RecordFormat::Guess)
            m_notes.add("format", "cannot be told of standard input, so the job expects JSON lines", m_index);
    }

    void writeCsv() {
        const CsvLayout& csv = m_sample.csv;
        const std::int64_t linesBefore = m_sample.records.size() > 0 ? m_sample.records[0].line - 1 : 0;
        std::string marks;
        std::string gaps;
        for (const ColumnHabits& habits : csv.habits) {
            marks += habits.decimalMark == 0 ? '?' : habits.decimalMark;
            gaps += habits.naIsText ? 'n' : 'y';
        }
        m_job.enable("csv");
        set("csv", fmt::format(R"(new Csv('{}', "{}", "{}", {}{}{}))",
                               csv.separator == '\t' ? "\\t" : std::string(1, csv.separator), marks, gaps, linesBefore,
                               csv.columns.empty() ? "" : ", ", javaStrings(csv.columns)));
        if (csv.columns.empty())
            m_notes.add("format", "csv is expected to have commas, and a header in its first row", m_index);
    }

    void embedRecords() {
        const RawBatch& records = m_sample.records;
        const std::size_t count =
            std::min({records.size(), kMostRecordsOfAnInput, kMostRecordsOfAJob / m_scenario.inputs.size()});
        const bool isStamped = isFinite(records[0].received);
        std::string& text = m_job.values["EMBEDDED_RECORDS"];
        text += fmt::format("\n    static String[] records{}() {{\n        return new String[] {{\n", m_index);
        for (std::size_t i = 0; i < count; ++i) {
            const std::string stamp =
                isStamped ? fmt::format("{} ", floorDiv(toMicros(records[i].received), 1000)) : "";
            text += fmt::format("            {},\n", javaString(stamp + std::string(records[i].text)));
        }
        text += "        };\n    }\n";
        set("records", fmt::format("records{}()", m_index));
        if (isStamped)
            set("isStamped", "true");
        m_notes.carrySource(m_index);
        m_notes.add("type",
                    fmt::format("has no source in Flink, so the job holds {} {} itself",
                                count == records.size() && m_sample.isComplete ? "its" : "only the first",
                                countOf(static_cast<std::int64_t>(count), "record")),
                    m_index);
        if (m_scenario.policy.time == TimeDomain::Event && m_input.fields.timeField.empty())
            m_notes.add("time_field", "is needed: the job does not hold the broker's timestamps", m_index);
    }

    void noteLiveClock() {
        const Policy& policy = m_scenario.policy;
        const WatermarkSettings& watermark = policy.watermark;
        const bool readsClock =
            policy.time == TimeDomain::Processing ||
            std::max({watermark.interval, watermark.idleTimeout, watermark.maxFutureSkew}) > kZeroDuration;
        if (readsClock && m_input.source.isLive() && m_input.fields.arrivalField.empty())
            m_notes.add("arrival_field", "is not set, so the job makes its clock up, as Tidemark does for a file",
                        m_index);
    }

    void noteBrokerFields() {
        for (const FieldUse& use : fieldUses(m_scenario)) {
            if (isBrokerField(use.field))
                m_notes.add(use.key, fmt::format("reads {}, which the job has only from Kafka", use.field));
        }
        if (isBrokerField(m_input.fields.partitionField))
            m_notes.drop("partition_field", "the job has that field only from Kafka", m_index);
    }

    const Scenario& m_scenario;
    const InputSettings& m_input;
    std::size_t m_index;
    JavaTemplate& m_job;
    Notes& m_notes;
    InputSample m_sample;
    std::string m_statements;
};

} // namespace

void fillJobInputs(const Scenario& scenario, JavaTemplate& job, Notes& notes) {
    job.values["EMBEDDED_RECORDS"] = "";
    std::vector<std::string> inputs;
    for (std::size_t index = 0; index < scenario.inputs.size(); ++index)
        inputs.push_back(JobInput(scenario, index, job, notes).write());
    job.values["INPUTS"] = joined(inputs, ", ");
    job.values["INPUT_USAGE"] = job.features.contains("replay") ? " [--input FILE]" : "";
}

} // namespace tidemark::exporting
