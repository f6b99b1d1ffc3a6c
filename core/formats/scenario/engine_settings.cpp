#include "formats/scenario/setting_table.h"

namespace tidemark {
namespace {

std::vector<SettingChoice> engineChoices() {
    std::vector<SettingChoice> choices;
    for (const EngineTraits& engine : allEngines())
        choices.emplace_back(engine.name, engine.label, engine.type);
    return choices;
}

} // namespace

SettingRule engineHas(bool EngineTraits::*feature) {
    SettingRule rule{kEngineKey};
    for (const EngineTraits& engine : allEngines()) {
        if (engine.*feature)
            rule.values.push_back(engine.name);
    }
    return rule;
}

SettingRule isRealEngine() {
    return {kEngineKey, {traitsOf(EngineType::Tidemark).name}, true};
}

std::vector<Setting> engineSettingRows() {
    const SettingRule inEventTime{"time", {"event"}};
    return {
        {.key = kEngineKey,
         .label = "Rules of",
         .kind = SettingKind::Choice,
         .store = into<&EngineSettings::type>,
         .help = "Whose rules the run follows. A setting that the engine lacks is kept, and has no effect.",
         .choices = engineChoices(),
         .byDefault = "tidemark",
         .common = true},
        {.key = "engine.parallelism",
         .label = "Subtasks",
         .kind = SettingKind::Integer,
         .store = into<&EngineSettings::parallelism>,
         .help = "How many subtasks read each input: the parallelism of the job's source. Partition p goes to subtask "
                 "p mod N.",
         .range = {.min = 1, .max = 4096},
         .when = {engineHas(&EngineTraits::hasSubtasks), inEventTime},
         .byDefault = "1",
         .common = true},
        {.key = "engine.version",
         .label = "Flink version",
         .kind = SettingKind::Choice,
         .store = into<&EngineSettings::version>,
         .help = "From 2.2 on, a subtask whose partitions are all idle jumps to the highest of their watermarks.",
         .choices = {{"2.1", "2.1", FlinkVersion::V21}, {"2.2", "2.2", FlinkVersion::V22}},
         .when = {engineHas(&EngineTraits::hasSubtasks), inEventTime},
         .byDefault = "2.1"},
        {.key = "engine.batch_interval",
         .label = "Batch every",
         .kind = SettingKind::Span,
         .store = into<&EngineSettings::batchInterval>,
         .help = "A batch runs at each multiple of this, and takes the records that arrived before it.",
         .range = {.min = 1},
         .when = {engineHas(&EngineTraits::hasBatches), inEventTime},
         .byDefault = "1s",
         .common = true},
        {.key = "engine.output_mode",
         .label = "Output mode",
         .kind = SettingKind::Choice,
         .store = into<&EngineSettings::outputMode>,
         .help = "Whether a window is emitted once, at its end (append), or whenever it changes (update).",
         .choices = {{"append", "Append", OutputMode::Append}, {"update", "Update", OutputMode::Update}},
         .when = {engineHas(&EngineTraits::hasOutputModes), inEventTime},
         .byDefault = "append",
         .defaultWhen = {{{kEngineKey, {"kafka-streams"}}, "update"}},
         .common = true},
        {.key = "engine.repartition",
         .label = "Repartition to",
         .kind = SettingKind::Integer,
         .store = into<&EngineSettings::repartition>,
         .help = "Spreads the keys over this many tasks, as Kafka's default partitioner does. Without it, each "
                 "partition of the input is a task.",
         .range = {.max = 10'000},
         .when = {engineHas(&EngineTraits::hasTasks), inEventTime},
         .byDefault = "0",
         .whenUnset = "off",
         .common = true},
        {.key = "engine.restarts",
         .label = "Restarts",
         .kind = SettingKind::Times,
         .store = into<&EngineSettings::restarts>,
         .help = "The arrival times at which the application started again, and every task forgot its stream time.",
         .when = {engineHas(&EngineTraits::hasTasks), inEventTime}},
    };
}

} // namespace tidemark
