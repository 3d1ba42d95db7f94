# The manual page and the completions, written by a tool that is linked to the program's own tables.
file(GLOB describe_sources CONFIGURE_DEPENDS packaging/describe/*.c)
add_executable(tracesum-describe ${describe_sources} ${command_objects})
target_link_libraries(tracesum-describe PRIVATE tracesum_library)
add_dependencies(tracesum-describe tracesum)

function(describe kind template name folder)
    set(output ${staging}/${kind}/${name})
    file(MAKE_DIRECTORY ${staging}/${kind})
    add_custom_command(OUTPUT ${output} COMMAND tracesum-describe ${kind} ${template} ${output}
                       DEPENDS tracesum-describe ${template} VERBATIM)
    add_custom_target(tracesum_${kind} ALL DEPENDS ${output})
    add_dependencies(tracesum_installed tracesum_${kind})
    install(FILES ${output} DESTINATION ${folder} COMPONENT documentation)
endfunction()

configure_file(packaging/manual.1 ${staging}/manual.1 @ONLY)

describe(manual ${staging}/manual.1 tracesum.1 ${CMAKE_INSTALL_MANDIR}/man1)
describe(bash ${PROJECT_SOURCE_DIR}/packaging/completion.bash tracesum ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
describe(zsh ${PROJECT_SOURCE_DIR}/packaging/completion.zsh _tracesum ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
