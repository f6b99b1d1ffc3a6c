#include "exchange/export/snippet.h"

#include "exchange/export/writers.h"

namespace tidemark::exporting {
namespace {

std::string javaMemberOf(std::string_view field) {
    std::string name = memberOf(field);
    std::ranges::replace_if(
        name,
        [](char c) {
            return !isPlainWord(std::string{'_', c});
        },
        '_');
    return (isPlainWord(name) ? "e." : "e._") + name;
}

} // namespace

Snippet::Snippet(const Scenario& source, const InputSample& sample, int subtasks, Notes& differences)
    : scenario(source), input(source.inputs.front()), notes(differences),
      policy(inWholeMilliseconds(source.policy, differences)), parallelism(subtasks) {
    if (isInEventTime() && !usesBrokerTime(input.fields)) {
        shape = timeShapeOf(input.fields, false, sample, 0, notes);
        // A job's field has one type, and only a number has a unit.
        if (shape->kind == TimeShape::Kind::NumberOrIso && shape->unit != TimeUnit::Guess)
            shape->kind = TimeShape::Kind::Number;
    }
    if (scenario.inputs.size() > 1)
        notes.add("inputs", "each need lines of their own. These are for the first");
    if (!policy.watermark.explicitField.empty())
        notes.add("watermark.strategy", "explicit is not in these lines, whose watermark trails the event times");
    if (policy.window.isAligned() && policy.window.align == Alignment::FirstEvent)
        notes.add("window.align", "first_event becomes epoch: a job's tasks share no first event");
    if (policy.trigger != TriggerSettings())
        notes.add("trigger", "is not in these lines: keep that of your job");
}

std::string Snippet::finish(std::string_view part, std::string_view commentMark) const {
    std::string remarks;
    for (const std::string& note : notes.added())
        remarks += fmt::format("{} Note that {}.\n", commentMark, note);
    return (commentMark == "//" && !remarks.empty() ? javaComments(remarks) : remarks) + lines.expand(part);
}

std::string Snippet::javaTime() {
    if (!shape)
        return isInEventTime() ? "arrival" : "System.currentTimeMillis()";
    const std::string member = javaMemberOf(input.fields.timeField);
    if (shape->kind != TimeShape::Kind::Number) {
        lines.enable("millis_of");
        fillMillisOf(lines, *shape);
        return fmt::format("millisOf({})", member);
    }
    // These take a whole number as well as one with a fraction.
    const int digits = digitsToMillis(shape->unit);
    if (digits > 0)
        return fmt::format("Math.round({} * 1e6) / 1000", member);
    return fmt::format("(long) {}{}", member, digits == 0 ? "" : digits == -3 ? " / 1000" : " / 1_000_000");
}

std::string Snippet::javaFilter(std::string_view key) {
    if (!scenario.filter)
        return "";
    const ShortCondition condition = shortJavaCondition(*scenario.filter, [&](const std::string& name, JavaType) {
        return name == kBrokerTimeField         ? "arrival"
               : name == "$key" && !key.empty() ? std::string(key)
                                                : javaMemberOf(name);
    });
    if (!condition.isWhole)
        notes.add("filter",
                  fmt::format("has more than comparisons and arithmetic. Add the rest of {}", scenario.filter->text()));
    return condition.java;
}

bool Snippet::filterReadsArrival() const {
    return filterReads(scenario, kDelayField) || filterReads(scenario, kBrokerTimeField);
}

void Snippet::noteLatenessInWait(std::string_view engine) {
    if (policy.allowedLateness > kZeroDuration)
        notes.add("allowed_lateness", fmt::format("is added to the wait, since {} has none", engine));
}

void Snippet::noteLackingSettings(std::string_view engine) {
    noteLatenessInWait(engine);
    if (policy.watermark.idleTimeout > kZeroDuration)
        notes.add("watermark.idle_timeout",
                  fmt::format("is left out: in {}, no quiet partition holds the others back", engine));
    if (policy.watermark.maxFutureSkew > kZeroDuration)
        notes.add("watermark.max_future_skew",
                  fmt::format("becomes a filter, which also discards those events: {} has no future guard", engine));
    if (!hasPlainWindows(policy.window))
        notes.add("window.type", fmt::format("is left out: {} has no such windows", engine));
}

std::string memberOf(std::string_view field) {
    const std::string_view last = field.substr(field.rfind('.') + 1);
    return onOneLine(last.substr(last.starts_with('$') ? 1 : 0));
}

} // namespace tidemark::exporting
