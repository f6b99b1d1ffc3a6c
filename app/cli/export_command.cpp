#include "cli/export_command.h"

#include "cli/console.h"

namespace tidemark {

int exportCommand(const LoadedScenario& loaded, const ExportOptions& options) {
    const Expected<ExportedPolicy> exported = exportPolicy(loaded.json, loaded.folder, options);
    if (!exported) {
        printError(exported.error().message);
        return kBadUsage;
    }
    return printWithWarnings(exported->text, exported->warnings);
}

} // namespace tidemark
