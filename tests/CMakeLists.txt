find_package(GTest REQUIRED)
include(GoogleTest)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
# Test code gains nothing from the optimiser, and builds in half the time without it.
add_compile_options(-O0)
include_directories(${CMAKE_CURRENT_SOURCE_DIR})

# Full paths stay out of the tests' own flags, where they would defeat ccache.
add_library(source_path STATIC support/source_path.cpp)
target_compile_definitions(source_path PRIVATE TIDEMARK_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    TIDEMARK_PROGRAM_DIR="${PROJECT_BINARY_DIR}/bin")
link_libraries(source_path)

# One GoogleTest program per folder.
function(tidemark_tests name)
    tidemark_glob(files ${name})
    add_executable(${name}_tests ${files})
    target_link_libraries(${name}_tests PRIVATE GTest::gmock_main ${ARGN})
    target_precompile_headers(${name}_tests PRIVATE ${TIDEMARK_COMMON_HEADERS} <gmock/gmock.h> <nlohmann/json.hpp>)
    gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300)
endfunction()

tidemark_tests(model tidemark_model)
tidemark_tests(engine tidemark_engine)
tidemark_tests(formats tidemark_formats ZLIB::ZLIB)
add_subdirectory(fuzz)
tidemark_tests(sources tidemark_sources)
tidemark_tests(runtime tidemark_runtime)
target_precompile_headers(runtime_tests PRIVATE ${TIDEMARK_ENGINE_HEADERS})
tidemark_tests(teaching tidemark_teaching)
tidemark_tests(live tidemark_runtime Qt6::WebSockets PkgConfig::mosquitto PkgConfig::rdkafka ZLIB::ZLIB)
target_precompile_headers(live_tests PRIVATE ${TIDEMARK_ENGINE_HEADERS})
tidemark_tests(exchange tidemark_exchange tidemark_runtime)
tidemark_tests(cli tidemark_model Qt6::Core ZLIB::ZLIB)
add_dependencies(cli_tests tidemark-cli)
# Each suite is a test, and ctest lists the tests again only after the program is linked.
set_property(TARGET cli_tests PROPERTY LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/cli/conformance/suites)
tidemark_tests(embed Tidemark::tidemark tidemark_engine tidemark_formats)
add_test(NAME embed_install COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR}
    -DPAGE=${PROJECT_SOURCE_DIR}/docs/embedding.md -P ${CMAKE_CURRENT_SOURCE_DIR}/embed/install_test.cmake)
add_test(NAME programs_install COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DSOURCE=${PROJECT_SOURCE_DIR}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/install/programs_test.cmake)
set_tests_properties(embed_install programs_install PROPERTIES TIMEOUT 300)
tidemark_tests(docs tidemark_formats Qt6::Core)
add_dependencies(docs_tests tidemark tidemark-cli)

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
            target_precompile_headers(${name} PRIVATE <QSignalSpy> <QTest> <nlohmann/json.hpp>)
            set(first ${name})
        endif()
        add_test(NAME ${name} COMMAND ${name})
        set_tests_properties(${name} PROPERTIES ENVIRONMENT QT_QPA_PLATFORM=offscreen TIMEOUT 300)
    endforeach()
endfunction()

tidemark_qt_tests(ui tidemark_ui)

tidemark_glob(bench_files bench)
add_executable(tidemark-bench ${bench_files})
target_link_libraries(tidemark-bench PRIVATE tidemark_ui simdjson::simdjson SQLite::SQLite3)
target_compile_options(tidemark-bench PRIVATE -O1)
target_precompile_headers(tidemark-bench PRIVATE <nlohmann/json.hpp>)
add_dependencies(tidemark-bench tidemark-cli)
