#pragma once

#include "model/scenario.h"

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <variant>
#include <vector>

namespace tidemark {

/// The settings of `Inputs` exist once per input. No form shows `Job`.
enum class Section { Inputs, Window, Engine, Watermark, LateData, Results, Job };

enum class SettingKind {
    Text,
    Path,
    Field,
    Zone,
    Choice,
    Flag,
    Integer,
    Number,
    Span,
    Time,
    /// A place in a Kafka topic.
    Place,
    Pattern,
    Times,
    List,
    /// A list that may also be written as one text with commas, as Kafka's own tools take it.
    Addresses,
    FieldList,
    Aggregates,
    FieldCondition,
    AggregateCondition,
    Query,
    Record,
    Records
};

struct SettingChoice {
    std::string_view value;
    std::string_view label;
    /// The enumerator that it is stored as.
    std::int64_t stored = 0;

    template <typename Enum = int>
    constexpr SettingChoice(std::string_view spelling, std::string_view words, Enum enumerator = {})
        : value(spelling), label(words), stored(static_cast<std::int64_t>(enumerator)) {}
};

/// Holds if the setting `key` has one of `values`, or none of them if `negated`.
/// A setting that is unset or does not apply has the empty value.
struct SettingRule {
    std::string_view key;
    std::vector<std::string_view> values;
    bool negated = false;
    /// It is about what any of the inputs sets itself, and not about defaults.
    bool isOfAnyInput = false;
};

struct ConditionalDefault {
    SettingRule when;
    std::string_view value;
};

/// Another label for a setting, in the words of some engines.
struct ConditionalLabel {
    SettingRule when;
    std::string label;
};

/// Inclusive; a duration counts microseconds.
struct SettingRange {
    double min = 0;
    double max = std::numeric_limits<double>::infinity();
};

/// A choice is its enumerator.
using SettingValue = std::variant<std::int64_t, double, Duration, Timestamp, std::string, std::vector<std::string>,
                                  std::vector<Timestamp>, std::vector<Aggregate>, Condition, TopicPlace>;

/// The structures that settings are stored in.
using SettingTargets =
    std::tuple<Scenario&, Policy&, WindowSettings&, WatermarkSettings&, TriggerSettings&, InputSettings&,
               SourceSettings&, GeneratorSettings&, NetworkSettings&, FieldSettings&, JoinSettings&, EngineSettings&>;

/// One row of the table that parsing, forms, `--set` and the reference all read.
/// Rows may share a key if their rules exclude each other.
struct Setting {
    /// The path from the scenario's root, or from its input.
    std::string_view key;
    std::string_view label;
    SettingKind kind = SettingKind::Text;
    void (*store)(const SettingTargets&, SettingValue&&) = nullptr;
    std::string_view help;
    std::vector<SettingChoice> choices;
    SettingRange range;
    /// It has an effect only if all of these hold.
    std::vector<SettingRule> when;
    /// The default, as `--set` would spell it. The first of `defaultWhen` that holds comes before it.
    std::string_view byDefault;
    std::vector<ConditionalDefault> defaultWhen;
    std::vector<ConditionalLabel> labelWhen;
    /// What leaving it out means, where that says more than the default's value.
    std::string_view whenUnset;
    bool required = false;
    /// What a form fills in when the setting becomes required.
    std::string_view starter;
    /// For a required setting that no form should fill in unasked.
    std::string_view example;
    /// Forms show it without being asked for more.
    bool common = false;
    /// Forms give it a slider.
    bool slider = false;
    /// Changing it opens the source anew, so forms wait for the whole value.
    bool reopens = false;
    Section section = Section::Inputs;

    bool isPerInput() const { return section == Section::Inputs; }
};

template <typename Owner, typename Member>
void storeMember(Member Owner::*member, const SettingTargets& targets, SettingValue&& value) {
    Member& target = std::get<Owner&>(targets).*member;
    if constexpr (std::is_enum_v<Member> || std::is_integral_v<Member>)
        target = static_cast<Member>(std::get<std::int64_t>(value));
    else if constexpr (std::is_same_v<Member, std::optional<Condition>>)
        target = std::get<Condition>(std::move(value));
    else if constexpr (std::is_same_v<Member, std::optional<TopicPlace>>)
        target = std::get<TopicPlace>(value);
    else
        target = std::get<Member>(std::move(value));
}

/// A `Setting::store` for a member of one of the `SettingTargets`.
template <auto Member>
void into(const SettingTargets& targets, SettingValue&& value) {
    storeMember(Member, targets, std::move(value));
}

} // namespace tidemark
