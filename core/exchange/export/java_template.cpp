#include "exchange/export/java_template.h"

#include <algorithm>
#include <vector>

namespace tidemark::exporting {
namespace {

void appendFilled(std::string& text, std::string_view line, const JavaTemplate& job) {
    for (std::size_t at = line.find('@'); at != std::string_view::npos; at = line.find('@')) {
        const std::size_t close = line.find('@', at + 1);
        if (close == std::string_view::npos)
            break;
        text.append(line.substr(0, at)).append(job.values.at(std::string(line.substr(at + 1, close - at - 1))));
        line.remove_prefix(close + 1);
    }
    text.append(line).append("\n");
}

} // namespace

void JavaTemplate::enable(std::string_view feature, bool isOn) {
    if (isOn)
        features.emplace(feature);
}

std::string JavaTemplate::expand(std::string_view part) const {
    std::string text;
    // Whether each of the open branches is the one taken.
    std::vector<bool> branches;
    for (std::string_view rest = javaPart(part); !rest.empty();) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        const std::string_view argument = line.substr(line.rfind(' ') + 1);
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
        const bool isSkipping = std::ranges::count(branches, false) > 0;
        if (line.starts_with("#if "))
            branches.push_back(features.contains(argument));
        else if (line == "#else")
            branches.back() = !branches.back();
        else if (line == "#end")
            branches.pop_back();
        else if (!isSkipping && line.starts_with("#include "))
            text += expand(argument);
        else if (!isSkipping)
            appendFilled(text, line, *this);
    }
    return text;
}

} // namespace tidemark::exporting
