#include "embed/pipeline.h"

#include "model/invariant.h"
#include "model/text.h"

namespace tidemark::embed {
namespace {

/// How many entries a sweep of the kept rows may visit, on average.
constexpr std::size_t kEffortPerRow = 8;
constexpr std::size_t kEffortPerTick = 1024;

// The public enumerations, and what each of their members is in the engine.
constexpr auto kPublicFates =
    std::to_array<std::pair<Fate, tidemark::Fate>>({{Fate::OnTime, tidemark::Fate::OnTime},
                                                    {Fate::Late, tidemark::Fate::Late},
                                                    {Fate::Partial, tidemark::Fate::Partial},
                                                    {Fate::Dropped, tidemark::Fate::Dropped},
                                                    {Fate::Unassigned, tidemark::Fate::Unassigned},
                                                    {Fate::Filtered, tidemark::Fate::Filtered},
                                                    {Fate::Rejected, tidemark::Fate::Rejected},
                                                    {Fate::Control, tidemark::Fate::Control}});
constexpr auto kPublicTimings =
    std::to_array<std::pair<Timing, tidemark::Timing>>({{Timing::Early, tidemark::Timing::Early},
                                                        {Timing::OnTime, tidemark::Timing::OnTime},
                                                        {Timing::Late, tidemark::Timing::Late}});
constexpr auto kPublicCauses =
    std::to_array<std::pair<Cause, tidemark::Cause>>({{Cause::Watermark, tidemark::Cause::Watermark},
                                                      {Cause::Clock, tidemark::Cause::Clock},
                                                      {Cause::Event, tidemark::Cause::Event},
                                                      {Cause::Count, tidemark::Cause::Count},
                                                      {Cause::Delay, tidemark::Cause::Delay},
                                                      {Cause::Condition, tidemark::Cause::Condition},
                                                      {Cause::Manual, tidemark::Cause::Manual},
                                                      {Cause::EndOfInput, tidemark::Cause::EndOfInput},
                                                      {Cause::Batch, tidemark::Cause::Batch}});

template <typename Table, typename Private>
auto publicOf(const Table& table, Private inner) {
    const auto* entry = std::ranges::find(table, inner, &Table::value_type::second);
    ensure(entry != table.end(), "the library has a name for all that the engine decides");
    return entry->first;
}

/// Empty for a value outside the enumeration.
template <typename Table, typename Public>
std::string nameAmong(const Table& table, Public outer) {
    const auto* entry = std::ranges::find(table, outer, &Table::value_type::first);
    return entry == table.end() ? "" : std::string(nameOf(entry->second));
}

std::optional<Timestamp> ifFinite(Timestamp time) {
    return isFinite(time) ? std::optional(time) : std::nullopt;
}

} // namespace

std::string nameOf(Fate fate) {
    return fate == Fate::Refused ? "refused" : nameAmong(kPublicFates, fate);
}

std::string nameOf(Timing timing) {
    return nameAmong(kPublicTimings, timing);
}

std::string nameOf(Cause cause) {
    return nameAmong(kPublicCauses, cause);
}

Pipeline::Pipeline(const Scenario& scenario, bool keepRows)
    : m_scenario(scenario), m_decoder(DecodePlan(scenario)),
      m_engine(scenario.policy, scenario.inputs, {.trackMembers = keepRows}) {
    if (keepRows)
        m_rows.emplace(scenario.policy);
}

Receipt Pipeline::add(Timestamp now, const RowText& text, const Row* row, std::string_view input) {
    m_engine.runClockTo(now, *this);
    if (m_engine.hasStopped()) {
        return refuse(
            fmt::format("more than {} open: use fewer keys or less lateness, or raise limits.max_open_windows",
                        countOf(m_scenario.policy.maxOpenWindows, "window")));
    }
    decode(text, input);
    const Event& event = m_batch.events.front();
    if (m_rows && event.kind == EventKind::Data)
        keepRow(row);
    const Fate fate = publicOf(kPublicFates, m_engine.take(event, m_batch.cellsOf(0), *this));
    sweepRows(kEffortPerRow);
    if (m_names.isTimeToFreeKeys(m_keysAtFreeing))
        m_decoder.freeKeys(m_engine.forgetIdleKeys(), m_engine.seq());
    return {fate, fate == Fate::Rejected ? m_batch.reasonOf(0) : std::string()};
}

Receipt Pipeline::refuse(std::string reason) {
    ++m_refused;
    return {Fate::Refused, std::move(reason)};
}

void Pipeline::decode(const RowText& text, std::string_view input) {
    // The engine's clock never goes back, though the system's may.
    RawRecord record{.text = text.json, .line = m_engine.seq() + 1, .received = m_engine.clock(), .fault = text.fault};
    const std::vector<InputSettings>& inputs = m_scenario.inputs;
    const auto named = input.empty() ? inputs.begin() : std::ranges::find(inputs, input, &InputSettings::name);
    std::string unknownInput;
    if (named == inputs.end())
        record.fault = unknownInput = fmt::format("there is no input {}", quotedExcerpt(input));
    else
        record.input = static_cast<InputId>(named - inputs.begin());
    m_batch.clear();
    m_batch.raw.add(record);
    m_decoder.decode(m_batch);
    m_names.add(m_decoder.takeNewNames());
    m_engine.useNames(m_names);
}

void Pipeline::keepRow(const Row* row) {
    // The decoder has just read the record, so reading it again succeeds.
    m_rows->keep(m_engine.seq() + 1, row != nullptr ? *row : m_reader.read(m_batch.raw, 0) ? rowOf(m_reader) : Row());
}

void Pipeline::sweepRows(std::size_t effort) {
    if (m_rows)
        m_rows->sweep(m_engine, effort);
}

void Pipeline::runClockTo(Timestamp now) {
    m_engine.runClockTo(now, *this);
    sweepRows(kEffortPerTick);
}

void Pipeline::trigger(Timestamp now) {
    m_engine.apply({.at = now, .kind = MarkKind::ManualTrigger}, *this);
    sweepRows(kEffortPerTick);
}

void Pipeline::end(Timestamp now) {
    for (std::size_t input = 0; input < m_scenario.inputs.size(); ++input)
        m_engine.apply({.at = now, .kind = MarkKind::InputEnded, .input = static_cast<InputId>(input)}, *this);
    if (m_rows)
        m_rows.emplace(m_scenario.policy);
}

Counts Pipeline::counts() const {
    const tidemark::Counts engine = m_engine.counts();
    Counts counts{.rows = engine.records + m_refused,
                  .fates = {{Fate::Refused, m_refused}},
                  .outOfOrder = engine.outOfOrder,
                  .fired = engine.fired,
                  .retracted = m_retracted,
                  .openWindows = engine.openWindows,
                  .heldRows = m_rows ? m_rows->size() : 0};
    for (const tidemark::Fate fate : kFates)
        counts.fates[publicOf(kPublicFates, fate)] = engine.of(fate);
    return counts;
}

Result& Pipeline::addResult(const Firing& firing) {
    Result& result = m_results.emplace_back(Result{.count = firing.count,
                                                   .timing = publicOf(kPublicTimings, firing.timing),
                                                   .cause = publicOf(kPublicCauses, firing.cause),
                                                   .pane = firing.pane,
                                                   .at = firing.at,
                                                   .first = ifFinite(firing.first),
                                                   .last = ifFinite(firing.last),
                                                   .watermark = ifFinite(firing.watermark)});
    if (!firing.window.isEndless())
        result.slot = Slot{firing.window.start, firing.window.end, firing.window.length()};
    const std::vector<KeyPart> parts = m_names.keyParts(firing.key);
    for (std::size_t index = 0; index < parts.size(); ++index)
        result.key.emplace(m_scenario.groupBy[index], parts[index]);
    for (std::size_t index = 0; index < firing.values.size(); ++index)
        result.values.emplace(m_scenario.policy.aggregates[index].name, valueOf(firing.values[index]));
    return result;
}

Value Pipeline::valueOf(Cell cell) const {
    if (!cell.isText())
        return cell.isMissing() ? Value() : cell.number();
    const TextValue& value = m_names.text(cell.text());
    return value.isLiteral ? valueOfLiteral(value.text) : value.text;
}

void Pipeline::fired(Firing& firing) {
    Result& result = addResult(firing);
    if (m_rows)
        result.rows = m_rows->rowsOfFiring(firing);
}

void Pipeline::retracted(const Firing& firing, Timestamp at) {
    Result& result = addResult(firing);
    result.isRetraction = true;
    result.at = at;
    if (m_rows)
        result.rows = m_rows->rowsOfRetraction(firing);
    ++m_retracted;
}

void Pipeline::watermarkMoved(TaskId /*task*/, const WatermarkStep& /*step*/) {
    if (m_rows)
        m_rows->suspectGarbage();
}

} // namespace tidemark::embed
