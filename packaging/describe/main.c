/* main.c: copies a template, with the description of the commands in place of the line that marks it. */
#include "describe.h"

#include <stdio.h>
#include <stdlib.h>

static const struct {
    const char *name;
    void (*describe)(tsm_buf *out);
} kinds[] = {{"manual", tsm_describe_manual}, {"bash", tsm_describe_bash}, {"zsh", tsm_describe_zsh}};

static bool fill_template(const char *path, void (*describe)(tsm_buf *), tsm_buf *out)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, file) >= 0;) {
        if (strstr(line, "%COMMANDS%"))
            describe(out);
        else
            tsm_buf_add_text(out, line);
    }
    free(line);
    bool whole = feof(file) && !out->failed;
    return fclose(file) == 0 && whole;
}

static bool write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "we");
    if (!file)
        return false;
    bool written = fputs(text, file) >= 0;
    return fclose(file) == 0 && written;
}

static int make_file(void (*describe)(tsm_buf *), const char *template, const char *output)
{
    tsm_buf text = {0};
    const char *failed = NULL;
    if (!fill_template(template, describe, &text))
        failed = template;
    else if (!write_file(output, tsm_buf_text(&text)))
        failed = output;
    if (failed)
        perror(failed);
    tsm_buf_free(&text);
    return failed != NULL;
}

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 4 && i < TSM_COUNT(kinds); i++) {
        if (strcmp(argv[1], kinds[i].name) == 0)
            return make_file(kinds[i].describe, argv[2], argv[3]);
    }
    fputs("usage: tracesum-describe manual|bash|zsh TEMPLATE OUTPUT\n", stderr);
    return 2;
}
