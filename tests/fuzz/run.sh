#!/usr/bin/env bash
# Usage: tests/fuzz/run.sh [SECONDS [PROGRAM...]]
# Builds the fuzzers, and runs each, or those named, for that long (300). Stops at the first finding.
# The programs are records, texts, documents, imports and scripts. The first byte of an input chooses one of the parsers
# that are listed at the end of PROGRAM.cpp. A new parser needs a letter there, and a seed that starts with it.
# A finding is saved as build-fuzz/PROGRAM-crash-..., and `build-fuzz/bin/fuzz_PROGRAM FILE` repeats it.
set -euo pipefail

cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../.."
seconds=${1:-300}
programs=("${@:2}")
((${#programs[@]} > 0)) || mapfile -t programs < <(ls tests/fuzz/seeds)
if [[ ! $seconds =~ ^[1-9][0-9]*$ ]]; then
    echo "Usage: tests/fuzz/run.sh [SECONDS [PROGRAM...]]" >&2
    exit 2
fi

packaging/install-packages.sh clang-16 libclang-rt-16-dev
cmake --preset fuzz
cmake --build --preset fuzz --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"

export UBSAN_OPTIONS=${UBSAN_OPTIONS:-print_stacktrace=1}
for program in "${programs[@]}"; do
    corpus=build-fuzz/corpus/$program
    mkdir -p "$corpus"
    # The entropic schedule's bookkeeping would take most of a short run.
    "build-fuzz/bin/fuzz_$program" -max_total_time="$seconds" -timeout=20 -max_len=4096 -entropic=0 -print_funcs=0 \
        -artifact_prefix="build-fuzz/$program-" "$corpus" "tests/fuzz/seeds/$program"
done
