#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tidemark::importing {

struct Login {
    std::string user;
    std::string password;
};

/// Moves `user:password@` from a URL or host into `login`, and returns the rest.
std::string takeUserInfo(std::string url, Login& login);

/// Removes the query and the fragment, since a parameter of any name may be a secret. Returns what to call each one.
std::vector<std::string> takeSecretParameters(std::string& url);

/// The variable in a password written as `${NAME}`, or else a new one for that input.
std::string passwordVariable(std::string_view password, std::string_view inputName);

} // namespace tidemark::importing
