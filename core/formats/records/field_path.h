#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tidemark {

/// One step into a JSON value: to an element if it has an index, otherwise to a member.
struct PathStep {
    std::string member;
    std::optional<std::size_t> index;
};

/// The steps of a name such as `device.tags[0]`; none if it is a plain name or no path at all.
std::vector<PathStep> parseFieldPath(std::string_view name);

} // namespace tidemark
