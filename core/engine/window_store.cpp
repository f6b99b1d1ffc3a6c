#include "engine/window_store.h"

#include "model/invariant.h"

#include <ranges>

namespace tidemark {

WindowId WindowStore::create(KeyId key, std::int64_t place, TimeSpan span, Seq openedBy) {
    if (m_free.empty()) {
        m_free.push_back(static_cast<WindowId>(m_windows.size()));
        m_windows.emplace_back();
    }
    const WindowId id = m_free.back();
    m_free.pop_back();
    KeyTally& owner = m_keys[key];
    m_windows[id] = {
        .span = span, .place = place, .serial = ++m_lastSerial, .openedBy = openedBy, .key = key, .task = owner.task};
    if (!owner.hasWindows() && !owner.hasState())
        return owner.newest = id;
    auto& windows = stateOf(owner).windows;
    ensure(windows.emplace_hint(windows.end(), place, id)->second == id, "a key has one window at each place");
    owner.newest = windows.rbegin()->second;
    return id;
}

void WindowStore::free(WindowId id) {
    Window& window = m_windows[id];
    ensure(window.serial != 0, "a window is freed once");
    KeyTally& owner = m_keys[window.key];
    if (owner.hasState()) {
        auto& windows = stateOf(owner).windows;
        windows.erase(window.place);
        if (owner.newest == id)
            owner.newest = windows.empty() ? kNoWindow : windows.rbegin()->second;
    } else {
        owner.newest = kNoWindow;
    }
    window.serial = 0;
    m_free.push_back(id);
    dropEmptyState(owner);
}

[[gnu::noinline]] std::uint32_t WindowStore::addState(KeyTally& key) {
    if (m_freeStates.empty()) {
        m_freeStates.push_back(static_cast<std::uint32_t>(m_states.size()));
        m_states.emplace_back();
    }
    key.state = m_freeStates.back();
    m_freeStates.pop_back();
    if (key.hasWindows())
        m_states[key.state].windows.emplace(m_windows[key.newest].place, key.newest);
    return key.state;
}

void WindowStore::dropEmptyState(KeyTally& key) {
    if (!key.hasState() || key.hasWindows())
        return;
    ensure(m_states[key.state].slices.empty(), "a slice lasts no longer than its last window");
    m_states[key.state].recent = {};
    m_freeStates.push_back(std::exchange(key.state, KeyTally::kNoState));
}

void WindowStore::moveTo(WindowId id, std::int64_t place) {
    Window& window = m_windows[id];
    if (window.place != place && m_keys[window.key].hasState()) {
        auto& windows = stateOf(window.key).windows;
        windows.erase(window.place);
        windows.emplace(place, id);
    }
    window.place = place;
}

std::vector<WindowId> WindowStore::windowsOf(KeyId key) const {
    if (!has(key))
        return {};
    if (!m_keys[key].hasState())
        return {m_keys[key].newest};
    const auto ids = std::views::values(m_states[m_keys[key].state].windows);
    return {ids.begin(), ids.end()};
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
