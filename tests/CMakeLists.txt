pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC tracesum_library PkgConfig::CMOCKA)

# A test that runs under an emulator cannot start a foreign program, but it can start a script that does.
set(program_dir ${PROJECT_BINARY_DIR})
if(CMAKE_CROSSCOMPILING_EMULATOR)
    set(program_dir ${PROJECT_BINARY_DIR}/emulated)
    string(REPLACE ";" "' '" emulator "${CMAKE_CROSSCOMPILING_EMULATOR}")
    foreach(name tracesum example-stats ${link_names})
        file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/${name} "#!/bin/sh\nQEMU_ARGV0=$0 exec '${emulator}' '${PROJECT_BINARY_DIR}/${name}' \"$@\"\n")
        file(COPY ${CMAKE_CURRENT_BINARY_DIR}/${name} DESTINATION ${program_dir}
             FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
    endforeach()
endif()
target_compile_definitions(test_support PUBLIC TSM_TEST_BUILD_DIR="${PROJECT_BINARY_DIR}"
                                               TSM_TEST_PROGRAM_DIR="${program_dir}"
                                               TSM_TEST_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# Each test_*.c is a program of its own, run with tests/ as its folder.
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS test_*.c)
if(NOT OPENCL_HEADERS OR NOT OPENCL_LOADER)
    message(WARNING "Without OpenCL, the recorder is not tested")
    list(FILTER test_sources EXCLUDE REGEX "/tests/record/[^/]*$")
endif()
foreach(source ${test_sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE test_support)
    add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES TIMEOUT 300)
endforeach()

if(TARGET test_recorder)
    add_subdirectory(record)
endif()

add_dependencies(test_installed_files tracesum_installed)
