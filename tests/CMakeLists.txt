find_package(GTest REQUIRED)
include(GoogleTest)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
# Test code gains nothing from the optimiser, and builds in half the time without it.
add_compile_options(-O0)
include_directories(${CMAKE_CURRENT_SOURCE_DIR})

# Tests call sourcePath() instead of using TIDEMARK_SOURCE_DIR: a full path among their flags would defeat ccache.
add_library(source_path STATIC support/source_path.cpp)
set_property(SOURCE support/source_path.cpp PROPERTY COMPILE_DEFINITIONS TIDEMARK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
link_libraries(source_path)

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
tidemark_tests(formats tidemark_formats ZLIB::ZLIB)
tidemark_tests(sources tidemark_sources)

# One Qt Test program per *_test.cpp under the folder. The first one's precompiled header serves them all.
function(tidemark_qt_tests folder)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*_test.cpp)
    foreach(file IN LISTS files)
        cmake_path(GET file STEM name)
        add_executable(${name} ${file})
        set_target_properties(${name} PROPERTIES AUTOMOC ON)
        target_link_libraries(${name} PRIVATE Qt6::Test ${ARGN})
        if(first)
            target_precompile_headers(${name} REUSE_FROM ${first})
        else()
            target_precompile_headers(${name} PRIVATE <QApplication> <QSignalSpy> <QTest> <QWidget> <nlohmann/json.hpp>)
            set(first ${name})
        endif()
        add_test(NAME ${name} COMMAND ${name})
        set_tests_properties(${name} PROPERTIES ENVIRONMENT QT_QPA_PLATFORM=offscreen TIMEOUT 300)
    endforeach()
endfunction()

tidemark_qt_tests(ui tidemark_ui)

tidemark_tests(conformance tidemark_model nlohmann_json::nlohmann_json Qt6::Core ZLIB::ZLIB)
add_dependencies(conformance_tests tidemark-cli)
set(suite_folder ${CMAKE_CURRENT_SOURCE_DIR}/conformance/suites)
set_property(SOURCE conformance/suites_test.cpp PROPERTY COMPILE_DEFINITIONS
    TIDEMARK_CLI="$<TARGET_FILE:tidemark-cli>" TIDEMARK_SUITES="${suite_folder}")
# Each suite is a test, and ctest lists the tests again only after the program is linked.
file(GLOB suites CONFIGURE_DEPENDS ${suite_folder}/*)
set_property(TARGET conformance_tests PROPERTY LINK_DEPENDS ${suite_folder})
