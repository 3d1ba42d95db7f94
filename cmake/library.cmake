# The shared library, linked from the static one's objects. It exports what the public headers mark TSM_API.
add_library(tracesum_shared SHARED $<TARGET_OBJECTS:tracesum_library>)
add_dependencies(tracesum_shared tracesum_library)
set(version_script ${CMAKE_CURRENT_LIST_DIR}/tracesum.map)
# The API only grows, so SOVERSION does not follow the release.
set_target_properties(tracesum_shared PROPERTIES OUTPUT_NAME tracesum EXPORT_NAME tracesum LINKER_LANGUAGE C
                                                 VERSION ${PROJECT_VERSION} SOVERSION 0 LINK_DEPENDS ${version_script})
target_include_directories(tracesum_shared INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
get_target_property(dependencies tracesum_library LINK_LIBRARIES)
target_link_libraries(tracesum_shared PRIVATE ${dependencies})
target_link_options(tracesum_shared PRIVATE LINKER:--version-script=${version_script})
# Clang leaves a sanitizer's runtime to the program.
if(NOT TRACESUM_SANITIZE)
    target_link_options(tracesum_shared PRIVATE LINKER:--no-undefined)
endif()

# A project that builds tracesum uses the same names as one that finds it installed.
add_library(tracesum::tracesum ALIAS tracesum_shared)
add_executable(tracesum::program ALIAS tracesum)
set_target_properties(tracesum PROPERTIES EXPORT_NAME program)
