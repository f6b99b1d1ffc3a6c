#pragma once

#include <functional>
#include <string>

namespace tidemark {

/// Turns a lesson's Markdown into HTML with paragraphs, lists, emphasis and code. Anything else stays text. Each piece
/// of text goes through `fillIn` first, so what that puts in is never taken for markup.
std::string htmlOfMarkup(std::string_view markup, const std::function<std::string(std::string_view)>& fillIn);

/// The Markdown that shows this text as it is. It leaves the facts in braces alone.
std::string markupForPlainText(std::string_view text);

} // namespace tidemark
