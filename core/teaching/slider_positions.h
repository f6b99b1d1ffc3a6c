#pragma once

#include "teaching/lesson.h"

namespace tidemark {

/// A slider of an exercise, with few enough positions that a picture can be made for each beforehand.
struct FixedSlider {
    std::string key;
    std::string label;
    std::vector<std::string> values;
    std::size_t start = 0;
    std::size_t solution = 0;
};

/// Together they have at most `mostCombinations`, unless their starts and solutions alone make more.
std::vector<FixedSlider> fixSliders(const LessonStep& exercise, std::size_t mostCombinations);

std::size_t countCombinations(const std::vector<FixedSlider>& sliders);
/// The last slider moves fastest.
SettingEdits combinationOf(const std::vector<FixedSlider>& sliders, std::size_t number);

} // namespace tidemark
