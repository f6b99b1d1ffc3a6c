#include "fuzz/harness.h"

#include <absl/time/internal/cctz/include/cctz/zone_info_source.h>

#include <algorithm>
#include <stdexcept>

// Abseil would open the file of any time zone that an input names. This hook leaves it just one.
namespace zones = absl::time_internal::cctz_extension;
zones::ZoneInfoSourceFactory zones::zone_info_source_factory = [](const std::string& name, const auto& open) {
    return name == "Europe/Berlin" ? open(name) : nullptr;
};

namespace tidemark::fuzz {

std::size_t Input::choice(std::size_t count) {
    if (m_rest.empty())
        return 0;
    const auto number = static_cast<unsigned char>(m_rest.front() - '0');
    m_rest.remove_prefix(1);
    return number % count;
}

std::string_view Input::line() {
    const std::string_view text = m_rest.substr(0, m_rest.find('\n'));
    m_rest.remove_prefix(std::min(text.size() + 1, m_rest.size()));
    return text;
}

std::vector<std::string_view> Input::parts() const {
    constexpr std::string_view kCut = "\n~\n";
    std::vector<std::string_view> parts;
    for (std::size_t at = 0; at <= m_rest.size(); at += parts.back().size() + kCut.size())
        parts.push_back(m_rest.substr(at, m_rest.find(kCut, at) - at));
    return parts;
}

bool run(std::span<const Parser> parsers, std::string_view bytes) {
    for (const Parser& parser : parsers) {
        if (bytes.starts_with(parser.letter)) {
            parser.check(Input(bytes.substr(1)));
            return true;
        }
    }
    return false;
}

void require(bool holds, const char* property) {
    if (!holds)
        throw std::logic_error(std::string("this does not hold: ") + property);
}

} // namespace tidemark::fuzz
