#include "bench/load.h"

#include "bench/bench.h"

#include <fmt/compile.h>

#include <array>

namespace tidemark::bench {

void ReferenceLoad::appendLine(std::string& text) {
    const std::int64_t arrival = kLoadStart + m_count++ / 10;
    const auto delay = static_cast<std::int64_t>(std::exponential_distribution(1.0 / 300)(m_random));
    const auto straggle = static_cast<std::int64_t>(m_random() % 100 == 0 ? m_random() % 5000 : 0);
    appendLine(text, arrival - delay - straggle, arrival);
}

void ReferenceLoad::appendLine(std::string& text, std::int64_t time, std::int64_t arrival) {
    const std::uint64_t dice = m_random();
    std::array<char, 160> line{};
    text.append(
        line.data(),
        fmt::format_to(line.data(),
                       FMT_COMPILE(R"({{"ts":{},"arrival":{},"key":"device-{}","value":{}.{:02},"site":"north"}})"
                                   "\n"),
                       time, arrival, dice % m_keys, dice / m_keys % 100, dice / m_keys / 100 % 100));
}

std::string referenceFile(std::int64_t lines, std::int64_t keys) {
    std::string path = workFolder().path(fmt::format("events-{}-{}.jsonl", lines, keys));
    if (std::filesystem::exists(path))
        return path;
    std::ofstream file(path);
    ReferenceLoad load(keys);
    std::string text;
    for (std::int64_t line = 1; line <= lines; ++line) {
        load.appendLine(text);
        if (line % 4096 == 0 || line == lines) {
            file << text;
            text.clear();
        }
    }
    return path;
}

Json referenceScenario(const std::string& path, const std::string& window, const Edits& edits) {
    Json json = Json::parse(
        R"json({"time": "event", "group_by": ["key"], "allowed_lateness": "1s", "aggregates": ["sum(value)"],
        "inputs": [{"name": "events", "time_field": "ts", "time_unit": "ms", "arrival_field": "arrival"}],
        "watermark": {"max_out_of_orderness": "2s", "interval": "200ms"}})json");
    json["inputs"][0]["path"] = path;
    json["window"] = window == "tumbling"  ? Json{{"type", window}, {"size", "5s"}}
                     : window == "session" ? Json{{"type", window}, {"gap", "300ms"}}
                                           : Json{{"type", window}, {"size", "30s"}, {"slide", "1s"}};
    return jsonOf(json.dump(), edits);
}

} // namespace tidemark::bench
