# Compiles the parts of the exported programs into the library, so that no file is needed at run time.
file(GLOB parts CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/programs/*.in)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${parts})
set(entries "")
foreach(part IN LISTS parts)
    cmake_path(GET part STEM name)
    file(READ ${part} text)
    string(APPEND entries "if (name == \"${name}\") return R\"java(${text})java\";\n")
endforeach()
file(CONFIGURE OUTPUT java_parts.cpp @ONLY CONTENT [[
#include "exchange/export/java_template.h"
std::string_view tidemark::exporting::javaPart(std::string_view name) {
@entries@
return {};
}
]])
target_sources(tidemark_exchange PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/java_parts.cpp)
