#include "sources/source.h"

#include "sources/files/file_source.h"
#include "sources/generator_source.h"
#include "sources/inline_source.h"
#include "sources/live/connections.h"
#include "sources/live/live_source.h"
#include "sources/made_up/made_up_table.h"
#include "sources/recording_source.h"
#include "sources/sorted_source.h"

#include <filesystem>

namespace tidemark {
namespace {

/// Null for a source that never keeps its reader waiting.
Connection connectionFor(const SourceSettings& source) {
    switch (source.type) {
    case InputType::Tcp:
        return source.network.listen.empty() ? connectTcp : listenTcp;
    case InputType::Udp:
        return listenUdp;
    case InputType::WebSocket:
        return connectWebSocket;
    case InputType::Mqtt:
        return connectMqtt;
    case InputType::Kafka:
        return connectKafka;
    case InputType::File:
        if (std::error_code error; source.isStandardInput() || std::filesystem::is_other(source.path, error))
            return readPipe;
        return source.follow ? followFile : nullptr;
    default:
        return nullptr;
    }
}

Expected<std::unique_ptr<Source>> openUnsorted(const InputSettings& input, InputId id,
                                               const std::function<void()>& onNews) {
    const SourceSettings& source = input.source;
    if (const Connection connection = connectionFor(source))
        return std::make_unique<LiveSource>(connection, input, id, onNews);
    if (source.type == InputType::File)
        return FileSource::open(input, id);
    if (source.type == InputType::Inline)
        return std::make_unique<InlineSource>(source.inlineRecords, id);
    if (source.type == InputType::Recording)
        return RecordingSource::open(source.path, {{input.name, id}});
    if (!(source.generator.rate > 0) || source.generator.keys < 1)
        return failure("input \"{}\": a generator needs a rate above 0 and at least one key", input.name);
    return std::make_unique<GeneratorSource>(source.generator, id, source.job ? recordMakerFor(input) : nullptr);
}

RecordingSource::Inputs inputsOfRecording(const std::vector<InputSettings>& inputs, const std::string& path) {
    RecordingSource::Inputs found;
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        if (inputs[index].source.type == InputType::Recording && inputs[index].source.path == path)
            found.emplace_back(inputs[index].name, static_cast<InputId>(index));
    }
    return found;
}

} // namespace

Expected<std::unique_ptr<Source>> openSource(const InputSettings& input, InputId id,
                                             const std::function<void()>& onNews) {
    Expected<std::unique_ptr<Source>> source = openUnsorted(input, id, onNews);
    const bool sorts = (input.source.sort && input.source.type != InputType::Generator) ||
                       (input.source.mergesPartitions && input.source.type == InputType::File);
    if (source && sorts)
        return std::make_unique<SortedSource>(std::move(*source), input, id);
    return source;
}

Expected<std::vector<OpenSource>> openSources(const std::vector<InputSettings>& inputs,
                                              const std::function<void()>& onNews) {
    std::vector<OpenSource> opened;
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        const InputSettings& input = inputs[index];
        const bool isRecorded = input.source.type == InputType::Recording;
        const RecordingSource::Inputs served = isRecorded ? inputsOfRecording(inputs, input.source.path)
                                                          : RecordingSource::Inputs{{"", static_cast<InputId>(index)}};
        if (served.front().second != index)
            continue;
        auto source = isRecorded ? RecordingSource::open(input.source.path, served)
                                 : openSource(input, served.front().second, onNews);
        if (!source)
            return tl::unexpected(source.error());
        opened.push_back({std::move(*source)});
        for (const auto& [name, id] : served)
            opened.back().inputs.push_back(id);
    }
    return opened;
}

} // namespace tidemark
