#include "gui/start_options.h"

#include "runtime/session.h"

namespace tidemark {

void applyLook(MainWindow& window, const StartOptions& options) {
    if (options.size)
        window.resize(*options.size);
    if (options.theme)
        applyTheme(*options.theme);
}

void applyPlace(MainWindow& window, const StartOptions& options) {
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
