#include "exchange/yaml_tree.h"

#include "exchange/refusal.h"
#include "model/text.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <set>
#include <sstream>

namespace tidemark::importing {
namespace {

constexpr std::size_t kDeepestYaml = 32;
constexpr std::int64_t kMostYamlValues = 50'000;
/// Long text counts as several values, or else aliases could multiply it.
constexpr std::int64_t kBytesPerValue = 64;

using Kind = YamlNode::Kind;

/// Pairs the keys and values, which come in turn. The map's own keys win over merged ones.
void pairUp(YamlNode& map) {
    std::vector<YamlNode> parts = std::exchange(map.children, {});
    std::vector<YamlNode> merged;
    std::set<std::string> keys;
    for (std::size_t i = 0; i + 1 < parts.size(); i += 2) {
        const YamlNode& key = parts[i];
        YamlNode& value = parts[i + 1];
        value.key = key.text;
        value.line = key.line;
        if (!keys.insert(key.text).second)
            refuse(key.line, "this key appears twice in one mapping: keep one");
        if (key.text != "<<")
            map.children.push_back(std::move(value));
        else
            merged = value.kind == Kind::List ? std::move(value.children) : std::vector{std::move(value)};
    }
    for (YamlNode& other : merged) {
        if (other.kind != Kind::Map)
            refuse(other.line, "<< can merge only mappings");
        for (YamlNode& value : other.children) {
            if (keys.insert(value.key).second)
                map.children.push_back(std::move(value));
        }
    }
}

/// Counts as it builds, which yaml-cpp's own tree does not.
class TreeBuilder final : public YAML::EventHandler {
public:
    std::vector<YamlNode> documents;

    void OnDocumentStart(const YAML::Mark& mark) override {
        // At a token that it cannot place, yaml-cpp starts empty documents for ever.
        if (std::exchange(m_documentStart, mark.pos) == mark.pos)
            refuse(mark.line + 1, "this is not valid YAML: nothing can start here");
        m_anchors.clear();
    }
    void OnDocumentEnd() override {}
    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { add({Kind::Null, mark.line + 1}, anchor); }
    void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  const std::string& value) override {
        add({.kind = Kind::Scalar, .line = mark.line + 1, .text = value}, anchor);
    }
    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        const auto target = m_anchors.find(anchor);
        if (target == m_anchors.end())
            refuse(mark.line + 1, "an alias refers to the value that holds it");
        countAll(target->second, m_open.size(), mark.line + 1);
        YamlNode copy = target->second;
        copy.line = mark.line + 1;
        add(std::move(copy), YAML::NullAnchor);
    }
    void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value /*style*/) override {
        open({Kind::List, mark.line + 1}, anchor);
    }
    void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value /*style*/) override {
        open({Kind::Map, mark.line + 1}, anchor);
    }
    void OnSequenceEnd() override { close(); }
    void OnMapEnd() override {
        pairUp(m_open.back().first);
        close();
    }

private:
    void count(const YamlNode& node, std::size_t depth, int line) {
        if (depth > kDeepestYaml)
            refuse(line, "values are nested more than {} deep", kDeepestYaml);
        m_values += 1 + (std::ssize(node.text) + std::ssize(node.key)) / kBytesPerValue;
        if (m_values > kMostYamlValues)
            refuse(line, "there are more than {} values, once aliases are expanded", formatCount(kMostYamlValues));
    }

    void countAll(const YamlNode& node, std::size_t depth, int line) {
        count(node, depth, line);
        for (const YamlNode& child : node.children)
            countAll(child, depth + 1, line);
    }

    void open(YamlNode node, YAML::anchor_t anchor) {
        count(node, m_open.size(), node.line);
        m_open.emplace_back(std::move(node), anchor);
    }

    void close() {
        auto [node, anchor] = std::move(m_open.back());
        m_open.pop_back();
        add(std::move(node), anchor);
    }

    void add(YamlNode node, YAML::anchor_t anchor) {
        count(node, m_open.size(), node.line);
        if (anchor != YAML::NullAnchor) {
            countAll(node, 0, node.line);
            m_anchors[anchor] = node;
        }
        if (!m_open.empty())
            m_open.back().first.children.push_back(std::move(node));
        else if (node.kind != Kind::Null)
            documents.push_back(std::move(node));
    }

    std::vector<std::pair<YamlNode, YAML::anchor_t>> m_open;
    std::map<YAML::anchor_t, YamlNode> m_anchors;
    std::int64_t m_values = 0;
    int m_documentStart = -1;
};

} // namespace

const YamlNode* YamlNode::find(std::string_view name) const {
    const auto child = std::ranges::find(children, name, &YamlNode::key);
    return kind == Kind::Map && child != children.end() && child->kind != Kind::Null ? &*child : nullptr;
}

std::vector<YamlNode> parseYaml(const std::string& text) {
    std::istringstream stream(text);
    TreeBuilder builder;
    try {
        YAML::Parser parser(stream);
        while (parser.HandleNextDocument(builder)) {
        }
    } catch (const YAML::Exception& error) {
        if (const std::size_t tab = text.find("\n\t"); tab != std::string::npos) {
            const auto line = static_cast<int>(std::ranges::count(text.substr(0, tab), '\n')) + 2;
            if (line <= error.mark.line + 1)
                refuse(line, "this line is indented with a tab: YAML needs spaces");
        }
        // After a colon, the message quotes the text, which may be a password.
        refuse(error.mark.line + 1, "this is not valid YAML: {}", error.msg.substr(0, error.msg.find(':')));
    }
    return std::move(builder.documents);
}

} // namespace tidemark::importing
