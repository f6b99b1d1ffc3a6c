# One Debian package of both components.
set(CPACK_PACKAGE_CONTACT "The Tidemark authors <nobody@tidemark.invalid>" CACHE STRING
    "The package's maintainer. The format needs an address, and the default is one that cannot exist")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME tidemark)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "monitor and debugger for stream windows")
set(CPACK_PACKAGE_DESCRIPTION [[
Tidemark shows open windows, the watermark and fired results as a stream
plays. It explains why a window has not fired and where an event went. It
reads JSON and CSV from files, pipes, TCP, UDP, WebSocket, MQTT and Kafka.

This package has the desktop program, the command line, and the engine as a
C++ library with its headers.]])
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_SOURCE_IGNORE_FILES "/\\.git" "/\\.cache/" "^${PROJECT_SOURCE_DIR}/build")
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/packaging/deb/add_debian_files.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is loaded at run time, which dpkg-shlibdeps cannot see. Qt's SVG and TLS plugins come with linked libraries.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, tzdata")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, fonts-dejavu-core, hicolor-icon-theme, shared-mime-info")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_SOURCE_DIR}/packaging/deb/triggers)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

include(CPack)
