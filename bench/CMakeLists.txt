add_custom_target(bench_tools)

function(add_bench_tool name)
    add_executable(${name} ${ARGN})
    add_dependencies(bench_tools ${name})
endfunction()

add_bench_tool(measure measure.c)
add_bench_tool(floor floor.c)
add_bench_tool(generate generate.c generate_kineto.c generate_paje.c generate_perfetto.c generate_profile.c generate_rpd.c generate_tracy.c
               generate_vectors.c)
target_link_libraries(floor PRIVATE tracesum_library)
target_link_libraries(generate PRIVATE tracesum_library)

if(OPENCL_HEADERS AND OPENCL_LOADER)
    add_bench_tool(enqueue enqueue.c)
    target_link_libraries(enqueue PRIVATE opencl_headers ${OPENCL_LOADER})
endif()

find_package(simdjson QUIET CONFIG)
if(simdjson_FOUND)
    include(CheckLanguage)
    check_language(CXX)
endif()
if(simdjson_FOUND AND CMAKE_CXX_COMPILER)
    enable_language(CXX)
    add_bench_tool(floor_simdjson floor_simdjson.cpp)
    target_link_libraries(floor_simdjson PRIVATE simdjson::simdjson)
    # On-Demand picks its instructions at compile time, and a floor should be as fast as it can be.
    set_target_properties(floor_simdjson PROPERTIES CXX_STANDARD 17 COMPILE_OPTIONS "-Wall;-Wextra;-DNDEBUG;-march=native")
endif()
