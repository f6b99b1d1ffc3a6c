#include "sources/made_up/row_maker.h"

#include "formats/rows/written_values.h"
#include "model/text.h"
#include "model/time_text.h"

#include <cmath>
#include <random>

namespace tidemark {
namespace {

using Role = MadeField::Role;

/// The value as one of the field's, if it can be that.
std::optional<Json> conformed(const Json& value, const MadeField& field) {
    const DataType& type = field.type;
    if (value.is_null() || type.kind == TypeKind::Null)
        return value.is_null() && !type.isNullable ? std::nullopt : std::optional(value);
    if (!field.choices.empty() && std::ranges::count(field.choices, value) == 0)
        return std::nullopt;
    const std::string text = value.is_string() ? value.get<std::string>() : toJsonText(value);
    if (type.isText())
        return std::ssize(text) <= type.precision ? std::optional(Json(text)) : std::nullopt;
    if (type.kind == TypeKind::Map && value.is_string())
        return Json::object({{text, type.parts[1].isNumber() || type.parts[1].isText() ? Json(7) : Json()}});
    const std::optional<Value> read = readWritten(text, type, TimeStandard::Sql);
    const double number = parseNumber(text).value_or(0);
    if (!read || read->isNull() || number < field.lowest.value_or(number) || number > field.highest.value_or(number))
        return std::nullopt;
    return type.kind == TypeKind::Boolean ? Json(read->isTrue()) : value;
}

} // namespace

Json numberAsJson(double number) {
    const bool isWhole = std::abs(number) < 1e15 && number == std::floor(number);
    return isWhole ? Json(static_cast<std::int64_t>(number)) : Json(number);
}

/// Makes one row.
class RowMaker::Search {
public:
    Search(const RowMaker& maker, std::int64_t number, Timestamp time)
        : m_maker(maker), m_number(number), m_time(time), m_dice(diceFor({})) {
        for (const MadeField& field : maker.m_fields)
            m_row.push_back(isChance(field.nullShare) ? Json() : valueOf(field, field.type, indexIn(field)));
    }

    /// A change that mends one demand and breaks another is kept: the next may mend that one too.
    MadeRow fit(bool mayMiss) {
        constexpr int kMostAttemptsInVain = 100;
        m_wantsAll = !mayMiss || !isChance(0.2);
        m_fails.resize(m_maker.m_demands.size());
        for (std::size_t demand = 0; demand < m_fails.size(); ++demand)
            judge(demand);
        MadeRow best = m_row;
        std::size_t least = m_penalty;
        for (int attempt = 0; attempt < kMostAttemptsInVain && m_penalty > 0; ++attempt) {
            std::size_t demand = m_dice() % m_fails.size();
            while (!m_fails[demand])
                demand = (demand + 1) % m_fails.size();
            if (const std::vector<std::size_t>& fields = m_maker.m_demands[demand].fields; !fields.empty())
                tryChange(anyOf(fields));
            if (m_penalty < least) {
                least = m_penalty;
                best = m_row;
                attempt = 0;
            }
        }
        return best;
    }

private:
    std::mt19937 diceFor(std::string_view label) const {
        auto seed = static_cast<std::uint32_t>(m_maker.m_seed * 1'000'003 + static_cast<std::uint64_t>(m_number));
        for (const char letter : label)
            seed = seed * 131 + static_cast<unsigned char>(letter);
        return std::mt19937(seed);
    }

    bool isChance(double share) { return static_cast<double>(m_dice() % 1000) < 1000 * share; }

    template <typename Item>
    const Item& anyOf(const std::vector<Item>& items) {
        return items[m_dice() % items.size()];
    }

    /// Which of the field's values the row has, from 0.
    std::int64_t indexIn(const MadeField& field) {
        constexpr int kKeys = 3;
        constexpr int kRowsOfMatch = 4;
        if (field.role == Role::Serial)
            return m_number;
        if (field.role != Role::Key && field.role != Role::Match)
            return static_cast<std::int64_t>(m_dice() % (field.highest ? 1'000'000 : 100));
        const auto key = static_cast<std::int64_t>(diceFor(field.label)() % kKeys);
        return field.role == Role::Key ? key : m_number / kRowsOfMatch + key;
    }

    Json valueOf(const MadeField& field, const DataType& type, std::int64_t index) {
        // A second time, such as an end or an expiry, is a little later.
        if (field.spellTime)
            return field.spellTime(m_time + (field.role == Role::Measure ? index % 100 : 0) * kSecond);
        if (!field.choices.empty())
            return field.choices.begin()[index % std::ssize(field.choices)];
        if (type.isNumber() || (type.kind == TypeKind::Null && field.role == Role::Measure))
            return numberOf(field, type, index);
        if (!type.parts.empty())
            return collectionOf(field, type);
        const std::string time = formatIso(m_time);
        if (type.kind == TypeKind::Boolean)
            return index % 2 == 0;
        if (type.kind == TypeKind::Date || type.kind == TypeKind::Time || type.isTimestamp())
            return type.kind == TypeKind::Date ? time.substr(0, 10) : type.isTimestamp() ? time : time.substr(11, 8);
        if (type.kind == TypeKind::DayInterval || type.kind == TypeKind::MonthInterval)
            return index + 1;
        return textOf(field, type, field.role == Role::Measure ? index % 9 : index);
    }

    static Json textOf(const MadeField& field, const DataType& type, std::int64_t index) {
        const std::string text = fmt::format("{}-{}", field.label, index + 1);
        const std::size_t length =
            field.length > 0
                ? field.length
                : std::min(text.size(), type.isText() ? static_cast<std::size_t>(type.precision) : SIZE_MAX);
        return length > text.size() ? text + std::string(length - text.size(), '_') : text.substr(text.size() - length);
    }

    Json numberOf(const MadeField& field, const DataType& type, std::int64_t index) {
        const double largest = type.kind == TypeKind::Decimal   ? std::pow(10, type.precision - type.scale) - 1
                               : type.kind == TypeKind::TinyInt ? 127
                                                                : 1e9;
        const double highest = field.highest.value_or(std::max(largest, field.lowest.value_or(0)));
        const double lowest = field.lowest.value_or(std::min(1.0, highest));
        const double whole = lowest + std::fmod(static_cast<double>(index), std::floor(highest - lowest) + 1);
        const bool hasFraction = type.isNumber() && !type.isInteger() && field.role == Role::Measure;
        const double fraction = static_cast<double>(hasFraction ? m_dice() % 4 : 0) / 4;
        return numberAsJson(std::min(whole + fraction * std::min(1.0, highest - lowest), highest));
    }

    Json collectionOf(const MadeField& field, const DataType& type) {
        const bool isRow = type.kind == TypeKind::Row;
        Json parts = type.kind == TypeKind::Array ? Json::array() : Json::object();
        const std::size_t count = isRow ? type.parts.size() : 1 + m_dice() % 3;
        for (std::size_t part = 0; part < count; ++part) {
            const MadeField inner{isRow ? type.names[part] : field.label};
            const DataType& partType = isRow ? type.parts[part] : type.parts.back();
            Json value = type.kind == TypeKind::Multiset ? Json(1) : valueOf(inner, partType, indexIn(inner));
            if (parts.is_array())
                parts.push_back(std::move(value));
            else
                parts[isRow ? inner.label : std::to_string(part + 1)] = std::move(value);
        }
        return parts;
    }

    void judge(std::size_t index) {
        const Demand& demand = m_maker.m_demands[index];
        const std::size_t weight = demand.isStrict ? m_fails.size() : 1;
        m_penalty -= m_fails[index] ? weight : 0;
        m_fails[index] = (demand.isStrict || m_wantsAll) && !demand.holds(m_row);
        m_penalty += m_fails[index] ? weight : 0;
    }

    void tryChange(std::size_t index) {
        const MadeField& field = m_maker.m_fields[index];
        std::optional<Json> other =
            field.role == Role::Time || field.role == Role::Serial ? std::nullopt : conformed(candidate(index), field);
        const auto swapValue = [&] {
            std::swap(m_row[index], *other);
            for (const std::size_t demand : m_maker.m_demandsByField[index])
                judge(demand);
        };
        const std::size_t before = m_penalty;
        if (other)
            swapValue();
        if (m_penalty > before)
            swapValue();
    }

    /// A constant or a field from one of the demands that read the field, as it is or moved.
    Json candidate(std::size_t index) {
        const MadeField& field = m_maker.m_fields[index];
        if (field.spellTime && isChance(0.7))
            return field.spellTime(m_time + anyOf<Duration>({kSecond, kMinute, kHour, kDay}) * anyOf<int>({-2, 2}));
        if (isChance(field.choices.empty() ? 0.1 : 0.5) || field.type.kind == TypeKind::Boolean)
            return valueOf(field, field.type, static_cast<std::int64_t>(m_dice() % 100));
        const auto pick = [&] {
            const Demand& demand = m_maker.m_demands[anyOf(m_maker.m_demandsByField[index])];
            return demand.constants.empty() || isChance(0.3) ? m_row[anyOf(demand.fields)] : anyOf(demand.constants);
        };
        Json value = pick();
        if (value.is_string()) {
            std::string text = value.get<std::string>();
            std::erase(text, '%');
            const std::string time = formatIso(m_time).substr(0, 19).replace(10, 1, " ");
            return isChance(0.6) ? Json(text)
                                 : anyOf<Json>({value, lowerCase(text), text + "1", 1 + m_dice() % 9, time});
        }
        if (!value.is_number())
            return value;
        const auto number = value.get<double>();
        const Json other = pick();
        const double middle = number / 2 + (other.is_number() ? other.get<double>() / 2 : 0);
        const auto step = static_cast<double>(1 + m_dice() % 50);
        const double moved = anyOf<double>({number, number, number + 1, number - 1, number + step, number - step,
                                            -number, number * step, middle, std::floor(middle)});
        return moved == number || !std::isfinite(moved) ? value : numberAsJson(moved);
    }

    const RowMaker& m_maker;
    std::int64_t m_number;
    Timestamp m_time;
    std::mt19937 m_dice;
    MadeRow m_row;
    bool m_wantsAll = true;
    /// For each demand. A strict one weighs more in the penalty than all the others.
    std::vector<bool> m_fails;
    std::size_t m_penalty = 0;
};

RowMaker::RowMaker(std::vector<MadeField> fields, std::vector<Demand> demands, std::uint64_t seed)
    : m_fields(std::move(fields)), m_demands(std::move(demands)), m_demandsByField(m_fields.size()), m_seed(seed) {
    for (std::size_t demand = 0; demand < m_demands.size(); ++demand) {
        for (const std::size_t field : m_demands[demand].fields)
            m_demandsByField[field].push_back(demand);
    }
}

MadeRow RowMaker::make(std::int64_t number, Timestamp time, bool mayMiss) const {
    return Search(*this, number, time).fit(mayMiss);
}

bool RowMaker::fits(const MadeRow& row) const {
    return std::ranges::all_of(m_demands, [&](const Demand& demand) { return demand.holds(row); });
}

GeneratorSettings Pace::settings() const {
    constexpr std::int64_t kWindows = 6;
    constexpr std::int64_t kEventsInSession = 15;
    const Duration length = std::min(window, 1000 * kDay) * kWindows;
    const Duration wanted = gap > kZeroDuration ? gap / 10 : window > kZeroDuration ? length / count : kSecond / 5;
    const Duration step = std::clamp(wanted, Duration(1), 10 * kDay);
    return {.rate = parseNumber(fmt::format("{:.2g}", 1 / toSeconds(step))).value(),
            .count = count,
            .delay = std::chrono::floor<std::chrono::milliseconds>(std::min(wait / 4, 2 * step)),
            .delayDistribution = DelayDistribution::Uniform,
            .pauseEvery = gap > kZeroDuration ? kEventsInSession * step : kZeroDuration,
            .pauseLength = std::max(2 * std::min(gap, 365 * kDay), length * kEventsInSession / count)};
}

Json pacedGenerator(const Pace& pace) {
    const GeneratorSettings settings = pace.settings();
    Json input = {{"type", "generator"}, {"rate", settings.rate}, {"count", settings.count}};
    if (settings.pauseEvery > kZeroDuration)
        input.update({{"pause_every", formatDuration(settings.pauseEvery)},
                      {"pause_length", formatDuration(settings.pauseLength)}});
    if (settings.delay > kZeroDuration)
        input.update({{"delay", formatDuration(settings.delay)}, {"delay_distribution", "uniform"}});
    return input;
}

} // namespace tidemark
