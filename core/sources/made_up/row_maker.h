#pragma once

#include "formats/scenario/json.h"
#include "language/data_type.h"
#include "model/scenario.h"

#include <nlohmann/json.hpp>

#include <functional>

namespace tidemark {

/// A value for each field, as a record would have it.
using MadeRow = std::vector<Json>;

/// Whole, if it is.
Json numberAsJson(double number);

/// A field to make up values for.
struct MadeField {
    enum class Role : std::uint8_t {
        Measure,
        /// It has a few values, which keep coming.
        Key,
        /// Each of its values comes a few times, close together.
        Match,
        /// It counts the rows.
        Serial,
        Time
    };

    /// Texts are like `label-3`. Keys with the same label have the same value in a row.
    std::string label;
    /// With the type `Null`, a key is a text and a measure is a number, and a demand may make either into the other.
    DataType type;
    Role role = Role::Measure;
    /// Set for a time, and for a measure that is a timestamp.
    std::function<Json(Timestamp)> spellTime;
    std::optional<double> lowest;
    std::optional<double> highest;
    /// Of a text; zero for any.
    std::size_t length = 0;
    double nullShare = 0;
    /// If there are any, it has only these values.
    std::vector<Json> choices;
};

/// Something that rows should meet, such as one of the conditions that `AND` joins.
struct Demand {
    /// The fields that it reads, and what it compares them with.
    std::vector<std::size_t> fields;
    std::vector<Json> constants;
    std::function<bool(const MadeRow&)> holds;
    /// Even a row that is meant to miss the others meets it.
    bool isStrict = false;
};

/// Makes up rows, and searches near the demands' constants for values that meet them. A row depends only on the seed,
/// its number and its time.
class RowMaker {
public:
    RowMaker(std::vector<MadeField> fields, std::vector<Demand> demands, std::uint64_t seed = 1);

    /// With `mayMiss`, some rows are left as they come, so that a filter has something to remove.
    MadeRow make(std::int64_t number, Timestamp time, bool mayMiss = false) const;
    bool fits(const MadeRow& row) const;

private:
    class Search;

    std::vector<MadeField> m_fields;
    std::vector<Demand> m_demands;
    std::vector<std::vector<std::size_t>> m_demandsByField;
    std::uint64_t m_seed;
};

/// What made-up records have to last for.
struct Pace {
    /// The longest window; zero if there is none.
    Duration window{};
    /// The longest gap of a session.
    Duration gap{};
    /// How far the watermark trails. Records are out of order, but never by enough to be late.
    Duration wait{};
    std::int64_t count = 90;

    /// They fill several windows and sessions.
    GeneratorSettings settings() const;
};

/// Those settings as an entry of `inputs`.
Json pacedGenerator(const Pace& pace);

} // namespace tidemark
