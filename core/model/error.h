#pragma once

#include <fmt/format.h>
#include <tl/expected.hpp>

#include <cerrno>
#include <string>
#include <system_error>
#include <utility>

namespace tidemark {

/// Why something could not be done, in words for the user: the cause and the place.
struct Error {
    std::string message;
};

template <typename T>
using Expected = tl::expected<T, Error>;

/// What `errno` says.
inline std::string systemError(int number = errno) {
    return std::generic_category().message(number);
}

template <typename... Args>
tl::unexpected<Error> failure(fmt::format_string<Args...> format, Args&&... args) {
    return tl::unexpected<Error>(Error{fmt::format(format, std::forward<Args>(args)...)});
}

} // namespace tidemark
