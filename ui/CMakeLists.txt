tidemark_header(widgets <QAction> <QApplication> <QBoxLayout> <QComboBox> <QDialog> <QKeyEvent> <QLabel> <QLineEdit>
    <QMainWindow> <QMenu> <QPainter> <QScrollArea> <QTimer> <QToolButton> <QWidget>)
target_link_libraries(widgets_header PRIVATE Qt6::Widgets)

tidemark_glob(files ${CMAKE_CURRENT_SOURCE_DIR})
add_library(tidemark_ui STATIC ${files})
# AUTOMOC would give moc the include paths, and moc would read all of Qt's headers anew for each of ours.
set(meta_objects "")
foreach(file IN LISTS files)
    if(file MATCHES "\\.h$")
        cmake_path(GET file STEM name)
        set(output ${CMAKE_CURRENT_BINARY_DIR}/moc/${name}.cpp)
        add_custom_command(OUTPUT ${output} COMMAND Qt6::moc --no-notes -f${file} ${file} -o ${output}
            DEPENDS ${file} VERBATIM)
        list(APPEND meta_objects ${output})
    endif()
endforeach()
target_sources(tidemark_ui PRIVATE ${meta_objects})
target_include_directories(tidemark_ui PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(tidemark_ui PUBLIC Qt6::Widgets tidemark_audit tidemark_teaching tidemark_exchange PRIVATE Qt6::Charts Qt6::Svg
    GIF::GIF)
tidemark_speed_up(tidemark_ui widgets)
tidemark_optimise_little(tidemark_ui)

set(resource_folder ${PROJECT_SOURCE_DIR}/resources)
file(GLOB_RECURSE resources CONFIGURE_DEPENDS ${resource_folder}/*)
qt_add_resources(tidemark_ui resources PREFIX / BASE ${resource_folder} FILES ${resources})
file(GLOB manual CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/*.md ${PROJECT_SOURCE_DIR}/docs/*.md ${PROJECT_SOURCE_DIR}/docs/images/*.png)
qt_add_resources(tidemark_ui manual PREFIX /manual BASE ${PROJECT_SOURCE_DIR} FILES ${manual})
