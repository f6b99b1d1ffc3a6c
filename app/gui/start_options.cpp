#include "gui/start_options.h"

#include "job/job_panel.h"
#include "job/table_sources.h"
#include "runtime/session.h"

namespace tidemark {

void applyLook(MainWindow& window, const StartOptions& options) {
    if (options.size)
        window.resize(*options.size);
    if (options.theme)
        applyTheme(*options.theme);
}

void applyPlace(MainWindow& window, const StartOptions& options) {
    std::vector<std::pair<std::string, QString>> files;
    for (const QString& input : options.tableInputs)
        files.emplace_back(input.section('=', 0, 0).toStdString(), input.section('=', 1));
    if (!files.empty())
        window.job().sources().pointAtFiles(files);
    if (options.atSeq) {
        window.workspace().link.post([seq = *options.atSeq](Session& session) {
            session.transport().setPlaying(false);
            session.transport().seekRecord(seq);
        });
    }
    if (options.selectSeq)
        window.workspace().view.set(&ViewRequest::selection, EventRef{*options.selectSeq});
}

} // namespace tidemark
