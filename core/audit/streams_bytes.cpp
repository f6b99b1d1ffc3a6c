#include "audit/streams_bytes.h"

#include "formats/output/escaping.h"
#include "model/text.h"
#include "model/time.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace tidemark {
namespace {

constexpr std::size_t kLongBytes = 8;
constexpr std::size_t kIntegerBytes = 4;

std::int64_t bigEndian(std::string_view bytes) {
    std::uint64_t number = 0;
    for (const char byte : bytes)
        number = number << 8 | static_cast<unsigned char>(byte);
    return bytes.size() == kIntegerBytes ? static_cast<std::int32_t>(number) : static_cast<std::int64_t>(number);
}

std::int64_t lastLong(std::string_view bytes) {
    return bytes.size() < kLongBytes ? -1 : bigEndian(bytes.substr(bytes.size() - kLongBytes));
}

std::int64_t takeLastLong(std::string& bytes) {
    const std::int64_t number = lastLong(bytes);
    bytes.resize(bytes.size() - kLongBytes);
    return number;
}

bool endsInSessionEnd(const WindowedKey& windowed) {
    constexpr std::int64_t kLongestSession = 366 * kDay / kMillisecond;
    const std::int64_t end = lastLong(windowed.key);
    return end >= windowed.start && end - windowed.start <= kLongestSession;
}

/// All have the length of a `Long`, or all that of an `Integer`, and some are not text.
bool areBinaryNumbers(const std::vector<WindowedKey>& keys) {
    const auto allHave = [&](std::size_t size) {
        return std::ranges::all_of(keys, [size](const WindowedKey& each) { return each.key.size() == size; });
    };
    return (allHave(kLongBytes) || allHave(kIntegerBytes)) &&
           std::ranges::any_of(keys, [](const WindowedKey& each) { return spellBytes(each.key) != each.key; });
}

} // namespace

bool isWindowedKey(std::string_view bytes) {
    constexpr std::int64_t kYear2001 = 1'000'000'000'000;
    constexpr std::int64_t kYear2248 = std::int64_t{1} << 43;
    // Eight bytes alone are more often an id than the start of a window without a key.
    return lastLong(bytes) >= (bytes.size() == kLongBytes ? kYear2001 : 0) && lastLong(bytes) < kYear2248;
}

std::vector<WindowedKey> readWindowedKeys(const std::vector<std::string>& keys) {
    std::vector<WindowedKey> windowed;
    for (const std::string& bytes : keys) {
        WindowedKey& each = windowed.emplace_back(WindowedKey{bytes});
        each.start = takeLastLong(each.key);
    }
    if (std::ranges::all_of(windowed, endsInSessionEnd)) {
        for (WindowedKey& each : windowed)
            each.end = takeLastLong(each.key);
    }
    const bool areNumbers = areBinaryNumbers(windowed);
    for (WindowedKey& each : windowed)
        each.key = areNumbers ? std::to_string(bigEndian(each.key)) : spellBytes(each.key);
    return windowed;
}

std::optional<std::string> numberOfValue(std::string_view text) {
    if (parseNumber(trimmed(text)))
        return std::string(trimmed(text));
    const std::string bytes = unspellBytes(text);
    if (bytes.size() != kLongBytes)
        return std::nullopt;
    // The bits of a double would be an absurdly large long.
    const std::int64_t number = bigEndian(bytes);
    return number >> 53 == 0 || number >> 53 == -1 ? std::to_string(number)
                                                   : fmt::format("{}", std::bit_cast<double>(number));
}

} // namespace tidemark
