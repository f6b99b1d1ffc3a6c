find_package(GTest REQUIRED)
include(GoogleTest)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
# Test code gains nothing from the optimiser, and builds in half the time without it.
add_compile_options(-O0)
include_directories(${CMAKE_CURRENT_SOURCE_DIR})

tidemark_header(tests <gmock/gmock.h>)
target_link_libraries(tests_header PRIVATE GTest::gmock)
link_libraries(GTest::gmock)

# Full paths stay out of the tests' own flags, where they would defeat ccache.
add_library(source_path STATIC support/source_path.cpp)
target_compile_definitions(source_path PRIVATE TIDEMARK_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    TIDEMARK_PROGRAM_DIR="${PROJECT_BINARY_DIR}/bin")
link_libraries(source_path fmt::fmt)

# One GoogleTest program per folder.
function(tidemark_tests name)
    tidemark_glob(files ${name})
    add_executable(${name}_tests ${files})
    target_link_libraries(${name}_tests PRIVATE GTest::gmock_main ${ARGN})
    tidemark_speed_up(${name}_tests tests)
    gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300)
endfunction()

tidemark_tests(syntax tidemark_syntax)
tidemark_tests(model tidemark_model)
tidemark_tests(plan tidemark_plan)
tidemark_tests(language tidemark_language absl::strings)
tidemark_tests(engine tidemark_engine)
tidemark_tests(values tidemark_values)
tidemark_tests(formats tidemark_formats ZLIB::ZLIB)
add_subdirectory(fuzz)
tidemark_tests(sources tidemark_sources Qt6::Core)
tidemark_tests(runtime tidemark_audit tidemark_runtime)
tidemark_tests(teaching tidemark_teaching)
tidemark_tests(live tidemark_runtime Qt6::WebSockets PkgConfig::mosquitto PkgConfig::rdkafka ZLIB::ZLIB)
tidemark_tests(exchange tidemark_exchange tidemark_runtime)
tidemark_tests(cli tidemark_formats Qt6::Core)
add_dependencies(cli_tests tidemark-cli)

file(GLOB suites CONFIGURE_DEPENDS conformance/suites/*)
foreach(suite IN LISTS suites)
    cmake_path(GET suite STEM name)
    add_test(NAME conformance.${name}
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/conformance/check.py $<TARGET_FILE:tidemark-cli> ${suite})
    set_tests_properties(conformance.${name} PROPERTIES TIMEOUT 300)
endforeach()

tidemark_tests(embed Tidemark::tidemark tidemark_engine tidemark_formats)
add_test(NAME embed_install COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR}
    -DPAGE=${PROJECT_SOURCE_DIR}/docs/embedding.md -P ${CMAKE_CURRENT_SOURCE_DIR}/embed/install_test.cmake)
set_tests_properties(embed_install PROPERTIES TIMEOUT 300)

# All that follows needs the window.
if(NOT TIDEMARK_GUI)
    return()
endif()

add_test(NAME programs_install COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DSOURCE=${PROJECT_SOURCE_DIR}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/install/programs_test.cmake)
set_tests_properties(programs_install PROPERTIES TIMEOUT 300)
add_test(NAME web_course COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/web/course_test.py $<TARGET_FILE:tidemark>)
set_tests_properties(web_course PROPERTIES ENVIRONMENT QT_QPA_PLATFORM=offscreen SKIP_RETURN_CODE 77 TIMEOUT 300)
tidemark_tests(docs tidemark_formats Qt6::Core)
add_dependencies(docs_tests tidemark tidemark-cli)

# The tests of widgets use Qt Test. They are one program, whose first argument names the file to run.
find_package(Qt6 REQUIRED COMPONENTS Test)
tidemark_glob(files ui)
add_executable(ui_tests ${files})
set_target_properties(ui_tests PROPERTIES AUTOMOC ON UNITY_BUILD ${TIDEMARK_UNITY} UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(ui_tests PRIVATE Qt6::Test tidemark_ui)
target_precompile_headers(ui_tests REUSE_FROM tests_header)
list(FILTER files INCLUDE REGEX "_test.cpp$")
foreach(file IN LISTS files)
    cmake_path(GET file STEM name)
    add_test(NAME ${name} COMMAND ui_tests ${name})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT QT_QPA_PLATFORM=offscreen TIMEOUT 300)
endforeach()

tidemark_glob(bench_files bench)
add_executable(tidemark-bench ${bench_files})
target_link_libraries(tidemark-bench PRIVATE tidemark_ui simdjson::simdjson PkgConfig::sqlite)
target_compile_options(tidemark-bench PRIVATE -O1)
tidemark_speed_up(tidemark-bench widgets)
add_dependencies(tidemark-bench tidemark-cli)
