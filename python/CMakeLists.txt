# The package's extension module. pip builds it, through pyproject.toml, and installs the component `python`.
find_package(Python 3.9 REQUIRED COMPONENTS Interpreter Development.Module)

file(GLOB native_sources CONFIGURE_DEPENDS native/*.c)
add_library(tracesum_python MODULE ${native_sources})
set_target_properties(tracesum_python PROPERTIES PREFIX "" OUTPUT_NAME _native SUFFIX .abi3.so)
target_link_libraries(tracesum_python PRIVATE tracesum_library Python::Module)
# Another libtracesum in the same process must not stand in for this one.
target_link_options(tracesum_python PRIVATE LINKER:--exclude-libs,ALL)

if(SKBUILD)
    install(TARGETS tracesum_python LIBRARY DESTINATION tracesum COMPONENT python)
    install(TARGETS tracesum RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
    if(TARGET tracesum_recorder)
        install(FILES $<TARGET_FILE:tracesum_recorder> DESTINATION ${SKBUILD_DATA_DIR}/lib/tracesum COMPONENT python)
    endif()
endif()
