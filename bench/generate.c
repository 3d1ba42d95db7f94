/* generate FORMAT SPANS ANSWER: writes a seeded trace to standard output, and to the file ANSWER a line of
 * "count, total ns, name", with tabs between, for each name in it. */
#include "generate.h"

#include "base/number.h"

#include <err.h>
#include <inttypes.h>
#include <stdio.h>

static const struct {
    const char *name;
    void (*generate)(int64_t spans, answer *right);
} formats[] = {{"kineto", generate_kineto},
               {"paje", generate_paje},
               {"paje-unsorted", generate_paje_unsorted},
               {"perfetto", generate_perfetto},
               {"block-table", generate_block_table},
               {"dense-profile", generate_dense_profile},
               {"rpd", generate_rpd},
               {"tracy", generate_tracy},
               {"vectors", generate_vectors}};

void write_out(const void *bytes, size_t size)
{
    if (fwrite(bytes, 1, size, stdout) != size)
        err(1, "standard output");
}

static void write_answer(const answer *right, const char *path)
{
    FILE *file = fopen(path, "w");
    if (!file)
        err(1, "%s", path);
    for (const tally *row = right->rows; row < right->rows + MOST_NAMES; row++)
        if (row->count > 0)
            fprintf(file, "%" PRId64 "\t%" PRId64 "\t%s\n", row->count, row->total_ns, row->name);
    if (fclose(file) != 0)
        err(1, "%s", path);
}

int main(int argc, char **argv)
{
    static answer right;
    int64_t spans;
    if (argc != 4 || !tsm_parse_int(tsm_str_of(argv[2]), &spans) || spans < 1)
        errx(2, "usage: generate FORMAT SPANS ANSWER");
    for (size_t i = 0; i < TSM_COUNT(formats); i++) {
        if (strcmp(argv[1], formats[i].name) != 0)
            continue;
        formats[i].generate(spans, &right);
        if (fflush(stdout) != 0)
            err(1, "standard output");
        write_answer(&right, argv[3]);
        return 0;
    }
    errx(2, "unknown format '%s'", argv[1]);
}
