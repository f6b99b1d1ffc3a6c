#pragma once

#include "gui/start_options.h"

namespace tidemark {

/// Runs the real main window until it is at rest, saves it as a picture, and returns the exit status.
int takeScreenshot(StartOptions options);

} // namespace tidemark
