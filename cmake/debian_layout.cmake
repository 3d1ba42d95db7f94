# Run by CPack on the staged files. Debian keeps manual pages compressed, and its zsh looks in a folder of its own.
if(CPACK_GENERATOR STREQUAL DEB)
    set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
    if(EXISTS ${share}/zsh/site-functions)
        file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
        execute_process(COMMAND gzip -9n ${share}/man/man1/tracesum.1 COMMAND_ERROR_IS_FATAL ANY)
    endif()
endif()
