#include "exchange/import.h"
#include "formats/scenario/scenario_parser.h"
#include "fuzz/harness.h"

namespace tidemark::fuzz {
namespace {

/// Nothing is run, so no input is opened.
void checkImport(const std::string& text) {
    const Expected<ImportedScenario> imported = importConfiguration(text, {});
    if (!imported) {
        require(!imported.error().message.empty(), "a refusal has a cause");
        return;
    }
    const Expected<Json> printed = parseJson(toJsonText(imported->json, 2));
    require(printed && parseScenario(*printed, {}), "an imported scenario is valid as it is printed");
}

void checkArkFlow(Input input) {
    checkImport(std::string(input.rest()));
}

/// What follows SELECT.
void checkStreamSql(Input input) {
    checkImport("SELECT " + std::string(input.rest()));
}

/// The query of a buffer without inputs.
void checkBareJoin(Input input) {
    checkImport(
        fmt::format("buffer: {{type: session_window, gap: 1s, join: {{query: {}}}}}", toJsonText(input.rest())));
}

} // namespace

std::span<const Parser> imports() {
    static const std::vector<Parser> kParsers{{'y', checkArkFlow}, {'s', checkStreamSql}, {'j', checkBareJoin}};
    return kParsers;
}

} // namespace tidemark::fuzz
