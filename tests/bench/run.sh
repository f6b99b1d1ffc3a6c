#!/usr/bin/env bash
# Usage: tests/bench/run.sh [PART...]
# Builds and runs the benchmarks: all but the soak, or the named parts. They need 2 GB in the temporary folder.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

packaging/install-packages.sh time >&2
packaging/quickstart.sh build >&2
cmake --build build --target tidemark-bench >&2
QT_QPA_PLATFORM=offscreen exec build/tests/tidemark-bench "$@"
