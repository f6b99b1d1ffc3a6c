#pragma once

#include "model/event.h"
#include "model/shared_log.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tidemark {

/// The source text of one `group_by` field; none if the field is missing.
using KeyPart = std::optional<std::string_view>;

/// A key is interned as one string, built part by part.
void appendKeyPart(std::string& key, KeyPart part);
std::vector<KeyPart> splitKey(std::string_view key);

/// Names a key in a way that outlasts its id, which is given anew when the records are decoded again, and may
/// go to another key once this one is forgotten.
struct KeyRef {
    /// The id that it had when it was last seen.
    KeyId id = 0;
    /// As it is interned.
    std::string text;

    bool operator==(const KeyRef& other) const { return text == other.text; }
};

struct PartitionName {
    InputId input = 0;
    /// Such as `events`, or `events/3` for one value of a partition field.
    std::string label;
    /// That value alone.
    std::string value;
};

/// A value of `first`, `last` or `count_distinct` that is not a plain number.
struct TextValue {
    std::string text;
    /// It is JSON to be written as it stands: a boolean, an object, an array, or an integer too long for a double.
    bool isLiteral = false;
};

/// The names that a decoder interned since it was last asked. Ids continue from the earlier ones.
struct NewNames {
    std::vector<std::string> keys;
    std::vector<PartitionName> partitions;
    std::vector<TextValue> texts;
    /// The ids that stand for another key from now on.
    std::vector<std::pair<KeyId, std::string>> reusedKeys;
};

/// What the ids in events stand for.
class Names {
public:
    void add(const NewNames& names);

    std::int64_t keyCount() const { return m_keys.endIndex(); }
    /// True now and then while new keys keep coming. It then pays to look for ids that can be used again.
    bool isTimeToFreeKeys(std::int64_t& keysAtLastTime) const;
    std::vector<KeyPart> keyParts(KeyId key) const { return splitKey(m_keys[key]); }
    const std::string& keyText(KeyId key) const { return m_keys[key]; }
    KeyRef referTo(KeyId key) const { return {key, m_keys[key]}; }
    /// The id that the key has here, if it has one.
    std::optional<KeyId> find(const KeyRef& key) const;
    /// The parts joined for display; `all` without `group_by`.
    std::string keyLabel(KeyId key) const;
    const PartitionName& partition(PartitionId partition) const { return m_partitions[partition]; }
    const TextValue& text(TextId text) const { return m_texts[text]; }

private:
    SharedLog<std::string> m_keys;
    std::int64_t m_keysEver = 0;
    SharedLog<PartitionName> m_partitions;
    SharedLog<TextValue> m_texts;
};

} // namespace tidemark
