#include "teaching/lesson_text.h"

#include "formats/output/escaping.h"

#include <cmark-gfm.h>
#include <fmt/format.h>

#include <memory>

namespace tidemark {
namespace {

using FillIn = std::function<std::string(std::string_view)>;

std::string htmlOfNode(cmark_node* node, const FillIn& fillIn) {
    const char* literal = cmark_node_get_literal(node);
    std::string inside = literal != nullptr ? escapedHtml(fillIn(literal)) : "";
    for (cmark_node* child = cmark_node_first_child(node); child != nullptr; child = cmark_node_next(child))
        inside += htmlOfNode(child, fillIn);
    const auto within = [&](std::string_view tag) { return fmt::format("<{0}>{1}</{0}>", tag, inside); };
    switch (cmark_node_get_type(node)) {
    case CMARK_NODE_PARAGRAPH:
    case CMARK_NODE_HTML_BLOCK:
        return within("p");
    case CMARK_NODE_HEADING:
        return "<p>" + within("b") + "</p>";
    case CMARK_NODE_LIST:
        return within(cmark_node_get_list_type(node) == CMARK_ORDERED_LIST ? "ol" : "ul");
    case CMARK_NODE_ITEM:
        return within("li");
    case CMARK_NODE_CODE_BLOCK:
        inside.erase(inside.find_last_not_of('\n') + 1);
        return within("pre");
    case CMARK_NODE_CODE:
        return within("code");
    case CMARK_NODE_EMPH:
        return within("i");
    case CMARK_NODE_STRONG:
        return within("b");
    case CMARK_NODE_SOFTBREAK:
    case CMARK_NODE_LINEBREAK:
        return "<br>";
    case CMARK_NODE_LINK:
    case CMARK_NODE_IMAGE:
        return fmt::format("{} ({})", inside, escapedHtml(cmark_node_get_url(node)));
    default:
        return inside;
    }
}

} // namespace

std::string htmlOfMarkup(std::string_view markup, const FillIn& fillIn) {
    const std::unique_ptr<cmark_node, decltype(&cmark_node_free)> document(
        cmark_parse_document(markup.data(), markup.size(), CMARK_OPT_VALIDATE_UTF8), cmark_node_free);
    return htmlOfNode(document.get(), fillIn);
}

std::string markupForPlainText(std::string_view text) {
    std::string markup;
    bool isInFact = false;
    bool startsLine = true;
    for (const char c : text) {
        isInFact = c == '{' || (isInFact && c != '}');
        const std::string_view signs = startsLine ? "\\`*_[<&#+-=>~.)" : "\\`*_[<&";
        if (startsLine && (c == ' ' || c == '\t'))
            markup += "\u00a0";
        else
            markup.append(!isInFact && signs.find(c) != std::string_view::npos ? "\\" : "").push_back(c);
        startsLine = c == '\n' || (startsLine && c >= '0' && c <= '9');
    }
    return markup;
}

} // namespace tidemark
