#pragma once

#include "analysis/fix.h"
#include "model/policy.h"

namespace tidemark {

/// A setting that the job may have, and its words.
struct Guess {
    std::string path;
    std::string value;
    std::string words;
};
using Guesses = std::vector<Guess>;

constexpr const char* kWaitPath = "watermark.max_out_of_orderness";
constexpr const char* kLatenessPath = "allowed_lateness";
constexpr const char* kEnginePath = "engine.type";

/// The guess replaces an earlier one of its path.
Guesses with(Guesses guesses, Guess guess);

Guess durationGuess(const std::string& path, std::string_view words, Duration value);
Guess engineGuess(const EngineTraits& engine);

/// For the first input. `name` is the unit in a word.
Guess timeUnitGuess(const std::string& unit, std::string_view name);

/// What the policy's engine calls the setting at `kWaitPath` or `kLatenessPath`.
std::string_view wordsForWait(const Policy& policy, std::string_view path);

Fix fixOf(const Guesses& guesses);

} // namespace tidemark
