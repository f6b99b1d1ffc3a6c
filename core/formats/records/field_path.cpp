#include "formats/records/field_path.h"

#include <algorithm>
#include <charconv>

namespace tidemark {

std::vector<PathStep> parseFieldPath(std::string_view name) {
    std::vector<PathStep> steps;
    while (!name.empty()) {
        if (name.front() == '[') {
            std::size_t index = 0;
            const auto [end, error] = std::from_chars(name.data() + 1, name.data() + name.size(), index);
            name.remove_prefix(static_cast<std::size_t>(end - name.data()));
            if (error != std::errc() || !name.starts_with(']'))
                return {};
            name.remove_prefix(1);
            steps.push_back({.index = index});
        } else {
            name.remove_prefix(!steps.empty() && name.front() == '.' ? 1 : 0);
            const std::size_t length = std::min(name.find_first_of(".["), name.size());
            if (length == 0)
                return {};
            steps.push_back({.member = std::string(name.substr(0, length))});
            name.remove_prefix(length);
        }
    }
    return steps.size() > 1 ? steps : std::vector<PathStep>();
}

} // namespace tidemark
