#include "model/names.h"

#include "model/packing.h"

namespace tidemark {

void appendKeyPart(std::string& key, KeyPart part) {
    packOptionalText(key, part);
}

std::vector<KeyPart> splitKey(std::string_view key) {
    std::vector<KeyPart> parts;
    for (Unpacker packed(key); !packed.atEnd();)
        parts.push_back(packed.optionalText());
    return parts;
}

void Names::add(const NewNames& names) {
    for (const std::string& key : names.keys)
        m_keys.push(key);
    m_keys.replace(names.reusedKeys);
    m_keysEver += std::ssize(names.keys) + std::ssize(names.reusedKeys);
    for (const PartitionName& partition : names.partitions)
        m_partitions.push(partition);
    for (const TextValue& text : names.texts)
        m_texts.push(text);
}

bool Names::isTimeToFreeKeys(std::int64_t& keysAtLastTime) const {
    constexpr std::int64_t kFewestNewKeys = 32'768;
    if (m_keysEver - keysAtLastTime < std::max(kFewestNewKeys, keyCount() / 4))
        return false;
    keysAtLastTime = m_keysEver;
    return true;
}

std::optional<KeyId> Names::find(const KeyRef& key) const {
    if (key.id < keyCount() && m_keys[key.id] == key.text)
        return key.id;
    for (KeyId id = 0; id < keyCount(); ++id) {
        if (m_keys[id] == key.text)
            return id;
    }
    return std::nullopt;
}

std::string Names::keyLabel(KeyId key) const {
    const std::vector<KeyPart> parts = keyParts(key);
    std::string label = parts.empty() ? "all" : "";
    for (const KeyPart& part : parts) {
        label += label.empty() ? "" : ", ";
        label += !part ? "(null)" : part->empty() ? "(empty)" : *part;
    }
    return label;
}

} // namespace tidemark
