#include "exchange/export/short_java.h"
#include "exchange/export/spark_spelling.h"
#include "exchange/export/time_shape.h"
#include "exchange/export/writers.h"
#include "formats/records/field_path.h"
#include "model/condition_tree.h"
#include "model/text.h"
#include "sources/credentials.h"

#include <nlohmann/json.hpp>

namespace tidemark::exporting {
namespace {

/// What the programs for Spark and Kafka Streams have in common. Each reads one input, in event time.
class ShortProgram {
public:
    ShortProgram(const Scenario& scenario, EngineType engine, Notes& notes)
        : m_scenario(scenario), m_policy(scenario.policy), m_input(scenario.inputs.front()),
          m_network(m_input.source.network), m_notes(notes), m_sample(sampleOf(m_input, 0, notes)),
          m_isOwnEngine(m_policy.engine.type == engine) {
        const std::string_view label = traitsOf(engine).label;
        notes.carry("time group_by filter aggregates window.size window.gap watermark.max_out_of_orderness "
                    "engine.output_mode engine.type name time_field time_unit");
        if (!m_isOwnEngine)
            notes.add("engine.type",
                      fmt::format("is {}, and {} judges lateness by other rules: compare them with the command engines",
                                  traitsOf(m_policy.engine.type).name, label));
        if (m_policy.time == TimeDomain::Processing)
            notes.add("time",
                      "processing does not carry over: the program goes by the time field, or by Kafka's timestamp");
        if (m_policy.allowedLateness > kZeroDuration)
            notes.add("allowed_lateness", fmt::format("is added to the wait, since {} has none", label));
        if (hasPlainWindows(m_policy.window))
            notes.carry("window.type window.slide");
        else
            notes.add("window.type",
                      fmt::format("does not carry over: {} has no such windows, so tumbling ones stand in", label));
        if (scenario.inputs.size() > 1)
            notes.add("inputs", "after the first do not carry over");
        if (m_policy.onEnd == OnEnd::Flush && !emitsUpdates(m_policy))
            notes.add("on_end", "flush differs: the last windows wait for later events");
        if (m_policy.onEnd == OnEnd::Wait)
            notes.carry("on_end");
        if (isKafka())
            carryKafka(m_input, 0, notes);
    }

protected:
    bool isKafka() const { return m_input.source.type == InputType::Kafka; }
    void set(const std::string& name, std::string value) { m_program.values[name] = std::move(value); }

    std::vector<PathStep> stepsOf(const std::string& field) const {
        const std::vector<PathStep> steps = m_sample.hasMember(field) ? std::vector<PathStep>() : parseFieldPath(field);
        return steps.empty() ? std::vector<PathStep>{{field}} : steps;
    }

    TimeShape shapeOf(bool isArrival) { return timeShapeOf(m_input.fields, isArrival, m_sample, 0, m_notes); }

    /// Those of Kafka's Java client, with a placeholder for a password.
    std::vector<std::pair<std::string, std::string>> clientProperties() {
        std::vector<std::pair<std::string, std::string>> properties = kafkaSecurity(m_network);
        properties.emplace(properties.begin(), "bootstrap.servers",
                           isKafka() ? bootstrapServers(m_network) : "localhost:9092");
        if (m_network.username.empty())
            return properties;
        properties.emplace_back(
            "sasl.jaas.config",
            fmt::format(R"(org.apache.kafka.common.security.{} required username={} password="PASSWORD";)",
                        kafkaLoginModule(m_network), toJsonText(m_network.username)));
        m_notes.add("password_env", "does not carry over: put the password in the place of PASSWORD");
        return properties;
    }

    const Scenario& m_scenario;
    const Policy& m_policy;
    const InputSettings& m_input;
    const NetworkSettings& m_network;
    Notes& m_notes;
    InputSample m_sample;
    bool m_isOwnEngine;
    JavaTemplate m_program;
};

class SparkProgram : ShortProgram {
public:
    SparkProgram(const Scenario& scenario, Notes& notes) : ShortProgram(scenario, EngineType::Spark, notes) {}

    std::string write(int parallelism) {
        m_notes.carry("window.offset timezone engine.batch_interval watermark.skip_filtered");
        m_notes.drop("partition_field partitions", "Spark keeps one watermark for an input");
        writeSource();
        std::set<std::string> columns{writeTime() + R"(.alias("tm_time"))"};
        for (const FieldUse& use : fieldUses(m_scenario))
            columns.insert(fmt::format("{}.alias({})", use.field == kDelayField ? writeDelay() : textOf(use.field),
                                       yamlString(use.field)));
        std::vector<std::string> groups{sparkWindow(m_policy.window) + R"(.alias("window"))"};
        for (const std::string& key : m_scenario.groupBy)
            groups.push_back(yamlString(sparkName(key)));
        std::vector<std::string> aggregates{R"(F.count("*").alias("count"))"};
        for (const Aggregate& aggregate : m_policy.aggregates) {
            if (!aggregate.field.empty())
                aggregates.push_back(
                    fmt::format("F.expr({}).alias({})", yamlString(call(aggregate)), yamlString(aggregate.name)));
        }
        if (m_scenario.filter)
            m_notes.add("filter", "runs by Spark's rules, on fields that are text until they meet a number");
        fillSparkWatermark(m_program, m_scenario, [this](std::string_view field) { return typedName(field); });
        set("COLUMNS", joined({columns.begin(), columns.end()}, ",\n    "));
        set("GROUPS", joined(groups, ", "));
        set("AGGREGATES", joined(aggregates, ",\n         "));
        set("MODE", std::string(sparkOutputMode(m_policy)));
        set("ZONE", yamlString(m_input.fields.timezone.empty() ? "UTC" : m_input.fields.timezone));
        set("PARALLELISM", std::to_string(parallelism));
        set("NOTES", m_notes.comments("#"));
        return m_program.expand("spark");
    }

private:
    /// Spark would cut text that meets a whole number down to a whole number.
    std::string typedName(std::string_view field) const {
        if (truthFieldsOf(*m_scenario.filter).contains(std::string(field)))
            return fmt::format("boolean({})", sparkName(field));
        const condition::Tree tree =
            condition::parseTree(m_scenario.filter->text(), Condition::Subject::Fields).value();
        const auto index = static_cast<std::size_t>(std::ranges::find(tree.variables, field) - tree.variables.begin());
        const InputSample::FirstValue value = m_sample.firstValue(std::string(field));
        const bool isNumber =
            meetsNumber(tree.root, index) || (value.kind != FieldKind::Text && parseNumber(value.text));
        return isNumber ? fmt::format("double({})", sparkName(field)) : sparkName(field);
    }

    static bool meetsNumber(const condition::Node& node, std::size_t variable) {
        using enum condition::Operation;
        const auto isNumber = [](const condition::Node& each) {
            return std::ranges::count(std::array{Number, Add, Subtract, Multiply, Divide, Remainder, Abs, Round},
                                      each.operation) > 0;
        };
        return std::ranges::any_of(node.operands, [&](const condition::Node& operand) {
            return operand.operation == Variable && operand.variable == variable
                       ? isNumber(node) || std::ranges::any_of(node.operands, isNumber)
                       : meetsNumber(operand, variable);
        });
    }

    std::string call(const Aggregate& aggregate) {
        const std::string field = sparkName(aggregate.field);
        if (aggregate.kind == AggregateKind::CountDistinct)
            return fmt::format("size(collect_set({}))", field);
        if (aggregate.traits().isPositional)
            m_notes.add("aggregates",
                        "have " + aggregate.name + ", which in Spark depends on how the rows are shuffled");
        return fmt::format(fmt::runtime(sqlCallOf(aggregate.kind)),
                           aggregate.isNumeric() ? fmt::format("double({})", field) : field, aggregate.quantile);
    }

    std::string textOf(const std::string& field) const {
        if (isKafka() && isBrokerField(field))
            return fmt::format(R"(F.col("{}").cast("string"))", field.substr(1));
        if (const std::vector<std::string>& names = m_sample.csv.columns; !names.empty()) {
            std::vector<std::string> schema;
            for (std::size_t index = 0; index < names.size(); ++index)
                schema.push_back(fmt::format("c{} string", index));
            const auto loosely = [](std::string_view name) { return lowerCase(name); };
            const auto column = std::ranges::find(names, loosely(field), loosely) - names.begin();
            if (column == std::ssize(names))
                return R"(F.lit(None).cast("string"))";
            return fmt::format(R"(F.from_csv(text, "{}", {{"sep": {}, "escape": '"', "nullValue": "{}"}}).c{})",
                               joined(schema, ", "), yamlString(std::string(1, m_sample.csv.separator)),
                               m_sample.csv.habits.begin()[column].naIsText ? "" : "NA", column);
        }
        std::string path = "$";
        for (const PathStep& step : stepsOf(field))
            path += step.index                 ? fmt::format("[{}]", *step.index)
                    : isPlainWord(step.member) ? "." + step.member
                                               : "['" + step.member + "']";
        return fmt::format("F.get_json_object(text, {})", yamlString(path));
    }

    std::string writeTime() {
        if (usesBrokerTime(m_input.fields))
            return isKafka() ? R"(F.col("timestamp"))" : "F.current_timestamp()";
        return sparkTimestamp(textOf(m_input.fields.timeField), shapeOf(false));
    }

    std::string writeDelay() {
        const std::string& field = m_input.fields.arrivalField;
        if (!isKafka() && field.empty()) {
            m_notes.add("arrival_field", "is needed for $delay: without it, no record has a delay");
            return "F.lit(0)";
        }
        return fmt::format("((F.unix_micros({})\n        - F.unix_micros({})) / 1e6)",
                           isKafka() ? R"("timestamp")" : sparkTimestamp(textOf(field), shapeOf(true)), writeTime());
    }

    void writeSource() {
        const Duration interval = m_isOwnEngine ? m_policy.engine.batchInterval : kSecond;
        set("TRIGGER",
            isKafka() && !m_network.until ? "processingTime=" + sparkInterval(interval) : "availableNow=True");
        m_program.enable(isKafka() ? "kafka" : "file");
        if (!isKafka()) {
            const std::filesystem::path path = fileOrStandIn(m_input);
            set("FOLDER", yamlString(path.parent_path().string()));
            set("NAME", yamlString(path.filename().string()));
            if (m_input.source.type != InputType::File || m_input.source.isStandardInput())
                noteStandIn(m_input, 0, m_notes);
            m_notes.add("path", "is one batch, so nothing in it is late. To replay batches, give the job a folder with "
                                "a file for each");
            m_notes.add("engine.batch_interval", "does not apply to files");
            m_notes.carry("type");
            return;
        }
        const TopicPlace::Kind from = m_network.from.kind;
        std::vector<std::string> options{
            R"("subscribe": )" + yamlString(joined(m_network.topics, ",")),
            from == TopicPlace::Kind::End || from == TopicPlace::Kind::Earliest
                ? fmt::format(R"("startingOffsets": "{}")", from == TopicPlace::Kind::End ? "latest" : "earliest")
                : fmt::format(R"("startingTimestamp": "{}")", millisOf(m_network.from))};
        for (const auto& [key, value] : clientProperties())
            options.push_back(fmt::format(R"("kafka.{}": {})", key, yamlString(value)));
        set("OPTIONS", joined(options, ",\n    "));
        m_notes.add("type", "kafka needs --packages org.apache.spark:spark-sql-kafka-0-10_2.13:4.1.2");
        if (m_network.until)
            m_notes.add("until", "becomes the present end, and all up to there is one batch");
    }
};

class StreamsProgram : ShortProgram {
public:
    StreamsProgram(const Scenario& scenario, Notes& notes) : ShortProgram(scenario, EngineType::KafkaStreams, notes) {}

    std::string write(int parallelism) {
        const std::string& field = m_input.fields.timeField;
        std::vector<std::string> topics;
        std::ranges::transform(isKafka() ? m_network.topics : std::vector<std::string>{"events"},
                               std::back_inserter(topics), javaString);
        if (!isKafka())
            m_notes.add("type",
                        "does not carry over: put the records, as JSON, into the topic events on localhost:9092");
        set("TOPICS", joined(topics, ", "));
        set("TIME", "arrival");
        if (!usesBrokerTime(m_input.fields)) {
            set("TIME", fmt::format("millisOf(text(e.at({})))", pointerTo(field)));
            m_program.enable("millis_of");
            fillMillisOf(m_program, shapeOf(false));
        }
        set("WINDOWS", kafkaStreamsWindows(m_policy));
        m_program.enable("sessions", m_policy.window.traits().merges);
        m_program.enable("append", !emitsUpdates(m_policy));
        writeFilter();
        writeKey();
        std::vector<std::string> aggregates;
        for (const Aggregate& aggregate : m_policy.aggregates) {
            if (isAmong(aggregate.traits().function, "sum avg min max"))
                aggregates.push_back(fmt::format(R"({{{}, "{}", {}}})", javaString(aggregate.name),
                                                 aggregate.traits().function, pointerTo(aggregate.field)));
            else if (!aggregate.field.empty())
                m_notes.add("aggregates",
                            "lose " + aggregate.name + ": the application has only count, sum, avg, min and max");
        }
        set("AGGREGATES", joined(aggregates, ", "));
        std::vector<std::pair<std::string, std::string>> properties = clientProperties();
        properties.emplace_back("num.stream.threads", std::to_string(parallelism));
        properties.emplace_back("auto.offset.reset",
                                isKafka() && m_network.from == TopicPlace() ? "latest" : "earliest");
        if (m_network.from.kind > TopicPlace::Kind::End)
            m_notes.add("from", "becomes earliest");
        std::vector<std::string> lines;
        for (const auto& [key, value] : properties)
            lines.push_back(fmt::format("properties.put({}, {});", javaString(key), javaString(value)));
        set("PROPERTIES", joined(lines, "\n        "));
        set("NOTES", javaComments(m_notes.comments("//")));
        return m_program.expand("streams");
    }

private:
    std::string pointerTo(const std::string& field) const {
        std::string pointer;
        for (const PathStep& step : stepsOf(field))
            pointer += "/" + (step.index ? std::to_string(*step.index)
                                         : replaced(replaced(step.member, "~", "~0"), "/", "~1"));
        return javaString(pointer);
    }

    std::string valueOf(const std::string& field, JavaType type) const {
        return fmt::format(fmt::runtime(type == JavaType::Text    ? "text(e.at({}))"
                                        : type == JavaType::Truth ? "e.at({}).asBoolean()"
                                                                  : "e.at({}).asDouble(Double.NaN)"),
                           pointerTo(field));
    }

    /// Only the timestamp extractor sees a record's Kafka timestamp, which `$delay` needs.
    void writeFilter() {
        const bool readsDelay = filterReads(m_scenario, kDelayField);
        const auto field = [&](const std::string& name, JavaType type) {
            return name != "$key" ? valueOf(name, type) : readsDelay ? "record.key()" : "key";
        };
        const ShortCondition filter =
            m_scenario.filter ? shortJavaCondition(*m_scenario.filter, field) : ShortCondition();
        if (!filter.isWhole)
            m_notes.add("filter", "loses the parts that need more than comparisons and arithmetic");
        if (!filter.java.empty())
            m_notes.add("filter", "differs for a missing number, for which != and NOT hold");
        noteFilterRunsFirst(m_scenario, m_notes);
        m_program.enable("filter", !filter.java.empty() && !readsDelay);
        set("FILTER", filter.java);
        set("STAMP", !filter.java.empty() && readsDelay ? filter.java + " ? time : -1" : "time");
    }

    void writeKey() {
        std::vector<std::string> parts;
        for (const std::string& key : m_scenario.groupBy) {
            parts.push_back(key == "$key" ? "key" : valueOf(key, JavaType::Text));
            m_program.enable("keys_from_value", key != "$key");
        }
        const std::int64_t tasks = m_isOwnEngine && parts.size() == 1
                                       ? m_policy.engine.repartition
                                       : std::max<std::int64_t>(m_policy.engine.repartition, 1);
        m_program.enable("repartition", tasks > 0);
        set("TASKS", std::to_string(tasks));
        set("KEY", parts.empty() ? R"("all")" : joined(parts, R"( + "/" + )"));
        m_notes.carry("engine.repartition");
        if (tasks == 0 && m_scenario.groupBy.front() != "$key")
            m_notes.add("group_by", "must be the key of each Kafka record too. If it is not, set engine.repartition");
    }
};

} // namespace

std::string writeSpark(const Scenario& scenario, int parallelism, Notes& notes) {
    return SparkProgram(scenario, notes).write(parallelism);
}

std::string writeKafkaStreams(const Scenario& scenario, int parallelism, Notes& notes) {
    return StreamsProgram(scenario, notes).write(parallelism);
}

} // namespace tidemark::exporting
