#include "language/value.h"

#include <atomic>
#include <cmath>
#include <variant>

namespace tidemark {
namespace {

/// Orders doubles as Java does, so that −0 is below 0 and there is one NaN.
std::int64_t rankOfReal(double number) {
    const auto bits = std::bit_cast<std::int64_t>(std::isnan(number) ? std::nan("") : number);
    return bits < 0 ? bits ^ std::numeric_limits<std::int64_t>::max() : bits;
}

} // namespace

/// What does not fit into a value. It never changes, so copies share it, even between threads.
struct Value::Box {
    std::variant<Int128, std::string, Values> content;
    std::atomic<std::int64_t> owners = 1;
};

Value::Value(Shape shape, Box* box) : m_bits{std::bit_cast<std::uint64_t>(box), tagOf(shape) | kBoxed} {}

Value Value::ofWide(Int128 number) {
    return {Shape::Whole, new Box{number}};
}

Value Value::ofText(std::string_view text) {
    if (text.size() > kShortText)
        return {Shape::Text, new Box{std::string(text)}};
    Value value;
    value.m_bits[1] = tagOf(Shape::Text) | text.size() << (kShapeShift - 8);
    std::ranges::copy(text, reinterpret_cast<char*>(value.m_bits.data()));
    return value;
}

Value Value::ofList(Values parts) {
    return {Shape::List, new Box{std::move(parts)}};
}

Value::Box& Value::box() const {
    ensure(isBoxed(), "a value has the shape of its type");
    return *std::bit_cast<Box*>(m_bits[0]);
}

void Value::retain() const {
    box().owners.fetch_add(1, std::memory_order_relaxed);
}

void Value::release() const {
    if (box().owners.fetch_sub(1, std::memory_order_acq_rel) == 1)
        delete &box();
}

Int128 Value::wide() const {
    return std::get<Int128>(box().content);
}

std::string_view Value::text() const {
    if (isBoxed() || shape() != Shape::Text)
        return std::get<std::string>(box().content);
    return {reinterpret_cast<const char*>(m_bits.data()), m_bits[1] >> (kShapeShift - 8) & 0xff};
}

const Values& Value::list() const {
    return std::get<Values>(box().content);
}

std::strong_ordering Value::operator<=>(const Value& other) const {
    if (shape() != other.shape() || isNull())
        return shape() <=> other.shape();
    if (shape() == Shape::Whole)
        return whole() <=> other.whole();
    if (shape() == Shape::Text)
        return text() <=> other.text();
    if (shape() == Shape::Real)
        return rankOfReal(real()) <=> rankOfReal(other.real());
    return list() <=> other.list();
}

std::size_t Value::hashOfOthers() const {
    if (shape() == Shape::Whole)
        return static_cast<std::size_t>(whole());
    if (shape() == Shape::Text)
        return absl::Hash<std::string_view>()(text());
    return shape() == Shape::Real ? static_cast<std::size_t>(rankOfReal(real())) : absl::Hash<Values>()(list());
}

} // namespace tidemark
