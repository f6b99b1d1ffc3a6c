#include "teaching/glossary.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <span>

namespace tidemark {
namespace {

/// Punctuation counts as a word, so that no name reaches across it.
std::vector<std::string> lowerCaseWords(std::string_view text) {
    const std::string spaced = absl::StrReplaceAll(absl::AsciiStrToLower(std::string(text)),
                                                   {{".", " . "}, {",", " , "}, {":", " : "}, {";", " ; "}});
    return absl::StrSplit(spaced, absl::ByAnyChar(" \n?!'\"()"), absl::SkipEmpty());
}

bool isFormOf(const std::string& word, const std::string& base) {
    const std::string stem = base.ends_with('e') ? base.substr(0, base.size() - 1) : base;
    return word == base || word == base + "s" || word == stem + "es" || word == stem + "ed" || word == stem + "ing" ||
           word == stem + "ings";
}

bool beginsWithName(std::span<const std::string> words, const std::vector<std::string>& name) {
    return words.size() >= name.size() && std::equal(name.begin(), name.end() - 1, words.begin()) &&
           isFormOf(words[name.size() - 1], name.back());
}

} // namespace

Glossary::Glossary(const std::string& page) {
    for (const absl::string_view line : absl::StrSplit(page, '\n')) {
        const std::vector<std::string> cells = absl::StrSplit(line, '|', absl::SkipWhitespace());
        if (cells.size() != 2 || !cells[0].starts_with(" **"))
            continue;
        const auto plain = [](const std::string& cell) {
            return absl::StrReplaceAll(absl::StripAsciiWhitespace(cell), {{"**", ""}, {"`", ""}});
        };
        m_terms.push_back({absl::StrSplit(plain(cells[0]), ", "), plain(cells[1])});
        for (const std::string& name : m_terms.back().names)
            m_names.push_back({lowerCaseWords(name), m_terms.size() - 1});
    }
    std::ranges::stable_sort(m_names, std::greater(), [](const Name& name) { return name.words.size(); });
}

std::vector<const Term*> Glossary::termsIn(std::string_view text) const {
    const std::vector<std::string> words = lowerCaseWords(text);
    std::vector<const Term*> found;
    for (std::span<const std::string> rest = words; !rest.empty();) {
        const auto name =
            std::ranges::find_if(m_names, [&](const Name& each) { return beginsWithName(rest, each.words); });
        if (name != m_names.end() && std::ranges::count(found, &m_terms[name->term]) == 0)
            found.push_back(&m_terms[name->term]);
        rest = rest.subspan(name != m_names.end() ? name->words.size() : 1);
    }
    return found;
}

} // namespace tidemark
