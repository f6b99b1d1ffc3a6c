tidemark_glob(files ${CMAKE_CURRENT_SOURCE_DIR})
add_library(tidemark_ui STATIC ${files})
# Without the extra dependency, moc misses a header that the glob has newly found.
set_target_properties(tidemark_ui PROPERTIES AUTOMOC ON AUTOGEN_TARGET_DEPENDS "${files}")
target_include_directories(tidemark_ui PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(tidemark_ui PUBLIC Qt6::Widgets tidemark_formats tidemark_sources)
target_precompile_headers(tidemark_ui PRIVATE
    <QApplication> <QBoxLayout> <QLabel> <QPainter> <QWidget>
    <algorithm> <chrono> <filesystem> <functional> <memory> <optional> <string> <variant> <vector>
    <fmt/core.h> <tl/expected.hpp>)
