find_package(GTest REQUIRED)
include(GoogleTest)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
# Test code gains nothing from the optimiser, and builds in half the time without it.
add_compile_options(-O0)
add_compile_definitions(TIDEMARK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
include_directories(${CMAKE_CURRENT_SOURCE_DIR})

# One GoogleTest program per folder.
function(tidemark_tests name)
    tidemark_glob(files ${name})
    add_executable(${name}_tests ${files})
    target_link_libraries(${name}_tests PRIVATE GTest::gmock_main ${ARGN})
    target_precompile_headers(${name}_tests PRIVATE <gmock/gmock.h> <gtest/gtest.h>)
    gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300)
endfunction()

tidemark_tests(model tidemark_model)
tidemark_tests(engine tidemark_engine)
tidemark_tests(formats tidemark_formats)
