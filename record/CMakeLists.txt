# The library that `tracesum record` loads into a program. It links to no OpenCL loader: the program brings its own.
file(GLOB recorder_sources CONFIGURE_DEPENDS *.c)
add_library(tracesum_recorder MODULE ${recorder_sources} ../src/base/map.c)
set_target_properties(tracesum_recorder PROPERTIES OUTPUT_NAME tracesum-record
                                                   LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(tracesum_recorder PRIVATE ../src ${LIBRARIES_INCLUDE_DIRS})
target_link_libraries(tracesum_recorder PRIVATE opencl_headers Threads::Threads ${CMAKE_DL_LIBS})
# Drivers hold its callbacks, so it must outlast a dlclose.
target_link_options(tracesum_recorder PRIVATE LINKER:-z,nodelete)
add_dependencies(tracesum tracesum_recorder)
