tidemark_header(core)

# One library per folder. A layer can call only the layers that it links.
function(tidemark_layer name)
    tidemark_glob(files ${name})
    add_library(tidemark_${name} STATIC ${files})
    target_include_directories(tidemark_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(tidemark_${name} ${ARGN})
    tidemark_speed_up(tidemark_${name} core)
endfunction()

tidemark_layer(syntax PUBLIC fmt::fmt)
tidemark_layer(model PUBLIC tidemark_syntax tl::expected absl::time Threads::Threads)
tidemark_layer(language PUBLIC tidemark_model absl::hash
    PRIVATE absl::inlined_vector absl::strings nlohmann_json::nlohmann_json PkgConfig::gmp PkgConfig::nettle ${RE2_LIBRARY})
tidemark_layer(plan PUBLIC tidemark_language PRIVATE absl::strings ${RE2_LIBRARY})
tidemark_layer(engine PUBLIC tidemark_plan absl::btree absl::flat_hash_map absl::flat_hash_set absl::inlined_vector)
tidemark_layer(sql PUBLIC tidemark_model PRIVATE PkgConfig::sqlite)
tidemark_layer(values PUBLIC tidemark_model PRIVATE absl::strings ${RE2_LIBRARY})
tidemark_layer(formats PUBLIC tidemark_values tidemark_plan nlohmann_json::nlohmann_json
    PRIVATE tidemark_sql absl::flat_hash_map absl::strings simdjson::simdjson Iconv::Iconv ZLIB::ZLIB ${RE2_LIBRARY})
tidemark_layer(sources PUBLIC tidemark_formats Threads::Threads 
    PRIVATE Qt6::WebSockets PkgConfig::mosquitto PkgConfig::rdkafka PkgConfig::archive PkgConfig::protobuf
    Snappy::snappy ZLIB::ZLIB absl::strings)
tidemark_layer(exchange PUBLIC tidemark_formats PRIVATE tidemark_sources yaml-cpp)
tidemark_layer(history PUBLIC tidemark_engine PRIVATE tidemark_formats)
tidemark_layer(analysis PUBLIC tidemark_history PRIVATE tidemark_formats tidemark_sql absl::strings)
tidemark_layer(audit PUBLIC tidemark_analysis PRIVATE tidemark_sources)
tidemark_layer(view PUBLIC tidemark_analysis)
tidemark_layer(runtime PUBLIC tidemark_view tidemark_sources tidemark_sql Threads::Threads PRIVATE Qt6::Core)
tidemark_layer(teaching PUBLIC tidemark_runtime PRIVATE absl::strings ${CMARK_LIBRARY})

target_compile_definitions(tidemark_formats PRIVATE ZLIB_CONST)
target_compile_definitions(tidemark_sources PRIVATE ZLIB_CONST)
include(syntax/generate.cmake)
include(exchange/export/embed_programs.cmake)

tidemark_optimise_little(tidemark_syntax tidemark_plan tidemark_exchange tidemark_teaching tidemark_audit)
# These spend their time in the layers below them.
target_compile_options(tidemark_analysis PRIVATE $<$<CONFIG:Release>:-O1>)
target_compile_options(tidemark_runtime PRIVATE $<$<CONFIG:Release>:-O1>)

# As one unit, the path of an event through the engine is inlined from end to end.
tidemark_unite(tidemark_engine)

add_subdirectory(embed)
