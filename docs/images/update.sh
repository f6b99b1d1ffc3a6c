#!/usr/bin/env bash
# Makes the pictures of the manual again, from the programs in build/bin.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
export QT_QPA_PLATFORM=offscreen

build/bin/tidemark --screenshot docs/images/main-window.png --at-seq 110 --select-seq 80
build/bin/tidemark --screenshot docs/images/lesson.png --lesson lateness --size 1280x720
