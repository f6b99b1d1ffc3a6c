#!/usr/bin/env bash
# Installs what is missing on Debian 12, builds into build/bin, then runs, tests or packages the program.
set -euo pipefail

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
build=$root/build

packages=(
    g++
    cmake
    ninja-build
    ccache
    mold
    pkg-config
    bison
    re2c
    qt6-base-dev
    qt6-websockets-dev
    nlohmann-json3-dev
    libsimdjson-dev
    zlib1g-dev
    libyaml-cpp-dev
    libcli11-dev
    libfmt-dev
    libexpected-dev
    libabsl-dev
    libmosquitto-dev
    librdkafka-dev
    libarchive-dev
    libprotobuf-dev
    libprotoc-dev
    libre2-dev
    libgmp-dev
    nettle-dev
    libsnappy-dev
    libsqlite3-dev
    libcmark-gfm-dev
    tzdata
)
window_packages=(qt6-charts-dev qt6-svg-dev libqt6opengl6-dev qt6-qpa-plugins libgl-dev libgif-dev fonts-dejavu-core)
test_packages=(libgtest-dev libgmock-dev)

usage() {
    cat <<'TEXT'
Usage: quickstart.sh run [FILE]   build, and open the window
       quickstart.sh test         build, and run the tests; needs no display
       quickstart.sh build        build the programs into build/bin, and the library
       quickstart.sh cli          build only the command line and the library, without the window's packages
       quickstart.sh package      build, and make a Debian package in build
TEXT
}

# Takes ON or OFF, which says whether the window and the tests are wanted too.
configure() {
    [[ $1 == OFF ]] || packages+=("${window_packages[@]}" "${test_packages[@]}")
    "$root/packaging/install-packages.sh" "${packages[@]}"
    local options=("-DTIDEMARK_GUI=$1" "-DTIDEMARK_TESTS=$1")
    # An existing build keeps its generator.
    [[ -f $build/CMakeCache.txt ]] || options+=(-G Ninja)
    [[ -z ${CI:-} ]] || options+=(-DTIDEMARK_WERROR=ON)
    cmake -S "$root" -B "$build" "${options[@]}"
}

compile() {
    cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "$@"
}

case ${1:-} in
run)
    # Standard input may carry events, so the build must leave it alone.
    {
        configure ON
        compile tidemark tidemark-cli
    } </dev/null
    exec "$build/bin/tidemark" "${@:2}"
    ;;
build)
    configure ON
    compile tidemark tidemark-cli tidemark_embed
    ;;
cli)
    configure OFF
    compile tidemark-cli tidemark_embed
    ;;
package)
    packages+=(dpkg-dev file)
    configure ON
    compile tidemark tidemark-cli tidemark_embed
    cd "$build"
    exec cpack "${@:2}"
    ;;
test)
    # Tests start a broker of their own, and make certificates for it.
    packages+=(mosquitto openssl)
    # Others check the desktop files, and a script runs the conformance suites.
    packages+=(appstream desktop-file-utils shared-mime-info python3)
    configure ON
    compile all
    QT_QPA_PLATFORM=offscreen exec ctest --test-dir "$build" --parallel "$(nproc)" --output-on-failure \
        --no-tests=error "${@:2}"
    ;;
-h | --help)
    usage
    ;;
*)
    usage >&2
    exit 2
    ;;
esac
