cmake_minimum_required(VERSION 3.25)
project(Tidemark VERSION 0.1.0 DESCRIPTION "Monitor and debugger for stream windows" LANGUAGES CXX)

option(TIDEMARK_WERROR "Treat compiler warnings as errors" OFF)
option(TIDEMARK_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TIDEMARK_FUZZ "Build only the fuzzers; the fuzz preset sets the compiler and flags" OFF)

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)

if(TIDEMARK_FUZZ)
    add_subdirectory(core EXCLUDE_FROM_ALL)
    add_subdirectory(tests/fuzz)
    return()
endif()

add_subdirectory(core)
add_subdirectory(ui)
add_subdirectory(app)
include(cmake/Install.cmake)
if(PROJECT_IS_TOP_LEVEL)
    include(cmake/Package.cmake)
endif()

if(TIDEMARK_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
