cmake_minimum_required(VERSION 3.16)
project(tracesum VERSION 0.1.0 LANGUAGES C)

option(TRACESUM_TESTS "Build the tests (needs cmocka)" OFF)
option(TRACESUM_BENCH "Build the benchmark's programs" OFF)
option(TRACESUM_WERROR "Treat compiler warnings as errors" OFF)
option(TRACESUM_ISAL "Inflate gzip with ISA-L where it is installed, instead of zlib" ON)
set(TRACESUM_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Assertions stay on: they guard our own contracts, and a wrong figure is worse than a stop.
set(CMAKE_C_FLAGS_RELEASE "-O2 -g1")
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla)
if(TRACESUM_WERROR)
    add_compile_options(-Werror)
endif()
if(TRACESUM_SANITIZE)
    add_compile_options(-fsanitize=${TRACESUM_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${TRACESUM_SANITIZE})
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET zlib libzstd liblz4 liblzma libxxhash libpcre2-8 sqlite3>=3.31)
if(TRACESUM_ISAL)
    pkg_check_modules(ISAL IMPORTED_TARGET libisal)
endif()

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER library_sources EXCLUDE REGEX "/src/cli/")
add_library(tracesum_library STATIC ${library_sources})
set_target_properties(tracesum_library PROPERTIES OUTPUT_NAME tracesum)
target_include_directories(tracesum_library PUBLIC include src)
target_compile_definitions(tracesum_library PRIVATE TSM_VERSION_TEXT="${PROJECT_VERSION}")
set(page_template ${PROJECT_SOURCE_DIR}/web/dist/report.html)
set_source_files_properties(src/write/page.c PROPERTIES OBJECT_DEPENDS ${page_template}
                                                        COMPILE_DEFINITIONS TSM_PAGE_TEMPLATE="${page_template}")
target_link_libraries(tracesum_library PUBLIC PkgConfig::LIBRARIES Threads::Threads ${CMAKE_DL_LIBS} m)
if(TRACESUM_ISAL AND ISAL_FOUND)
    target_compile_definitions(tracesum_library PRIVATE TSM_HAVE_ISAL)
    target_link_libraries(tracesum_library PUBLIC PkgConfig::ISAL)
endif()

file(GLOB_RECURSE program_sources CONFIGURE_DEPENDS src/cli/*.c)
add_executable(tracesum ${program_sources})
target_link_libraries(tracesum PRIVATE tracesum_library)
# Under another tool's name, the program stands in for that tool.
add_custom_command(TARGET tracesum POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_FILE_NAME:tracesum> $<TARGET_FILE_DIR:tracesum>/tracy-csvexport
    COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_FILE_NAME:tracesum> $<TARGET_FILE_DIR:tracesum>/pj_dump)

find_path(OPENCL_HEADERS CL/cl_layer.h DOC "The OpenCL headers, which only the recorder needs")
find_library(OPENCL_LOADER OpenCL DOC "An OpenCL loader, for the recorder's tests and benchmark")
if(OPENCL_HEADERS)
    add_library(opencl_headers INTERFACE)
    target_include_directories(opencl_headers SYSTEM INTERFACE ${OPENCL_HEADERS})
    target_compile_definitions(opencl_headers INTERFACE CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_1_1_APIS
                                                        CL_USE_DEPRECATED_OPENCL_1_2_APIS)
    target_compile_definitions(tracesum PRIVATE TSM_HAVE_RECORDER)
    add_subdirectory(record)
endif()

# LINK_ONLY keeps src/ off its include path, which proves that the public headers are enough.
add_executable(example-stats examples/stats.c)
target_include_directories(example-stats PRIVATE include)
target_link_libraries(example-stats PRIVATE $<LINK_ONLY:tracesum_library>)

if(TRACESUM_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()

if(TRACESUM_BENCH)
    add_subdirectory(bench)
endif()
