# A project that uses tracesum: built from TRACESUM_URL if that is given, or else found installed.
cmake_minimum_required(VERSION 3.16)
project(user LANGUAGES C)

if(TRACESUM_URL)
    include(FetchContent)
    # Laid out as a checkout and its build are, so that a compiler cache knows the sources.
    FetchContent_Declare(tracesum GIT_REPOSITORY ${TRACESUM_URL} GIT_TAG ${TRACESUM_COMMIT}
                         SOURCE_DIR ${CMAKE_BINARY_DIR}/tracesum BINARY_DIR ${CMAKE_BINARY_DIR}/tracesum/build
                         PATCH_COMMAND ${CMAKE_COMMAND} -E make_directory build)
    FetchContent_MakeAvailable(tracesum)
else()
    find_package(tracesum 0.1 REQUIRED)
endif()

add_executable(stats stats.c)
target_link_libraries(stats PRIVATE tracesum::tracesum)
add_custom_target(version ALL COMMAND tracesum::program --version)
