/* main.c: puts the process in the state that the commands rely on. */
#include "cli/dispatch.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

static void prepare_process(void)
{
    /* A parent may have ignored this, and `tracesum spans | head` should still end without a word. */
    signal(SIGPIPE, SIG_DFL);
    /* A limit on the size of files is a failed write like any other. */
    signal(SIGXFSZ, SIG_IGN);
    /* A closed stream's number would go to the next file opened, and warnings would land in the result. Each is
     * opened the wrong way round, so that using it still fails. */
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    }
}

int main(int argc, char **argv)
{
    prepare_process();
    return tsm_run_command_line(argc, argv);
}
