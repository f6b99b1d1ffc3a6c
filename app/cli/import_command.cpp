#include "cli/import_command.h"

#include "cli/console.h"
#include "exchange/import.h"

namespace tidemark {

int importCommand(const std::string& path) {
    const Expected<std::string> bytes = readConfiguration(path);
    if (!bytes) {
        printError(bytes.error().message);
        return kCouldNotRun;
    }
    const Expected<ImportedScenario> imported = importConfiguration(*bytes, std::filesystem::path(path).parent_path());
    if (!imported) {
        printError(fmt::format("{}: {}", path == "-" ? "standard input" : path, imported.error().message));
        return kBadUsage;
    }
    return printWithWarnings(toJsonText(imported->json, 2) + '\n', imported->warnings);
}

} // namespace tidemark
