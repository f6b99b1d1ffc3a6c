#include "fuzz/harness.h"
#include "plan/planner.h"
#include "syntax/tree.h"

namespace tidemark::fuzz {
namespace {

bool liesIn(Span span, std::string_view text) {
    return span.begin <= span.end && span.end <= text.size();
}

void checkScriptError(const ScriptError& error, std::string_view text) {
    require(!error.reason.empty(), "a refusal has a reason");
    require(liesIn(error.span, text) && (!error.mend || liesIn(error.mend->span, text)), "a refusal is about the text");
    require(describe(error, "job.sql", text).starts_with("job.sql:"), "a refusal names its place");
}

/// Nothing is run, so no input is opened.
void checkJob(Input input) {
    if (const auto plan = planJob(input.rest()); !plan)
        checkScriptError(plan.error(), input.rest());
}

void checkNode(const syntax::Node& node, std::string_view text) {
    require(node.kind != syntax::Kind::None && liesIn(node.span, text), "a node is a part of the text");
    for (const syntax::Node& part : node.parts)
        checkNode(part, text);
}

/// A digit for the dialect, and the text.
void checkSyntax(Input input) {
    const auto dialect = static_cast<syntax::Dialect>(input.choice(4));
    const std::string_view text = input.rest();
    std::uint32_t end = 0;
    for (const syntax::Token& token : syntax::tokenize(text, dialect)) {
        require(end <= token.span.begin && token.span.begin < token.span.end, "tokens follow one another");
        end = token.span.end;
    }
    require(end <= text.size(), "the last token ends in the text");
    try {
        checkNode(syntax::parse(text, dialect), text);
    } catch (const ScriptError& error) {
        checkScriptError(error, text);
    }
}

} // namespace

std::span<const Parser> scripts() {
    static const std::vector<Parser> kParsers{{'j', checkJob}, {'t', checkSyntax}};
    return kParsers;
}

} // namespace tidemark::fuzz
