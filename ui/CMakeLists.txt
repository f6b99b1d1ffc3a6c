tidemark_header(widgets <QAction> <QApplication> <QBoxLayout> <QComboBox> <QDialog> <QKeyEvent> <QLabel> <QLineEdit>
    <QMainWindow> <QMenu> <QPainter> <QScrollArea> <QTimer> <QToolButton> <QWidget>)
target_link_libraries(widgets_header PRIVATE Qt6::Widgets)

tidemark_glob(files ${CMAKE_CURRENT_SOURCE_DIR})
add_library(tidemark_ui STATIC ${files})
# Without the extra dependency, moc misses a header that the glob has newly found.
set_target_properties(tidemark_ui PROPERTIES AUTOMOC ON AUTOGEN_TARGET_DEPENDS "${files}")
target_include_directories(tidemark_ui PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(tidemark_ui PUBLIC Qt6::Widgets tidemark_audit tidemark_teaching tidemark_exchange PRIVATE Qt6::Charts Qt6::Svg)
tidemark_speed_up(tidemark_ui widgets)
# Widgets spend their time inside Qt, so further optimisation here only slows the build.
target_compile_options(tidemark_ui PRIVATE $<$<CONFIG:Release>:-O1>)

set(resource_folder ${PROJECT_SOURCE_DIR}/resources)
file(GLOB_RECURSE resources CONFIGURE_DEPENDS ${resource_folder}/*)
qt_add_resources(tidemark_ui resources PREFIX / BASE ${resource_folder} FILES ${resources})
qt_add_resources(tidemark_ui glossary PREFIX / BASE ${PROJECT_SOURCE_DIR}/docs FILES ${PROJECT_SOURCE_DIR}/docs/glossary.md)
