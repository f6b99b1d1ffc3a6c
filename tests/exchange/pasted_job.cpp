#include "exchange/pasted_job.h"

#include "exchange/export/quoting.h"
#include "support/source_path.h"

namespace tidemark {
namespace {

using exporting::replaced;

const std::pair<std::string, std::string> kSkipsFiltered{"watermark.skip_filtered", "true"};
const std::pair<std::string, std::string> kSaneClock{"filter", "$delay >= -5 AND $delay < 86400"};
const std::pair<std::string, std::string> kSaneSales{
    "filter", "(till <> 'test' AND ok = true AND NOT id % 9 IN (1, 2)) AND $delay BETWEEN -0.5 AND 86400"};
const std::pair<std::string, std::string> kNoTests{"filter", "till <> 'test'"};

Edits operator+(Edits edits, const Edits& more) {
    edits.insert(edits.end(), more.begin(), more.end());
    return edits;
}

Edits timeIn(const std::string& field, const std::string& unit) {
    return {{"inputs[0].time_field", field}, {"inputs[0].time_unit", unit}};
}

const Edits kLocalTimes = timeIn("local", "") + Edits{{"inputs[0].time_format", "%d/%m/%Y %H:%M:%S.%f"},
                                                      {"inputs[0].timezone", "Asia/Tokyo"}};
const Edits kLocalDays{{"window.size", "1d"}, {"window.timezone", "Europe/Berlin"}};
const Edits kSliding{{"window", R"({"type": "sliding", "size": "6s", "slide": "3s"})"}};
const Edits kSessions{{"window", R"({"type": "session", "gap": "1s"})"}};
const Edits kFutureGuard{{"engine.type", "tidemark"}, {"on_end", "wait"}, {"watermark.max_future_skew", "5s"}};
const Edits kUpdate{{"engine.output_mode", "update"}};
const Edits kAppend{{"engine.output_mode", "append"}};

std::vector<JobCase> flinkCases(bool isSql) {
    std::vector<JobCase> cases{
        {"offset", timeIn("seconds", "s") + Edits{{"window.offset", "-1300ms"}, {"engine.parallelism", "1"}}},
        {"wrong_clock", timeIn("iso", "") + Edits{kSaneSales, kSkipsFiltered}, "wrong_clock"},
        {"late_filter", timeIn("micros", "") + kSliding + Edits{kSaneClock}, "wrong_clock"},
        {"local_days", kLocalTimes + kLocalDays + Edits{{"watermark.interval", "0s"}}},
        {"future_guard", kFutureGuard + kSessions + Edits{kNoTests}, "wrong_clock"},
        {"whole", timeIn("iso", "") + Edits{kSaneSales, kSkipsFiltered}, "whole wrong_clock"}};
    const Edits idles{{"watermark.idle_timeout", "12s"}, {"engine.parallelism", "4"}};
    if (isSql) {
        cases.push_back({"empty_subtask", idles + timeIn("micros", "us")});
    } else {
        cases.push_back({"idle", idles + Edits{kSaneClock, kSkipsFiltered, {"allowed_lateness", "3s"}},
                         "wrong_clock wrong_partition"});
        cases.push_back({"counting", {{"window", R"({"type": "counting", "count": 7, "slide": 3})"}}, "keeps_all"});
    }
    return cases;
}

std::string readJob(std::string_view name) {
    std::ostringstream text;
    text << std::ifstream(sourcePath(fmt::format("tests/exchange/jobs/{}", name))).rdbuf();
    return text.str();
}

/// A line of the job that ends in `replaced` gives way to the piece whose heading is above it.
std::string pasted(std::string job, const std::string& snippet) {
    std::istringstream lines(snippet);
    std::size_t place = 0;
    for (std::string line; std::getline(lines, line);) {
        line += '\n';
        if (!line.ends_with(":\n")) {
            job.insert(place, line);
            place += line.size();
            continue;
        }
        if (job.find(line) == std::string::npos)
            throw std::invalid_argument("the job has no place for " + line);
        place = job.find(line) + line.size();
        if (const std::string next = job.substr(place, job.find('\n', place) - place); next.ends_with("replaced"))
            job.erase(place, next.size() + 1);
    }
    return job;
}

} // namespace

std::string environmentValue(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

std::vector<JobCase> jobCasesFor(ExportTarget target) {
    const Edits byBrokerTime = timeIn("", "") + Edits{{"group_by", "$key"}};
    if (target == ExportTarget::Spark)
        return {{"offset", timeIn("seconds", "s") + Edits{{"window.offset", "-1300ms"}}},
                {"wrong_clock", timeIn("iso", "") + kSliding + kUpdate + Edits{kSaneSales}, "wrong_clock"},
                {"filter_on_time", kUpdate + Edits{{"filter", "ms < 1767310000000"}}, "wrong_clock"},
                {"local_days", kLocalTimes + kLocalDays, "local_bounds"},
                {"sessions", timeIn("micros", "us") + kSessions + Edits{kNoTests}},
                {"whole", kLocalTimes + Edits{kSaneSales}, "whole wrong_clock"}};
    if (target == ExportTarget::KafkaStreams)
        return {{"append", timeIn("seconds", "s") + kAppend + Edits{kNoTests}},
                {"wrong_clock", timeIn("iso", "") + kSliding + Edits{kSaneSales}, "wrong_clock tombstones"},
                {"sessions", kLocalTimes + kSessions + kAppend},
                {"tombstones", byBrokerTime + kAppend, "tombstones keeps_all"},
                {"whole", kLocalTimes + Edits{kSaneSales}, "whole wrong_clock tombstones"},
                {"whole_tombstones", byBrokerTime + kAppend, "whole tombstones keeps_all"},
                {"whole_keys_in_values", timeIn("", ""), "whole tombstones keeps_all"}};
    return flinkCases(target == ExportTarget::FlinkSql);
}

Json scenarioFor(const JobCase& jobCase, ExportTarget target, const Json& input) {
    Json json = jsonOf(R"({"inputs": [{"name": "orders", "time_field": "ms", "time_unit": "ms"}], "time": "event",
        "group_by": ["key"], "window": {"type": "tumbling", "size": "5s"}, "watermark": {"max_out_of_orderness": "2s"}})");
    json["inputs"][0].update(input);
    json["engine"]["type"] = std::ranges::find(kExportTargets, target, &ExportTargetInfo::target)->name;
    if (target == ExportTarget::Spark)
        json["engine"]["batch_interval"] = "3s";
    else if (target != ExportTarget::KafkaStreams)
        json["engine"]["parallelism"] = 3;
    return jsonOf(toJsonText(json), jobCase.edits);
}

std::string programFor(const JobCase& jobCase, ExportTarget target, const Json& scenario) {
    if (jobCase.has("whole"))
        return exportedAs(target, scenario).text;
    // Tidemark's own rules have no subtasks, so those are the option's.
    const int parallelism = scenario["engine"]["type"] == "tidemark" ? 3 : 0;
    const std::string_view file = std::ranges::find(kExportTargets, target, &ExportTargetInfo::target)->fileName;
    return pasted(readJob(target == ExportTarget::Spark ? "job.py.in" : file),
                  exportPolicy(scenario, {}, {target, parallelism, true}).value().text);
}

std::string saveJavaClass(const TemporaryFolder& folder, const std::string& name, const std::string& program) {
    const std::string old = program.find("class Job ") != std::string::npos ? "Job" : "App";
    std::string own = old + "_" + name;
    folder.write(own + ".java",
                 replaced(replaced(program, "class " + old + " ", "class " + own + " "), old + "::", own + "::"));
    return own;
}

std::string classPathOf(ExportTarget target) {
    return fmt::format("'{}/{}/*:.'", environmentValue("TIDEMARK_ENGINE_JARS"),
                       target == ExportTarget::KafkaStreams ? "streams" : "flink");
}

void compileJava(const TemporaryFolder& folder, ExportTarget target) {
    for (const char* name : {"Event.java", "Feed.java"})
        folder.write(name, readJob(name));
    if (target != ExportTarget::KafkaStreams)
        folder.write("RunSql.java", readJob("RunSql.java"));
    outputOf(folder, "javac -J-XX:TieredStopAtLevel=1 -proc:none -cp " + classPathOf(target) + " *.java");
}

std::string outputOf(const TemporaryFolder& folder, const std::string& command) {
    if (std::system(fmt::format("cd '{}' && {} >out 2>err", folder.path(), command).c_str()) != 0)
        throw std::runtime_error(command + "\n" + folder.read("err"));
    return folder.read("out");
}

std::vector<Json> jsonLinesOf(const std::string& text) {
    std::vector<Json> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);)
        lines.push_back(Json::parse(line));
    return lines;
}

} // namespace tidemark
