# Two components: `library`, with its headers and CMake package, and `programs`, with their desktop files and manual.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(packaging ${PROJECT_SOURCE_DIR}/packaging)
set(data ${CMAKE_INSTALL_DATADIR})
install(TARGETS tidemark-cli COMPONENT programs)
install(FILES ${packaging}/man/tidemark-cli.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT programs)
if(TIDEMARK_GUI)
    install(TARGETS tidemark COMPONENT programs)
    install(FILES ${packaging}/man/tidemark.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT programs)
    install(FILES ${packaging}/desktop/tidemark.desktop DESTINATION ${data}/applications COMPONENT programs)
    install(FILES ${packaging}/desktop/metainfo.xml RENAME invalid.tidemark.tidemark.metainfo.xml
        DESTINATION ${data}/metainfo COMPONENT programs)
    install(FILES ${packaging}/desktop/mime.xml RENAME tidemark.xml
        DESTINATION ${data}/mime/packages COMPONENT programs)
    install(FILES ${PROJECT_SOURCE_DIR}/resources/icons/tidemark.svg
        DESTINATION ${data}/icons/hicolor/scalable/apps COMPONENT programs)
endif()
# The manual keeps its layout, so that its links work.
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md ${PROJECT_SOURCE_DIR}/LICENSE
    DESTINATION ${data}/doc/tidemark COMPONENT programs)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${data}/doc/tidemark COMPONENT programs
    FILES_MATCHING PATTERN *.md PATTERN *.png PATTERN *.svg)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Tidemark)
install(TARGETS tidemark_embed EXPORT Tidemark
    LIBRARY COMPONENT library
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/core/embed/include/ TYPE INCLUDE COMPONENT library)
# The library passes on no dependency, so its exported target is the whole package.
install(EXPORT Tidemark NAMESPACE Tidemark:: FILE TidemarkTargets.cmake DESTINATION ${package_folder} COMPONENT library)
file(CONFIGURE OUTPUT TidemarkConfig.cmake @ONLY CONTENT "include(\"\${CMAKE_CURRENT_LIST_DIR}/TidemarkTargets.cmake\")\n")
write_basic_package_version_file(TidemarkConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/TidemarkConfig.cmake ${PROJECT_BINARY_DIR}/TidemarkConfigVersion.cmake
    DESTINATION ${package_folder} COMPONENT library)
