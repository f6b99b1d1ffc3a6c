#include "sources/live/system_extras.h"

#ifdef __linux__

#include <linux/sock_diag.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/inotify.h>
#include <sys/socket.h>

#include <array>

namespace tidemark {

std::int64_t droppedDatagrams(const Descriptor& socket) {
    std::array<std::uint32_t, SK_MEMINFO_VARS> figures{};
    socklen_t size = sizeof figures;
    getsockopt(socket.get(), SOL_SOCKET, SO_MEMINFO, figures.data(), &size);
    return figures[SK_MEMINFO_DROPS];
}

void probeSooner(const Descriptor& socket) {
    for (const auto& [option, seconds] : {std::pair(TCP_KEEPIDLE, 30), std::pair(TCP_KEEPINTVL, 5)})
        setsockopt(socket.get(), IPPROTO_TCP, option, &seconds, sizeof seconds);
}

Successors::Successors(const std::filesystem::path& path)
    : m_name(path.filename()), m_watcher(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {
    inotify_add_watch(m_watcher.get(), (path.parent_path() / ".").c_str(), IN_CREATE | IN_MOVED_TO | IN_MODIFY);
}

std::int64_t Successors::count() {
    alignas(inotify_event) std::array<char, 8192> bytes{};
    for (ssize_t size = 0; (size = read(m_watcher.get(), bytes.data(), bytes.size())) > 0;) {
        for (const char* next = bytes.data(); next < bytes.data() + size;) {
            const auto& event = *reinterpret_cast<const inotify_event*>(next);
            next += sizeof(inotify_event) + event.len;
            if (event.len == 0 || m_name != event.name)
                continue;
            const bool wasEmpty = std::exchange(m_isEmpty, (event.mask & IN_CREATE) != 0);
            m_count += (event.mask & IN_MOVED_TO) != 0 || (wasEmpty && !m_isEmpty) ? 1 : 0;
        }
    }
    return m_count;
}

} // namespace tidemark

#else

namespace tidemark {

std::int64_t droppedDatagrams(const Descriptor& /*socket*/) {
    return 0;
}

void probeSooner(const Descriptor& /*socket*/) {}

Successors::Successors(const std::filesystem::path& /*path*/) {}

std::int64_t Successors::count() {
    return m_count;
}

} // namespace tidemark

#endif
