#include "formats/records/name_interner.h"

#include "model/packing.h"

#include <algorithm>
#include <fmt/format.h>

namespace tidemark {

KeyId NameInterner::addKey(const Sought& sought) {
    while (!m_idleKeys.empty() && m_keys[m_idleKeys.back()].lastRound > m_idleRound)
        m_idleKeys.pop_back();
    auto id = static_cast<KeyId>(m_keys.size());
    if (m_idleKeys.empty()) {
        m_keys.emplace_back();
        m_new.keys.emplace_back(sought.text);
    } else {
        id = m_idleKeys.back();
        m_idleKeys.pop_back();
        m_keyIndex.erase(KeySlot{static_cast<std::uint32_t>(hashOf(m_keys[id].text)), id});
        m_new.reusedKeys.emplace_back(id, sought.text);
    }
    m_keys[id].text = sought.text;
    m_keyIndex.insert(KeySlot{sought.hash, id});
    return id;
}

void NameInterner::freeKeys(const std::vector<bool>& isIdle, std::int64_t round) {
    m_idleRound = round;
    m_idleKeys.clear();
    for (auto id = static_cast<KeyId>(std::min(isIdle.size(), m_keys.size())); id-- > 0;) {
        if (isIdle[id])
            m_idleKeys.push_back(id);
    }
}

TextId NameInterner::text(std::string_view text, bool isLiteral) {
    const auto [id, isNew] =
        intern(isLiteral ? m_literals : m_strings, text, m_literals.size() + m_strings.size(), &m_textRoom);
    if (isNew)
        m_new.texts.push_back({std::string(text), isLiteral});
    return id;
}

PartitionId NameInterner::partition(InputId input, std::string_view inputName, KeyPart value, bool isAnnounced) {
    const auto [id, isNew] =
        intern(m_partitions, partitionKey(input, value), m_partitionCount, isAnnounced ? nullptr : &m_partitionRoom);
    if (isNew)
        addPartition(
            {input, fmt::format("{}/{}", inputName, value.value_or("(null)")), std::string(value.value_or(""))});
    return id;
}

PartitionId NameInterner::addPartition(PartitionName name) {
    m_new.partitions.push_back(std::move(name));
    return m_partitionCount++;
}

void NameInterner::bindPartition(InputId input, KeyPart value, PartitionId partition) {
    intern(m_partitions, partitionKey(input, value), partition, nullptr);
}

std::pair<std::uint32_t, bool> NameInterner::intern(Ids& ids, std::string_view name, std::size_t nextId,
                                                    NameRoom* room) {
    if (const auto known = ids.find(absl::string_view(name.data(), name.size())); known != ids.end())
        return {known->second, false};
    if (room != nullptr && !room->take(name.size()))
        return {~std::uint32_t{0}, false};
    return {ids.emplace(std::string(name), static_cast<std::uint32_t>(nextId)).first->second, true};
}

std::string_view NameInterner::partitionKey(InputId input, KeyPart value) {
    m_scratch.clear();
    packUnsigned(m_scratch, input);
    appendKeyPart(m_scratch, value);
    return m_scratch;
}

} // namespace tidemark
