# What `cmake --install` gives. No installed file names the prefix, so the tree can be moved.
# The components are program, library, development, links and documentation.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS tracesum EXPORT tracesum RUNTIME DESTINATION ${CMAKE_INSTALL_BINDIR} COMPONENT program)
if(TARGET tracesum_recorder)
    # `record` looks in ../lib/tracesum from the program's folder, whatever the system calls its library folder.
    string(REGEX REPLACE "[^/]+/?$" "lib/tracesum" recorder_folder ${CMAKE_INSTALL_BINDIR})
    install(TARGETS tracesum_recorder LIBRARY DESTINATION ${recorder_folder} COMPONENT program)
endif()

install(TARGETS tracesum_shared EXPORT tracesum
        LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT library NAMELINK_COMPONENT development
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/tracesum DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} COMPONENT development)

# Everything that is installed, and none of the tests.
add_custom_target(tracesum_installed)
add_dependencies(tracesum_installed tracesum tracesum_shared)

set(staging ${PROJECT_BINARY_DIR}/to-install)

file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX}/)
string(REGEX REPLACE "/$" "" pc_to_prefix ${pc_to_prefix})
file(RELATIVE_PATH prefix_to_libdir ${CMAKE_INSTALL_PREFIX}/ ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH prefix_to_includedir ${CMAKE_INSTALL_PREFIX}/ ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/tracesum.pc.in ${staging}/tracesum.pc @ONLY)
install(FILES ${staging}/tracesum.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT development)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tracesum)
install(EXPORT tracesum NAMESPACE tracesum:: FILE tracesumConfig.cmake DESTINATION ${package_folder}
        COMPONENT development)
write_basic_package_version_file(${staging}/tracesumConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${staging}/tracesumConfigVersion.cmake DESTINATION ${package_folder} COMPONENT development)

# Off the PATH, so that they shadow the real tools only for someone who asks.
set(links_folder ${CMAKE_INSTALL_LIBEXECDIR}/tracesum)
file(RELATIVE_PATH links_to_program ${CMAKE_INSTALL_FULL_LIBEXECDIR}/tracesum ${CMAKE_INSTALL_FULL_BINDIR}/tracesum)
foreach(name ${link_names})
    file(CREATE_LINK ${links_to_program} ${staging}/${name} SYMBOLIC)
    install(FILES ${staging}/${name} DESTINATION ${links_folder} COMPONENT links)
endforeach()

install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT documentation)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright COMPONENT documentation)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT documentation)

if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
    include(${CMAKE_CURRENT_LIST_DIR}/describe.cmake)
endif()
