# Installs the library alone, then builds and runs the project that PAGE shows against it.
cmake_minimum_required(VERSION 3.25)

set(scratch ${BUILD}/tests/embed_install)
set(prefix ${scratch}/moved)
file(REMOVE_RECURSE ${scratch})
load_cache(${BUILD} READ_WITH_PREFIX "" CMAKE_CXX_COMPILER CMAKE_CXX_FLAGS CMAKE_GENERATOR CMAKE_INSTALL_LIBDIR
    CMAKE_NM CMAKE_READELF)

# Sets `output`.
function(run)
    execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output ERROR_VARIABLE errors RESULT_VARIABLE status)
    if(NOT status EQUAL 0)
        message(FATAL_ERROR "${ARGN}: ${status}\n${output}${errors}")
    endif()
    set(output "${output}" PARENT_SCOPE)
endfunction()

# Sets `block` to the page's first code block in that language.
function(extract language)
    file(READ ${PAGE} page)
    if(NOT page MATCHES "```${language}\n([^`]+)```")
        message(FATAL_ERROR "${PAGE} has no ${language} block")
    endif()
    set(block "${CMAKE_MATCH_1}" PARENT_SCOPE)
endfunction()

function(refuse text pattern complaint)
    if(text MATCHES "${pattern}")
        message(FATAL_ERROR "${complaint}: ${CMAKE_MATCH_0}")
    endif()
endfunction()

run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${scratch}/prefix --component library)
file(RENAME ${scratch}/prefix ${prefix})
file(GLOB_RECURSE installed RELATIVE ${prefix} ${prefix}/*)
refuse("${installed}" "bin/[^;]*" "a program came with the library")

file(GLOB headers ${prefix}/include/tidemark/*)
foreach(header IN LISTS headers)
    file(STRINGS ${header} includes REGEX "^#include")
    list(FILTER includes EXCLUDE REGEX "<([a-z_]+|tidemark/[a-z]+\\.h)>")
    refuse("${includes}" ".+" "${header} needs more than the standard library")
endforeach()

set(library ${prefix}/${CMAKE_INSTALL_LIBDIR}/libtidemark.so)
run(${CMAKE_READELF} --dynamic ${library})
refuse("${output}" "libQt[^]]*" "the library links Qt")
run(${CMAKE_NM} --dynamic --defined-only --demangle ${library})
string(REGEX REPLACE "[0-9a-f]+ . ([a-z ]+ for )?tidemark::embed::[^\n]*\n" "" others "${output}")
refuse("${others}" ".+" "the library exports more than its API")
refuse("${output}" "embed::(Pipeline|RowStore|SharedWindow)::[^\n]*" "the library exports its insides")

extract(cpp)
file(WRITE ${scratch}/project/main.cpp "${block}")
extract(cmake)
file(WRITE ${scratch}/project/CMakeLists.txt "${block}")
run(${CMAKE_COMMAND} -S ${scratch}/project -B ${scratch}/build -G ${CMAKE_GENERATOR} -DCMAKE_PREFIX_PATH=${prefix}
    -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS} -Wall -Wextra -Werror")
run(${CMAKE_COMMAND} --build ${scratch}/build)
run(${scratch}/build/example)
extract(text)
if(NOT output STREQUAL block)
    message(FATAL_ERROR "the example printed\n${output}but the page shows\n${block}")
endif()

file(WRITE ${scratch}/newer/CMakeLists.txt "cmake_minimum_required(VERSION 3.25)
project(Newer NONE)
find_package(Tidemark 99 QUIET)
message(STATUS \"found: \${Tidemark_FOUND}\")")
run(${CMAKE_COMMAND} -S ${scratch}/newer -B ${scratch}/newer/build -G ${CMAKE_GENERATOR}
    -DTidemark_DIR=${prefix}/${CMAKE_INSTALL_LIBDIR}/cmake/Tidemark)
refuse("${output}" "found: 1" "the package claims to be version 99")
file(REMOVE_RECURSE ${scratch})
