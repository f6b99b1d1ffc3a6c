#include "engine/window_store.h"

namespace tidemark {

WindowId WindowStore::create(KeyId key, std::int64_t place, TimeSpan span, Seq openedBy) {
    if (m_free.empty()) {
        m_free.push_back(static_cast<WindowId>(m_windows.size()));
        m_windows.emplace_back();
    }
    const WindowId id = m_free.back();
    m_free.pop_back();
    m_windows[id] = {.span = span, .place = place, .serial = ++m_lastSerial, .openedBy = openedBy, .key = key};
    auto& windows = this->key(key).windows;
    windows.emplace_hint(windows.end(), place, id);
    return id;
}

void WindowStore::free(WindowId id) {
    Window& window = m_windows[id];
    m_keys[window.key].windows.erase(window.place);
    window.serial = 0;
    m_free.push_back(id);
}

void WindowStore::moveTo(WindowId id, std::int64_t place) {
    Window& window = m_windows[id];
    if (window.place == place)
        return;
    auto& windows = m_keys[window.key].windows;
    windows.erase(window.place);
    windows.emplace(place, id);
    window.place = place;
}

std::vector<WindowId> WindowStore::inOrder() const {
    std::vector<WindowId> ids;
    for (WindowId id = 0; id < m_windows.size(); ++id) {
        if (m_windows[id].serial != 0)
            ids.push_back(id);
    }
    std::ranges::sort(ids, {}, [&](WindowId id) { return std::pair(m_windows[id].span.end, m_windows[id].serial); });
    return ids;
}

} // namespace tidemark
