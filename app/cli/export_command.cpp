#include "cli/export_command.h"

#include "cli/console.h"

#include <iostream>

namespace tidemark {

int exportCommand(const LoadedScenario& loaded, const ExportOptions& options) {
    const Expected<ExportedPolicy> exported = exportPolicy(loaded.json, loaded.folder, options);
    if (!exported) {
        printError(exported.error().message);
        return kBadUsage;
    }
    std::cout << exported->text;
    const bool isWritten = flushOutput();
    for (const std::string& warning : exported->warnings)
        printWarning(warning);
    return isWritten ? kDone : kCouldNotRun;
}

} // namespace tidemark
