#include "exchange/arkflow.h"

#include "exchange/arkflow_inputs.h"
#include "exchange/arkflow_processor.h"
#include "exchange/foreign_duration.h"
#include "exchange/sample_input.h"
#include "exchange/sample_tables.h"
#include "model/text.h"

namespace tidemark::importing {
namespace {

constexpr std::string_view kWindowBuffers = "tumbling_window, sliding_window or session_window";

std::string typeOf(const YamlNode* component) {
    const YamlNode* type = component != nullptr ? component->find("type") : nullptr;
    return type != nullptr ? firstWord(type->text) : "without a type";
}

bool hasWindow(const YamlNode& stream) {
    return typeOf(stream.find("buffer")).ends_with("_window");
}

void readBufferWindow(YamlSection& buffer, Draft& draft) {
    const std::string type = buffer.requiredText("type");
    draft.set("time", "processing", buffer.origin());
    draft.set("window", Json::object(), buffer.origin());
    if (type == "tumbling_window") {
        draft.set("window.type", "tumbling", buffer.origin());
        setDuration(draft, "window.size", buffer.requiredText("interval"), buffer.origin("interval"));
    } else if (type == "session_window") {
        draft.set("window.type", "session", buffer.origin());
        setDuration(draft, "window.gap", buffer.requiredText("gap"), buffer.origin("gap"));
    } else if (type == "sliding_window") {
        draft.set("window.type", "counting", buffer.origin());
        for (const auto& [key, path] : {std::pair("window_size", "window.count"), {"slide_size", "window.slide"}}) {
            buffer.requiredText(key);
            draft.set(path, buffer.integer(key).value(), buffer.origin(key));
        }
        buffer.drop("interval", "the window fires at every slide_size-th message, even before it is full", draft);
    } else {
        refuse(buffer.origin("type").line, "a buffer of type {} is not a window: use {}", firstWord(type),
               kWindowBuffers);
    }
}

Json readJoin(YamlSection& join, Draft& draft) {
    Json settings = {{"query", trimmed(join.requiredText("query"))}, {"on_missing", "skip"}};
    if (std::optional<YamlSection> codec = join.section("codec")) {
        if (const std::string type = codec->requiredText("type"); type == "json" || type == "csv")
            settings["codec"] = {{"type", type}};
        else
            draft.warn(codec->origin().line, "the codec {} does not carry over: messages are read as JSON or CSV",
                       firstWord(type));
        codec->dropRest(draft);
    }
    // ArkFlow keeps each whole message in `__value__`, which is what no value_field means here.
    if (const std::string field = join.text("value_field").value_or(""); !field.empty() && field != "__value__")
        settings["value_field"] = field;
    join.dropRest(draft);
    return settings;
}

/// Gives each table of the query an input: the only one if it has no name, or else a generator.
void supplyTables(std::vector<ArkFlowInput>& inputs, const Json& join, int line, Draft& draft) {
    const std::vector<SampleTable> tables = sampleTables(join["query"].get<std::string>(), line);
    if (inputs.size() == 1 && !inputs.front().json.contains("name") && !tables.empty())
        inputs.front().json["name"] = tables.front().name;
    const Scenario scenario = draft.scenario();
    for (const SampleTable& table : tables) {
        auto input = std::ranges::find(inputs, lowerCase(table.name),
                                       [](const ArkFlowInput& each) { return lowerCase(each.json.value("name", "")); });
        if (input == inputs.end())
            input = inputs.insert(input, {{{"name", table.name}}, {line, "input"}});
        if (input->json.contains("type"))
            continue;
        input->json.update(pacedGenerator(scenario.policy.window));
        input->json["template"] = recordFor(table.row, join);
        draft.warn(line, "a generator stands in for the table {}, and repeats one made-up row", table.name);
    }
}

void readBuffer(YamlSection buffer, std::vector<ArkFlowInput> inputs, Draft& draft) {
    readBufferWindow(buffer, draft);
    const WindowSettings window = draft.scenario().policy.window;
    std::optional<YamlSection> joinSection = buffer.section("join");
    const Json join = joinSection ? readJoin(*joinSection, draft) : Json();
    const Origin query = joinSection ? joinSection->origin("query") : Origin();
    if (joinSection)
        supplyTables(inputs, join, query.line, draft);
    if (inputs.empty())
        inputs.push_back({Json::object(), {0, "input"}});
    for (ArkFlowInput& input : inputs) {
        if (!input.json.contains("type")) {
            input.json.update(pacedGenerator(window));
            draft.warn(input.origin.line, "a generator of ts, key and value stands in for the input");
        }
        draft.addInput(std::move(input.json), input.origin);
    }
    // A faulty input must not be blamed on the query.
    draft.scenario();
    if (joinSection)
        draft.setIfValid("join", join, query);
    buffer.dropRest(draft);
}

void readPipeline(YamlSection pipeline, Draft& draft) {
    // After a join, a query sees the joined rows instead of the records.
    bool seesRecords = draft.scenario().join.query.empty();
    if (const YamlNode* processors = pipeline.take("processors")) {
        if (processors->kind != YamlNode::Kind::List)
            refuse(processors->line, "pipeline.processors must be a list");
        for (const YamlNode& processor : processors->children) {
            const std::string type = typeOf(&processor);
            const YamlNode* query = seesRecords && type == "sql" ? processor.find("query") : nullptr;
            if (query == nullptr || !readExportedQuery(query->text, query->line, draft))
                draft.warn(processor.line, "the processor {} does not carry over", type);
            seesRecords = seesRecords && type == "json_to_arrow";
        }
    }
    pipeline.dropRest(draft);
}

void readStream(const YamlNode& node, const std::filesystem::path& folder, Draft& draft) {
    YamlSection stream(node, "");
    std::optional<YamlSection> buffer = stream.section("buffer");
    if (!buffer)
        refuse(node.line, "this stream has no buffer, so no window to import: add a {}", kWindowBuffers);
    std::optional<YamlSection> input = stream.section("input");
    readBuffer(*buffer, input ? readArkFlowInputs(*input, folder, draft) : std::vector<ArkFlowInput>(), draft);
    if (const std::optional<YamlSection> pipeline = stream.section("pipeline"))
        readPipeline(*pipeline, draft);
    for (const char* key : {"output", "error_output"}) {
        if (const YamlNode* output = stream.take(key))
            draft.warn(output->line, "the {} {} does not carry over", key, typeOf(output));
    }
    stream.dropRest(draft);
}

void readStreams(const YamlNode& list, const std::filesystem::path& folder, Draft& draft) {
    const std::vector<YamlNode>& streams = list.children;
    if (list.kind != YamlNode::Kind::List || streams.empty())
        refuse(list.line, "streams must list at least one stream, each after a dash");
    const auto windowed = std::ranges::find_if(streams, hasWindow);
    const auto chosen = windowed == streams.end() ? 0 : windowed - streams.begin();
    readStream(streams.begin()[chosen], folder, draft);
    for (std::ptrdiff_t i = 0; i < std::ssize(streams); ++i) {
        if (i != chosen)
            draft.warn(streams.begin()[i].line, "stream {} does not carry over: only stream {} is imported", i + 1,
                       chosen + 1);
    }
}

} // namespace

void readArkFlow(const std::string& text, const std::filesystem::path& folder, Draft& draft) {
    const std::vector<YamlNode> documents = parseYaml(text);
    const YamlNode nothing;
    const YamlNode& root = documents.empty() ? nothing : documents.front();
    if (root.kind == YamlNode::Kind::List) {
        readStreams(root, folder, draft);
    } else if (root.find("streams") != nullptr) {
        YamlSection configuration(root, "");
        readStreams(*configuration.take("streams"), folder, draft);
        configuration.dropRest(draft);
    } else if (root.find("buffer") != nullptr || root.find("input") != nullptr) {
        readStream(root, folder, draft);
    } else if (typeOf(&root).ends_with("_window")) {
        readBuffer(YamlSection(root, "buffer"), {}, draft);
    } else {
        refuse(root.line, "expected ArkFlow YAML with streams or a buffer, or a StreamSQL statement that starts "
                          "with SELECT");
    }
    for (const YamlNode& document : std::span(documents).subspan(1))
        draft.warn(document.line, "this further YAML document does not carry over");
}

} // namespace tidemark::importing
