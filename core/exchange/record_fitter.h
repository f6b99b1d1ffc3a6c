#pragma once

#include "formats/scenario/json.h"
#include "model/condition_tree.h"

#include <nlohmann/json.hpp>

#include <random>

namespace tidemark::importing {

/// Looks for values that make a condition hold, among those near the ones that it compares with.
class RecordFitter {
public:
    /// Without a valid condition, every record fits.
    explicit RecordFitter(std::string_view condition);

    bool fits(const Json& record) const { return failingParts(record).empty(); }
    /// Changes fields other than `fixedField` until the record fits, or for a bounded time.
    void fit(Json& record, std::string_view fixedField = {});

private:
    /// One of the conditions that AND joins.
    struct Part {
        condition::Node test;
        std::vector<std::string> fields;
        std::vector<Json> candidates;
    };

    void addParts(const condition::Node& node);
    void survey(const condition::Node& node, Part& part) const;
    std::vector<const Part*> failingParts(const Json& record) const;
    Json candidate(const std::string& field, const Json& record);

    template <typename Item>
    const Item& anyOf(const std::vector<Item>& items) {
        return items[m_random() % items.size()];
    }

    std::vector<std::string> m_fields;
    std::vector<Part> m_parts;
    std::map<std::string, std::vector<std::size_t>> m_partsByField;
    std::mt19937 m_random;
};

} // namespace tidemark::importing
