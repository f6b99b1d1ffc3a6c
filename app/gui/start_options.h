#pragma once

#include "shell/main_window.h"
#include "state/theme.h"

#include <optional>

namespace tidemark {

struct StartOptions {
    QString file;
    /// The path of a built-in one.
    QString lesson;
    /// Each is `TABLE=FILE`.
    QStringList tableInputs;
    QString screenshot;
    std::optional<QSize> size;
    std::optional<ThemeChoice> theme;
    std::optional<Seq> atSeq;
    std::optional<Seq> selectSeq;
};

/// Size and theme.
void applyLook(MainWindow& window, const StartOptions& options);
/// The inputs of a job's tables, the playhead and the selection.
void applyPlace(MainWindow& window, const StartOptions& options);

} // namespace tidemark
