# One library per folder. A layer can call only the layers that it links.
function(tidemark_layer name)
    tidemark_glob(files ${name})
    add_library(tidemark_${name} STATIC ${files})
    target_include_directories(tidemark_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(tidemark_${name} ${ARGN})
    target_precompile_headers(tidemark_${name} PRIVATE ${TIDEMARK_COMMON_HEADERS})
endfunction()

tidemark_layer(model PUBLIC tl::expected fmt::fmt ${CCTZ_LIBRARY})
tidemark_layer(engine PUBLIC tidemark_model absl::btree absl::flat_hash_map absl::flat_hash_set absl::inlined_vector)
tidemark_layer(sql PUBLIC tidemark_model PRIVATE SQLite::SQLite3)
tidemark_layer(formats PUBLIC tidemark_model nlohmann_json::nlohmann_json
    PRIVATE tidemark_sql absl::flat_hash_map absl::strings simdjson::simdjson ZLIB::ZLIB)
tidemark_layer(sources PUBLIC tidemark_formats Threads::Threads PRIVATE Qt6::WebSockets PkgConfig::mosquitto PkgConfig::rdkafka)
tidemark_layer(exchange PUBLIC tidemark_formats PRIVATE tidemark_sources yaml-cpp)
tidemark_layer(history PUBLIC tidemark_engine)
tidemark_layer(analysis PUBLIC tidemark_history PRIVATE tidemark_formats tidemark_sql)
tidemark_layer(view PUBLIC tidemark_analysis)
tidemark_layer(runtime PUBLIC tidemark_view tidemark_sources tidemark_sql Threads::Threads PRIVATE Qt6::Core)
tidemark_layer(teaching PUBLIC tidemark_runtime)

foreach(layer IN ITEMS engine history analysis view runtime)
    target_precompile_headers(tidemark_${layer} PRIVATE ${TIDEMARK_ENGINE_HEADERS})
endforeach()
target_precompile_headers(tidemark_formats PRIVATE <nlohmann/json.hpp>)
target_precompile_headers(tidemark_exchange PRIVATE <nlohmann/json.hpp>)
# It reads a page of text now and then, so optimising it only slows the build.
target_compile_options(tidemark_exchange PRIVATE $<$<CONFIG:Release>:-O0>)

include(exchange/export/embed_java.cmake)

target_precompile_headers(tidemark_teaching PRIVATE ${TIDEMARK_ENGINE_HEADERS} <nlohmann/json.hpp>)
# Lessons have a few dozen events.
target_compile_options(tidemark_teaching PRIVATE $<$<CONFIG:Release>:-O0>)

add_subdirectory(embed)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    # GCC would clear each small struct with `rep stos`, whose start alone costs a tenth of reading a record.
    foreach(layer IN ITEMS model engine formats)
        target_compile_options(tidemark_${layer} PRIVATE -mmemset-strategy=unrolled_loop:256:noalign,libcall:-1:noalign)
    endforeach()
endif()

# As one unit, the path of an event through the engine is inlined from end to end.
set_target_properties(tidemark_engine PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
