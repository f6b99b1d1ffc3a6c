#include "teaching/slider_positions.h"

#include "formats/scenario/setting_scope.h"
#include "formats/scenario/setting_table.h"
#include "model/round_durations.h"
#include "model/text.h"
#include "model/time_text.h"

#include <set>

namespace tidemark {
namespace {

using Texts = std::vector<std::string>;

/// Ten round steps that reach the given values, and those values themselves.
Texts spansAround(const Setting& setting, const Texts& given) {
    std::set<Duration> stops;
    for (const std::string& text : given)
        stops.insert(parseDuration(text).value_or(kZeroDuration));
    const Duration reach = std::max(10 * kSecond, *stops.rbegin());
    const Duration step = roundDurationAbove(reach / 12);
    for (Duration stop = setting.range.min > 0 ? step : kZeroDuration; stop <= reach; stop += step)
        stops.insert(stop);
    Texts values;
    for (const Duration stop : stops)
        values.push_back(formatDuration(stop));
    return values;
}

Texts countsAround(const Setting& setting, const Texts& given) {
    std::set<std::int64_t> counts;
    for (const std::string& text : given)
        counts.insert(static_cast<std::int64_t>(parseNumber(text).value_or(setting.range.min)));
    for (auto count = static_cast<std::int64_t>(std::max(setting.range.min, 0.0)); count <= 10; ++count)
        counts.insert(count);
    Texts values;
    for (const std::int64_t count : counts)
        values.push_back(std::to_string(count));
    return values;
}

/// Where the value is among them, in any spelling of a duration. It is added if it is new.
std::size_t placeAmong(Texts& values, const std::string& value) {
    const Expected<Duration> span = parseDuration(value);
    const std::string& usual = span && std::ranges::count(values, value) == 0 ? formatDuration(*span) : value;
    if (std::ranges::count(values, usual) == 0)
        values.push_back(usual);
    return static_cast<std::size_t>(std::ranges::find(values, usual) - values.begin());
}

FixedSlider sliderFor(const LessonStep& exercise, const std::string& key) {
    const SettingScope scope(*exercise.json);
    const std::string start = exercise.script ? exercise.filled.at(key) : scope.effective(key);
    const auto solved = std::ranges::find(exercise.solution, key, &SettingEdits::value_type::first);
    const std::string solution = solved != exercise.solution.end() ? solved->second : start;
    FixedSlider slider{key};
    if (exercise.script) {
        slider.label = exercise.script->blanks.at(key).label;
        slider.values = exercise.script->blanks.at(key).values;
    } else {
        const Setting& setting = scope.applying(key) != nullptr ? *scope.applying(key) : *settingsNamed(key).front();
        slider.label = scope.labelOf(setting);
        if (setting.whenUnset == "off" && !setting.byDefault.empty())
            slider.label += fmt::format(" ({} is off)", setting.byDefault);
        slider.values = setting.kind == SettingKind::Span      ? spansAround(setting, {start, solution})
                        : setting.kind == SettingKind::Integer ? countsAround(setting, {start, solution})
                        : setting.kind == SettingKind::Flag    ? Texts{"false", "true"}
                                                               : Texts();
        for (const SettingChoice& choice : setting.choices)
            slider.values.emplace_back(choice.value);
    }
    slider.start = placeAmong(slider.values, start);
    slider.solution = placeAmong(slider.values, solution);
    return slider;
}

/// Leaves out every other position, but never the start or the solution.
void thin(FixedSlider& slider) {
    const FixedSlider whole = std::exchange(slider, {slider.key, slider.label});
    for (std::size_t index = 0; index < whole.values.size(); ++index) {
        slider.start = index == whole.start ? slider.values.size() : slider.start;
        slider.solution = index == whole.solution ? slider.values.size() : slider.solution;
        if (index % 2 == 1 || index == whole.start || index == whole.solution)
            slider.values.push_back(whole.values[index]);
    }
}

} // namespace

std::vector<FixedSlider> fixSliders(const LessonStep& exercise, std::size_t mostCombinations) {
    std::vector<FixedSlider> sliders;
    for (const std::string& key : exercise.sliders)
        sliders.push_back(sliderFor(exercise, key));
    for (std::size_t round = 0; round < 8 * sliders.size() && countCombinations(sliders) > mostCombinations; ++round)
        thin(*std::ranges::max_element(sliders, {}, [](const FixedSlider& slider) { return slider.values.size(); }));
    return sliders;
}

std::size_t countCombinations(const std::vector<FixedSlider>& sliders) {
    constexpr std::size_t kCountless = std::size_t{1} << 32;
    std::size_t count = 1;
    for (const FixedSlider& slider : sliders)
        count = std::min(count * slider.values.size(), kCountless);
    return count;
}

SettingEdits combinationOf(const std::vector<FixedSlider>& sliders, std::size_t number) {
    SettingEdits edits;
    for (auto slider = sliders.rbegin(); slider != sliders.rend(); ++slider) {
        edits.emplace_back(slider->key, slider->values[number % slider->values.size()]);
        number /= slider->values.size();
    }
    return edits;
}

} // namespace tidemark
