#include "formats/records/time_reader.h"

#include "formats/records/date_text.h"
#include "model/text.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <clocale>
#include <cmath>

namespace tidemark {
namespace {

/// Python's `%f` is widely taken for a strptime code, seconds may always have a fraction, and a year has four
/// digits even where more follow.
std::string toCctzFormat(const std::string& format) {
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

std::optional<cctz::time_zone> loadZone(const std::string& name) {
    cctz::time_zone zone = cctz::utc_time_zone();
    return name.empty() || cctz::load_time_zone(name, &zone) ? std::optional(zone) : std::nullopt;
}

} // namespace

TimeReader::TimeReader(const FieldSettings& fields, TimeUnit unit, bool insistsOnFormat)
    : m_unit(unit), m_formatAsGiven(fields.timeFormat), m_format(toCctzFormat(fields.timeFormat)),
      m_insistsOnFormat(insistsOnFormat && !m_format.empty()), m_zoneName(fields.timezone),
      m_zone(loadZone(fields.timezone)) {}

TimeReader TimeReader::forArrival(const FieldSettings& fields) {
    return {fields, fields.arrivalUnit == TimeUnit::Guess ? fields.timeUnit : fields.arrivalUnit, false};
}

Timestamp TimeReader::readText(const FieldValue& value, DateOrder order) {
    if (value.isNull())
        return kMinusInfinity;
    const bool lacksText = value.kind == FieldKind::Integer && value.text.empty();
    const std::string_view text = lacksText ? m_scratch = std::to_string(value.integer) : value.plainText(m_scratch);
    if (!m_format.empty()) {
        if (const Timestamp time = readFormatted(text); isFinite(time) || m_insistsOnFormat)
            return time;
    }
    if (const std::optional<double> days = m_unit == TimeUnit::SpreadsheetDays ? parseNumber(text) : std::nullopt)
        return readSpreadsheetDays(*days);
    if (const std::optional<EpochNumber> number = EpochNumber::parse(text))
        return readNumber(*number);
    return readDate(text, order);
}

Timestamp TimeReader::readNumber(const EpochNumber& number) {
    const TimeUnit unit = m_unit == TimeUnit::Guess ? number.likelyUnit() : m_unit;
    const Timestamp time = number.toTime(unit);
    if (isFinite(time))
        m_unit = unit;
    return time;
}

Timestamp TimeReader::readDate(std::string_view text, DateOrder order) const {
    const std::optional<WrittenTime> written = parseDateText(text, order);
    if (!written || written->isAmbiguous)
        return kMinusInfinity;
    return written->utcOffset ? written->local - *written->utcOffset : fromLocal(written->local);
}

Timestamp TimeReader::readSpreadsheetDays(double days) const {
    constexpr double kDaysTo1970 = 25'569;
    constexpr double kDaysTo10000 = 2'958'466;
    if (days < 0 || days >= kDaysTo10000)
        return kMinusInfinity;
    return fromLocal(fromMillis(std::llround((days - kDaysTo1970) * static_cast<double>(kDay / kMillisecond))));
}

Timestamp TimeReader::fromLocal(Timestamp local) const {
    if (m_zoneName.empty() || !m_zone)
        return m_zone ? local : kMinusInfinity;
    const auto wholeSeconds = std::chrono::floor<std::chrono::seconds>(local);
    const cctz::civil_second civil = cctz::civil_second(1970) + wholeSeconds.time_since_epoch().count();
    return m_zone->lookup(civil).pre + (local - wholeSeconds);
}

Timestamp TimeReader::readFormatted(std::string_view text) {
    // Whole seconds and the fraction come apart, because a far-off year would overflow in microseconds.
    cctz::time_point<cctz::seconds> seconds;
    cctz::detail::femtoseconds fraction{};
    m_formatInput = text;
    const EnglishNames english;
    if (!m_zone || !cctz::detail::parse(m_format, m_formatInput, *m_zone, &seconds, &fraction))
        return kMinusInfinity;
    const Timestamp time =
        plus(epochTime(seconds.time_since_epoch().count(), TimeUnit::Seconds), std::chrono::floor<Duration>(fraction));
    return isFinite(time) ? time : kMinusInfinity;
}

std::string TimeReader::explain(const FieldValue& value, DateOrder order) const {
    if (!m_zone)
        return fmt::format("cannot be placed: the timezone {} is unknown", quotedExcerpt(m_zoneName));
    if (m_insistsOnFormat)
        return fmt::format("does not fit the time_format {}", quotedExcerpt(m_formatAsGiven));
    std::string scratch;
    const std::string_view text = value.plainText(scratch);
    if (value.isJsonNumber() || EpochNumber::parse(text))
        return "is out of range for a time; check time_unit";
    if (parseDateText(text, order))
        return "is ambiguous: the input's dates do not show whether the day or the month comes first; set time_format, "
               "such as \"%d/%m/%Y %H:%M:%S\" or \"%m/%d/%Y %H:%M:%S\"";
    if (parseDateText(std::string(text) + " 2000", order))
        return "has no year; to read it as of 1970, set time_format, such as \"%b %d %H:%M:%S\"";
    return "is not a time; if it is one in an unusual form, set time_format";
}

} // namespace tidemark
