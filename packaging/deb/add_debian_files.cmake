# Run by CPack on the staged files: adds what Debian's policy asks for, and a plain install does not need.
if(NOT CPACK_GENERATOR STREQUAL DEB)
    return()
endif()

set(share ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share)
set(doc ${share}/doc/tidemark)

function(add_file source target)
    configure_file(${source} ${target} @ONLY NO_SOURCE_PERMISSIONS)
endfunction()

file(READ ${doc}/LICENSE licence)
add_file(${CMAKE_CURRENT_LIST_DIR}/copyright.in ${doc}/copyright)
file(CREATE_LINK copyright ${doc}/LICENSE SYMBOLIC)
# These have only headers, so no package that this one depends on brings their notices.
foreach(library IN ITEMS libcli11-dev libexpected-dev nlohmann-json3-dev)
    if(EXISTS /usr/share/doc/${library}/copyright)
        add_file(/usr/share/doc/${library}/copyright ${doc}/notices/${library})
    else()
        message(WARNING "The package lacks a notice, since /usr/share/doc/${library}/copyright is missing")
    endif()
endforeach()

string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
add_file(${CMAKE_CURRENT_LIST_DIR}/changelog.in ${doc}/changelog)
add_file(${CMAKE_CURRENT_LIST_DIR}/lintian-overrides ${share}/lintian/overrides/tidemark)

file(GLOB pages ${share}/man/man1/*.1)
execute_process(COMMAND gzip --best --no-name ${doc}/changelog ${pages} COMMAND_ERROR_IS_FATAL ANY)
# Folders were made under the packager's umask.
execute_process(COMMAND chmod -R u=rwX,go=rX ${CPACK_TEMPORARY_DIRECTORY} COMMAND_ERROR_IS_FATAL ANY)
