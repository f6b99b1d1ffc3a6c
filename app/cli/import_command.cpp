#include "cli/import_command.h"

#include "cli/console.h"
#include "exchange/import.h"

#include <iostream>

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
    std::cout << toJsonText(imported->json, 2) << '\n';
    const bool isWritten = flushOutput();
    for (const std::string& warning : imported->warnings)
        printWarning(warning);
    return isWritten ? kDone : kCouldNotRun;
}

} // namespace tidemark
