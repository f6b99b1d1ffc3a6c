#include "language/value.h"

#include <bit>
#include <cmath>

namespace tidemark {
namespace {

/// Orders doubles as Java does, so that −0 is below 0 and there is one NaN.
std::int64_t rankOfReal(double number) {
    const auto bits = std::bit_cast<std::int64_t>(std::isnan(number) ? std::nan("") : number);
    return bits < 0 ? bits ^ std::numeric_limits<std::int64_t>::max() : bits;
}

} // namespace

std::strong_ordering Value::operator<=>(const Value& other) const {
    if (m_content.index() != other.m_content.index() || isNull())
        return m_content.index() <=> other.m_content.index();
    if (std::holds_alternative<Int128>(m_content))
        return whole() <=> other.whole();
    if (std::holds_alternative<std::string>(m_content))
        return text() <=> other.text();
    if (std::holds_alternative<double>(m_content))
        return rankOfReal(real()) <=> rankOfReal(other.real());
    return list() <=> other.list();
}

std::size_t Value::hash() const {
    if (std::holds_alternative<Int128>(m_content))
        return static_cast<std::size_t>(whole());
    if (std::holds_alternative<std::string>(m_content))
        return absl::Hash<std::string>()(text());
    if (std::holds_alternative<double>(m_content))
        return static_cast<std::size_t>(rankOfReal(real()));
    return isNull() ? ~std::size_t{0} : absl::Hash<Values>()(list());
}

} // namespace tidemark
