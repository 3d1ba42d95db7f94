/* measure REPORT COMMAND...: runs the command, and writes its seconds and peak KiB to the file REPORT.
 * A process inherits its parent's peak memory, so the parent must be as small as this one. */
#include <err.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

int main(int argc, char **argv)
{
    if (argc < 3)
        errx(2, "usage: measure REPORT COMMAND...");
    double start = seconds_now();
    pid_t child = fork();
    if (child == 0) {
        execvp(argv[2], argv + 2);
        err(127, "%s", argv[2]);
    }
    int status;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) != child)
        err(1, "%s", argv[2]);
    double seconds = seconds_now() - start;
    FILE *report = fopen(argv[1], "w");
    if (!report || fprintf(report, "%.6f %ld\n", seconds, usage.ru_maxrss) < 0 || fclose(report) != 0)
        err(1, "%s", argv[1]);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
