# The lexer and the parser are generated into the build folder, and compiled together.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated}/syntax)
add_custom_command(OUTPUT ${generated}/syntax/grammar.cpp ${generated}/syntax/grammar.hh DEPENDS syntax/grammar.y
    COMMAND ${BISON_EXECUTABLE} --no-lines --header=grammar.hh -o grammar.cpp ${CMAKE_CURRENT_LIST_DIR}/grammar.y
    WORKING_DIRECTORY ${generated}/syntax)
add_custom_command(OUTPUT ${generated}/syntax/tokens.cpp DEPENDS syntax/tokens.re
    COMMAND ${RE2C_PROGRAM} --no-debug-info --no-generation-date -o tokens.cpp ${CMAKE_CURRENT_LIST_DIR}/tokens.re
    WORKING_DIRECTORY ${generated}/syntax)
set(generated_sources ${generated}/syntax/grammar.cpp ${generated}/syntax/tokens.cpp)
target_sources(tidemark_syntax PRIVATE ${generated_sources})
target_include_directories(tidemark_syntax SYSTEM PRIVATE ${generated})
set_source_files_properties(${generated_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON
    COMPILE_OPTIONS "-O0;-Wno-unused-but-set-variable")
