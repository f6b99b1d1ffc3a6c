#include "engine/window_store.h"

#include "model/invariant.h"

namespace tidemark {

WindowId WindowStore::create(KeyId key, std::int64_t place, TimeSpan span, Seq openedBy) {
    if (m_free.empty()) {
        m_free.push_back(static_cast<WindowId>(m_windows.size()));
        m_windows.emplace_back();
    }
    const WindowId id = m_free.back();
    m_free.pop_back();
    KeyState& owner = this->key(key);
    m_windows[id] = {
        .span = span, .place = place, .serial = ++m_lastSerial, .openedBy = openedBy, .key = key, .task = owner.task};
    const auto entry = owner.windows.emplace_hint(owner.windows.end(), place, id);
    ensure(entry->second == id, "a key has one window at each place");
    owner.newest = owner.windows.rbegin()->second;
    return id;
}

void WindowStore::free(WindowId id) {
    Window& window = m_windows[id];
    ensure(window.serial != 0, "a window is freed once");
    KeyState& owner = m_keys[window.key];
    owner.windows.erase(window.place);
    if (owner.newest == id)
        owner.newest = owner.windows.empty() ? kNoWindow : owner.windows.rbegin()->second;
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
