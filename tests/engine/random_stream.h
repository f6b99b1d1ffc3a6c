#pragma once

#include "model/event.h"
#include "model/scenario.h"

#include <optional>
#include <random>
#include <string>
#include <vector>

namespace tidemark {

/// Draws the same numbers with every standard library.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : m_random(seed) {}

    /// Both ends included.
    int between(int low, int high) {
        return low + static_cast<int>(m_random() % static_cast<unsigned>(high - low + 1));
    }
    bool oneIn(int chances) { return between(1, chances) == 1; }

    template <typename T>
    const T& pick(const std::vector<T>& choices) {
        return choices[m_random() % choices.size()];
    }

private:
    std::mt19937_64 m_random;
};

/// A mark, or else a record.
struct StreamStep {
    std::optional<Mark> mark;
    Event event;
    std::vector<Cell> cells;

    Timestamp at() const { return mark ? mark->at : event.arrival; }
};

/// A policy and a short journal. Its times are few and close together, so they often fall on a boundary.
struct RandomStream {
    std::uint64_t seed = 0;
    Policy policy;
    std::vector<InputSettings> inputs;
    bool trackMembers = false;
    /// Divides all times and settings.
    Duration resolution{};
    /// The last step ends the last input.
    std::vector<StreamStep> steps;
};

RandomStream randomStream(std::uint64_t seed, WindowType type);

std::string describe(const RandomStream& stream);
std::string describe(Timestamp time);
std::string describe(const std::vector<Cell>& cells);

} // namespace tidemark
