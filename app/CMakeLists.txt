include_directories(${CMAKE_CURRENT_SOURCE_DIR})
# Only wiring lives here. But the linker prefers its copies of templates to the libraries', so they cannot be -O0.
add_compile_options($<$<CONFIG:Release>:-O1>)
add_compile_definitions(TIDEMARK_VERSION="${PROJECT_VERSION}")

tidemark_glob(cli_files cli)
add_executable(tidemark-cli ${cli_files})
target_link_libraries(tidemark-cli PRIVATE tidemark_audit tidemark_exchange tidemark_runtime CLI11::CLI11 Qt6::Core)
tidemark_speed_up(tidemark-cli core)

if(TIDEMARK_GUI)
    tidemark_glob(gui_files gui)
    add_executable(tidemark ${gui_files})
    target_link_libraries(tidemark PRIVATE tidemark_ui)
    tidemark_speed_up(tidemark widgets)
endif()
