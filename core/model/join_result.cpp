#include "model/join_result.h"

#include "model/text.h"

#include <algorithm>

namespace tidemark {

std::string uniqueColumnName(const std::vector<std::string>& taken, const std::string& wanted) {
    std::string name = wanted;
    const auto isSame = [&](const std::string& other) {
        return other.size() == name.size() && lowerCase(other) == lowerCase(name);
    };
    for (int number = 2; std::ranges::any_of(taken, isSame); ++number)
        name = wanted + "_" + std::to_string(number);
    return name;
}

} // namespace tidemark
