#pragma once

#include "formats/descriptor.h"

#include <cstdint>
#include <filesystem>

// What live inputs ask of Linux because neither Qt nor POSIX offers it. On another system, each does nothing.

namespace tidemark {

/// How many datagrams the system has discarded because the socket's queue was full.
std::int64_t droppedDatagrams(const Descriptor& socket);

/// Makes a connection with keep-alive notice within a minute or two that its peer has vanished.
void probeSooner(const Descriptor& socket);

/// Counts the files with content that have taken one name, however briefly they had it.
class Successors {
public:
    explicit Successors(const std::filesystem::path& path);

    std::int64_t count();

private:
    std::string m_name;
    Descriptor m_watcher;
    bool m_isEmpty = false;
    std::int64_t m_count = 0;
};

} // namespace tidemark
