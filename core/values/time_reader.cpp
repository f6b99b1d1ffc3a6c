#include "values/time_reader.h"

#include "model/text.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <clocale>
#include <cmath>

namespace tidemark {
namespace {

/// Python's `%f` is widely taken for a strptime code, seconds may always have a fraction, and a year has four
/// digits even where more follow.
std::string toAbseilFormat(const std::string& format) {
    return absl::StrReplaceAll(format, {{"%%", "%%"},
                                        {"%S.%f", "%E*S"},
                                        {"%S,%f", "%S,%E*f"},
                                        {"%f", "%E*f"},
                                        {"%S.", "%S."},
                                        {"%S", "%E*S"},
                                        {"%Y", "%E4Y"},
                                        {"%T", "%H:%M:%E*S"},
                                        {"%z", "%Ez"}});
}

/// While it lives, this thread reads month names in English, whatever locale the program has set.
class EnglishNames {
public:
    EnglishNames() {
        static const locale_t kPlain = newlocale(LC_ALL_MASK, "C", nullptr);
        m_previous = uselocale(kPlain);
    }
    EnglishNames(const EnglishNames&) = delete;
    EnglishNames& operator=(const EnglishNames&) = delete;
    ~EnglishNames() { uselocale(m_previous); }

private:
    locale_t m_previous;
};

std::optional<absl::TimeZone> loadZone(const std::string& name) {
    absl::TimeZone zone = absl::UTCTimeZone();
    return name.empty() || absl::LoadTimeZone(name, &zone) ? std::optional(zone) : std::nullopt;
}

absl::CivilSecond civilOf(Timestamp local) {
    return absl::CivilSecond(1970) + std::chrono::floor<std::chrono::seconds>(local).time_since_epoch().count();
}

/// That second, with the fraction that the local time has.
Timestamp timeAt(absl::Time second, Timestamp local) {
    return fromMicros(absl::ToUnixMicros(second)) + (local - std::chrono::floor<std::chrono::seconds>(local));
}

} // namespace

TimeReader::TimeReader(const FieldSettings& fields, TimeUnit unit, bool insistsOnFormat)
    : m_unit(unit), m_guessesUnit(unit == TimeUnit::Guess), m_formatAsGiven(fields.timeFormat),
      m_format(toAbseilFormat(fields.timeFormat)), m_insistsOnFormat(insistsOnFormat && !m_format.empty()),
      m_zoneName(fields.timezone), m_zone(loadZone(fields.timezone)) {}

TimeReader TimeReader::forArrival(const FieldSettings& fields) {
    return {fields, fields.arrivalUnit == TimeUnit::Guess ? fields.timeUnit : fields.arrivalUnit, false};
}

std::string_view TimeReader::textOf(const FieldValue& value) {
    const bool lacksText = value.kind == FieldKind::Integer && value.text.empty();
    const std::string_view text = lacksText ? m_scratch = std::to_string(value.integer) : value.plainText(m_scratch);
    // A table that holds dates in digits as floating-point numbers writes `20260314.0`.
    const bool isWhole = text.ends_with(".0") && text.find_first_not_of("0123456789") == text.size() - 2;
    return text.substr(0, text.size() - (isWhole ? 2 : 0));
}

void TimeReader::survey(const FieldValue& value) {
    if (!value.isNull())
        learn(textOf(value));
}

void TimeReader::learn(std::string_view text) {
    m_survey.add(text);
    if (!m_guessesUnit)
        return;
    m_unit = m_survey.unit();
    if (m_formatAsGiven.empty() && m_survey.digitsFormat() != m_digitsFormat) {
        m_digitsFormat = m_survey.digitsFormat();
        m_format = toAbseilFormat(std::string(m_digitsFormat));
    }
}

Timestamp TimeReader::readText(const FieldValue& value, DateOrder order) {
    if (value.isNull())
        return kMinusInfinity;
    const std::string_view text = textOf(value);
    const std::optional<EpochNumber> number = EpochNumber::parse(text);
    if (!m_format.empty()) {
        const Timestamp time = readFormatted(text);
        if (isFinite(time) || m_insistsOnFormat || (number && !m_digitsFormat.empty()))
            return time;
    }
    if (const std::optional<double> days = m_unit == TimeUnit::SpreadsheetDays ? parseNumber(text) : std::nullopt)
        return readSpreadsheetDays(*days);
    if (!number)
        return readDate(text, m_survey.dateOrder(order));
    // Where no number was surveyed, this one is all there is to go by.
    return number->toTime(m_unit == TimeUnit::Guess ? number->likelyUnit() : m_unit);
}

Timestamp TimeReader::readDate(std::string_view text, DateOrder order) {
    const std::optional<WrittenTime> written = parseDateText(text, order);
    if (!written || written->isAmbiguous)
        return kMinusInfinity;
    if (const Timestamp time = inOwnZone(*written); isFinite(time))
        return time;
    if (written->utcOffset)
        return written->local - *written->utcOffset;
    return written->zoneName.empty() ? fromLocal(written->local) : kMinusInfinity;
}

Timestamp TimeReader::inOwnZone(const WrittenTime& written) const {
    if (written.zoneName.empty() || m_zoneName.empty() || !m_zone)
        return kMinusInfinity;
    const absl::TimeZone::TimeInfo readings = m_zone->At(civilOf(written.local));
    for (const auto reading : {readings.pre, readings.post}) {
        // Many zones have no letters of their own, and then the setting is all there is.
        const std::string_view name = m_zone->At(reading).zone_abbr;
        if (name == written.zoneName || (!written.utcOffset && name.find_first_of("+-") == 0))
            return timeAt(reading, written.local);
    }
    return kMinusInfinity;
}

Timestamp TimeReader::readSpreadsheetDays(double days) {
    constexpr double kDaysTo1970 = 25'569;
    constexpr double kDaysTo10000 = 2'958'466;
    if (days < 0 || days >= kDaysTo10000)
        return kMinusInfinity;
    return fromLocal(fromMillis(std::llround((days - kDaysTo1970) * static_cast<double>(kDay / kMillisecond))));
}

Timestamp TimeReader::fromLocal(Timestamp local) {
    if (m_zoneName.empty() || !m_zone)
        return m_zone ? local : kMinusInfinity;
    const absl::TimeZone::TimeInfo readings = m_zone->At(civilOf(local));
    Timestamp time = timeAt(readings.pre, local);
    // In the hour that comes twice, a time is the one nearer to the last. In an hourly series, it is the other one.
    if (readings.kind == absl::TimeZone::TimeInfo::REPEATED && isFinite(m_last)) {
        const Timestamp later = timeAt(readings.post, local);
        const bool isHourly = (time == m_last || later == m_last) && !m_hasRepeats;
        if (isHourly != (std::chrono::abs(later - m_last) <= std::chrono::abs(time - m_last)))
            time = later;
        m_hasGuessedHour = true;
    }
    m_hasRepeats = m_hasRepeats || time == m_last;
    return m_last = time;
}

Timestamp TimeReader::readFormatted(std::string_view text) {
    absl::Time written;
    const EnglishNames english;
    if (!absl::ParseTime(m_format, {text.data(), text.size()}, &written, nullptr))
        return kMinusInfinity;
    // Whole seconds and the fraction go apart, because a far-off year would overflow in microseconds.
    const Timestamp time = plus(epochTime(absl::ToUnixSeconds(written), TimeUnit::Seconds),
                                Duration(floorMod(absl::ToUnixMicros(written), kSecond.count())));
    if (!isFinite(time))
        return kMinusInfinity;
    const bool isAbsolute = m_format.find("%Ez") != std::string::npos || m_format.find("%E*z") != std::string::npos ||
                            m_format.find("%s") != std::string::npos;
    return isAbsolute ? time : fromLocal(time);
}

std::string TimeReader::describeGuess(DateOrder order) const {
    if (!m_digitsFormat.empty())
        return fmt::format("a date in digits ({})", m_digitsFormat);
    if (m_survey.mayStartWithYear())
        return m_survey.dateOrder(order) == DateOrder::YearFirst ? "a date that starts with its year"
                                                                 : "a date that ends with its year";
    switch (m_guessesUnit ? m_unit : TimeUnit::Guess) {
    case TimeUnit::Seconds:
        return "in seconds";
    case TimeUnit::Milliseconds:
        return "in milliseconds";
    case TimeUnit::Microseconds:
        return "in microseconds";
    case TimeUnit::Nanoseconds:
        return "in nanoseconds";
    default:
        return {};
    }
}

std::string TimeReader::explain(const FieldValue& value, DateOrder order) const {
    if (!m_zone)
        return fmt::format("cannot be placed: the timezone {} is unknown", quotedExcerpt(m_zoneName));
    if (m_insistsOnFormat)
        return fmt::format("does not fit the time_format {}", quotedExcerpt(m_formatAsGiven));
    std::string scratch;
    const std::string_view text = value.plainText(scratch);
    if (value.isJsonNumber() || EpochNumber::parse(text))
        return m_digitsFormat.empty() ? "is out of range for a time; check time_unit"
                                      : fmt::format("is no date like the field's others, which fit {}", m_digitsFormat);
    const std::optional<WrittenTime> written = parseDateText(text, m_survey.dateOrder(order));
    if (written && !written->isAmbiguous)
        return fmt::format("is in the zone {}, which has no one meaning; set timezone to the place that uses this "
                           "name, such as America/Chicago or Asia/Shanghai for CST",
                           written->zoneName);
    if (written)
        return "is ambiguous: the field's dates do not show whether the day or the month comes first; set time_format, "
               "such as \"%d/%m/%Y %H:%M:%S\" or \"%m/%d/%Y %H:%M:%S\"";
    if (parseDateText(std::string(text) + " 2000", order))
        return "has no year; to read it as of 1970, set time_format, such as \"%b %d %H:%M:%S\"";
    return "is not a time; if it is one in an unusual form, set time_format";
}

} // namespace tidemark
