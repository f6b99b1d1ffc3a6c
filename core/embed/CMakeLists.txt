# The one shared library. The layers are linked into it and hidden, so its users need nothing but its headers.
tidemark_glob(files ${CMAKE_CURRENT_SOURCE_DIR})
add_library(tidemark_embed SHARED ${files})
add_library(Tidemark::tidemark ALIAS tidemark_embed)
target_compile_features(tidemark_embed PUBLIC cxx_std_20)
target_include_directories(tidemark_embed PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(tidemark_embed PRIVATE tidemark_engine tidemark_formats Threads::Threads)
target_link_options(tidemark_embed PRIVATE LINKER:--as-needed
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
tidemark_speed_up(tidemark_embed core)
set_target_properties(tidemark_embed PROPERTIES
    OUTPUT_NAME tidemark
    EXPORT_NAME tidemark
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
    CXX_VISIBILITY_PRESET hidden
    LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
