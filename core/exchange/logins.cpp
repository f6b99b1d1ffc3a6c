#include "exchange/logins.h"

#include "model/condition_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace tidemark::importing {
namespace {

bool fitsVariable(char c) {
    return (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_';
}

std::string percentDecoded(std::string_view text) {
    std::string decoded;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const std::string_view digits = text.substr(i + 1, 2);
        unsigned char byte = 0;
        const bool isEscape = text[i] == '%' && digits.size() == 2 &&
                              std::from_chars(digits.begin(), digits.end(), byte, 16).ptr == digits.end();
        decoded += isEscape ? static_cast<char>(byte) : text[i];
        i += isEscape ? 2 : 0;
    }
    return decoded;
}

} // namespace

std::string takeUserInfo(std::string url, Login& login) {
    const std::size_t scheme = url.find("://");
    const std::size_t start = scheme == std::string::npos ? 0 : scheme + 3;
    // A path may hold an @ too.
    const std::size_t at = url.rfind('@', url.find_first_of("/?#", start));
    if (at == std::string::npos || at < start)
        return url;
    const std::string info = url.substr(start, at - start);
    const std::size_t colon = info.find(':');
    login = {percentDecoded(info.substr(0, colon)), colon == std::string::npos ? "" : info.substr(colon + 1)};
    return url.erase(start, at + 1 - start);
}

std::vector<std::string> takeSecretParameters(std::string& url) {
    constexpr std::size_t kLongestName = 24;
    std::vector<std::string> names;
    const std::size_t start = std::min(url.find_first_of("?#"), url.size());
    for (std::size_t at = start; at < url.size();) {
        const std::string parameter = url.substr(at + 1, url.find_first_of("&#", at + 1) - at - 1);
        const std::string name = parameter.substr(0, parameter.find('='));
        // Without a value, the name is the secret. In base64 it may end in equals signs.
        const bool isNamed = parameter.find_first_not_of('=', name.size()) != std::string::npos && !name.empty() &&
                             name.size() <= kLongestName;
        if (!parameter.empty())
            names.push_back(isNamed ? name : fmt::format("number {}", names.size() + 1));
        at += parameter.size() + 1;
    }
    url.erase(start);
    return names;
}

std::string passwordVariable(std::string_view password, std::string_view inputName) {
    if (password.size() > 3 && password.starts_with("${") && password.ends_with('}')) {
        if (const std::string_view name = password.substr(2, password.size() - 3);
            std::ranges::all_of(name, fitsVariable))
            return std::string(name);
    }
    std::string variable = "TIDEMARK_";
    for (const char c : inputName)
        variable += fitsVariable(c) ? condition::toUpper(c) : '_';
    return variable + "_PASSWORD";
}

} // namespace tidemark::importing
