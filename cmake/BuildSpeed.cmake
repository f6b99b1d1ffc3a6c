# Most compile time goes to library headers and their templates. Two things keep that from being repeated for every
# source: a folder is compiled as one unit, and all targets share three precompiled headers.

# Sets `variable` to the sources and headers under the given folders.
function(tidemark_glob variable)
    list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE sources)
    list(TRANSFORM ARGN APPEND "/*.h" OUTPUT_VARIABLE headers)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${sources} ${headers})
    set(${variable} ${files} PARENT_SCOPE)
endfunction()

# Makes one unit of each of the target's folders.
function(tidemark_unite target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    get_target_property(files ${target} SOURCES)
    foreach(file IN LISTS files)
        cmake_path(GET file PARENT_PATH folder)
        cmake_path(GET folder FILENAME group)
        set_source_files_properties(${file} PROPERTIES UNITY_GROUP "${group}")
    endforeach()
endfunction()

# Gives the target one of the precompiled headers: `core`, `widgets` or `tests`.
function(tidemark_speed_up target header)
    target_precompile_headers(${target} REUSE_FROM ${header}_header)
    if(TIDEMARK_UNITY)
        tidemark_unite(${target})
    endif()
endfunction()

# A target that only holds a precompiled header of the usual headers and the given ones.
function(tidemark_header name)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")
    add_library(${name}_header OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/empty.cpp)
    target_link_libraries(${name}_header PRIVATE fmt::fmt)
    target_precompile_headers(${name}_header PRIVATE
        <algorithm> <array> <chrono> <cmath> <deque> <filesystem> <functional> <map> <memory> <mutex> <optional> <queue>
        <span> <string> <variant> <vector> <absl/container/btree_map.h> <absl/container/flat_hash_map.h>
        <absl/container/flat_hash_set.h> <absl/time/time.h> <fmt/format.h> <nlohmann/json.hpp> <tl/expected.hpp> ${ARGN})
endfunction()

# For code that runs seldom, or spends its time in libraries, where the optimiser would only slow the build.
function(tidemark_optimise_little)
    foreach(target IN LISTS ARGN)
        # At this level, GCC takes the unused bytes of an empty optional or variant for a value that was never set.
        target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-Og> $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
    endforeach()
endfunction()
