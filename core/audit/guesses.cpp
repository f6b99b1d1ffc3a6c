#include "audit/guesses.h"

#include "model/text.h"
#include "model/time_text.h"

#include <fmt/format.h>

namespace tidemark {

Guesses with(Guesses guesses, Guess guess) {
    std::erase_if(guesses, [&](const Guess& earlier) { return earlier.path == guess.path; });
    guesses.push_back(std::move(guess));
    return guesses;
}

Guess durationGuess(const std::string& path, std::string_view words, Duration value) {
    return {path, formatDuration(value), fmt::format("{} {}", words, spellDuration(value))};
}

Guess engineGuess(const EngineTraits& engine) {
    return {kEnginePath, std::string(engine.name), fmt::format("the rules of {}", engine.label)};
}

Guess timeUnitGuess(const std::string& unit, std::string_view name) {
    return {"inputs[0].time_unit", unit, fmt::format("times read as {}", name)};
}

std::string_view wordsForWait(const Policy& policy, std::string_view path) {
    return path == kWaitPath ? traitsOf(policy.engine.type).waitWord : "lateness";
}

Fix fixOf(const Guesses& guesses) {
    Fix fix;
    for (const Guess& guess : guesses) {
        fix.label += (fix.label.empty() || guess.words.empty() ? "" : ", ") + guess.words;
        fix.edits.emplace_back(guess.path, guess.value);
    }
    fix.label = capitalised(fix.label);
    return fix;
}

} // namespace tidemark
