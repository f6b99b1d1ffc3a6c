#include "formats/scenario/json.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <limits>
#include <vector>

namespace tidemark {
namespace {

constexpr std::size_t kMaxDepth = 64;

bool losesDigits(double value, std::string_view text) {
    const auto digits = std::ranges::count_if(text, [](char c) { return c >= '0' && c <= '9'; });
    return digits > std::numeric_limits<double>::digits10 && Json(value).dump() != text;
}

class JsonBuilder final : public nlohmann::json_sax<Json> {
public:
    explicit JsonBuilder(Json& root) : m_root(root) {}

    const std::string& error() const { return m_error; }

    bool null() override { return add(nullptr); }
    bool boolean(bool value) override { return add(value); }
    bool number_integer(number_integer_t value) override { return add(value); }
    bool number_unsigned(number_unsigned_t value) override { return add(value); }
    bool number_float(number_float_t value, const string_t& text) override {
        return losesDigits(value, text) ? add(text) : add(value);
    }
    bool string(string_t& value) override { return add(value); }
    bool binary(binary_t& /*value*/) override { return false; }
    bool start_object(std::size_t /*size*/) override { return open(Json::object()); }
    bool start_array(std::size_t /*size*/) override { return open(Json::array()); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool key(string_t& name) override {
        m_key = name;
        if (m_open.back()->contains(name))
            m_error = fmt::format("the key \"{}\" appears twice in one object: keep one", name);
        return m_error.empty();
    }

    bool parse_error(std::size_t /*position*/, const std::string& /*token*/, const Json::exception& problem) override {
        constexpr std::size_t kMaxLength = 300;
        const std::string_view message = problem.what();
        const std::size_t place = message.find("line ");
        m_error = message.substr(place == std::string_view::npos ? message.find(' ') + 1 : place, kMaxLength);
        return false;
    }

private:
    Json& nextSlot() {
        if (m_open.empty())
            return m_root;
        Json& parent = *m_open.back();
        return parent.is_array() ? parent.emplace_back() : parent[m_key];
    }

    bool add(Json value) {
        nextSlot() = std::move(value);
        return true;
    }

    bool open(Json container) {
        m_open.push_back(&(nextSlot() = std::move(container)));
        if (m_open.size() > kMaxDepth)
            m_error = fmt::format("brackets are nested more than {} deep", kMaxDepth);
        return m_error.empty();
    }

    bool close() {
        m_open.pop_back();
        return true;
    }

    Json& m_root;
    std::vector<Json*> m_open;
    std::string m_key;
    std::string m_error;
};

} // namespace

Expected<Json> parseJson(std::string_view text) {
    Json root;
    JsonBuilder builder(root);
    if (!Json::sax_parse(text, &builder))
        return failure("{}", builder.error());
    return root;
}

std::string toJsonText(const Json& value, int indent) {
    return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

} // namespace tidemark
