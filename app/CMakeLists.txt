include_directories(${CMAKE_CURRENT_SOURCE_DIR})
add_compile_definitions(TIDEMARK_VERSION="${PROJECT_VERSION}")

tidemark_glob(cli_files cli)
add_executable(tidemark-cli ${cli_files})
target_link_libraries(tidemark-cli PRIVATE tidemark_runtime CLI11::CLI11)
