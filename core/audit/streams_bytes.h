#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tidemark {

/// What Kafka Streams writes as the key of a window's record. The times are milliseconds.
struct WindowedKey {
    std::string key;
    std::int64_t start = 0;
    /// Only a session has one.
    std::optional<std::int64_t> end;
};

/// The bytes end in a window's start.
bool isWindowedKey(std::string_view bytes);

/// Takes the windowed keys of a whole topic, since one alone may not tell a `Long` from the end of a session.
std::vector<WindowedKey> readWindowedKeys(const std::vector<std::string>& keys);

/// The number in a record's value: text, or the eight bytes of a `Long` or a `Double`, as `spellBytes` spells them.
std::optional<std::string> numberOfValue(std::string_view text);

} // namespace tidemark
