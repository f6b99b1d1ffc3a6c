# Two components: `library`, with its headers and CMake package, and `programs`.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS tidemark tidemark-cli COMPONENT programs)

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
