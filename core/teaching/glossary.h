#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tidemark {

struct Term {
    /// The usual name comes first.
    std::vector<std::string> names;
    std::string meaning;
};

/// The terms that the manual, the tooltips and the lessons share.
class Glossary {
public:
    /// Reads the rows of docs/glossary.md, which are like `| **drop**, dropped | Its meaning. |`.
    explicit Glossary(const std::string& page);

    const std::vector<Term>& terms() const { return m_terms; }
    /// Each once, in the order of their first use. It knows endings such as -s and -ing, and prefers the longest name.
    std::vector<const Term*> termsIn(std::string_view text) const;

private:
    struct Name {
        std::vector<std::string> words;
        std::size_t term;
    };

    std::vector<Term> m_terms;
    /// Those of the most words come first.
    std::vector<Name> m_names;
};

} // namespace tidemark
