#include "regions/select/gem5.h"

#include "base/buf.h"
#include "base/number.h"
#include "io/held_signals.h"

#include <inttypes.h>

tsm_status tsm_gem5_open(tsm_gem5_files *files, const tsm_options *options, const tsm_profile *profile, tsm_error *err)
{
    const char *paths[] = {options->simpoints, options->weights, options->output};
    for (size_t i = 0; i < TSM_COUNT(paths); i++)
        if (tsm_outputs_collide(paths[i], paths[(i + 1) % TSM_COUNT(paths)]))
            return tsm_fail(err, TSM_USAGE, "%s is named for two outputs", paths[i]);
    TSM_TRY(tsm_profile_protect(profile, options->simpoints, err));
    TSM_TRY(tsm_profile_protect(profile, options->weights, err));
    if (options->simpoints)
        TSM_TRY(tsm_output_open(options->simpoints, &files->simpoints, err));
    return options->weights ? tsm_output_open(options->weights, &files->weights, err) : TSM_OK;
}

static tsm_status write_lines(tsm_output *output, tsm_buf *lines, tsm_status status, tsm_error *err)
{
    if (status == TSM_OK && output)
        status = lines->failed ? tsm_fail_memory(err) : tsm_output_write(output, tsm_buf_str(lines), err);
    tsm_buf_free(lines);
    return status;
}

/* gem5 would pair new regions with old weights and say nothing. */
static tsm_status commit_both(tsm_gem5_files *files, tsm_error *err)
{
    sigset_t held = tsm_hold_signals();
    tsm_status status = files->simpoints ? tsm_output_commit(files->simpoints, err) : TSM_OK;
    if (status == TSM_OK && files->weights && (status = tsm_output_commit(files->weights, err)) != TSM_OK &&
        files->simpoints)
        tsm_error_wrap(err, "the regions are written, but not their weights");
    tsm_release_signals(&held);
    return status;
}

tsm_status tsm_gem5_write(tsm_gem5_files *files, const tsm_phases *phases, const tsm_matrix *matrix, tsm_error *err)
{
    tsm_buf simpoints = {0}, weights = {0};
    for (size_t cluster = 0; cluster < phases->count; cluster++) {
        const tsm_phase *phase = &phases->items[cluster];
        char weight[TSM_NUMBER_ROOM + 1];
        *tsm_print_significant(weight, phase->weight, 6) = '\0';
        tsm_buf_printf(&simpoints, "%" PRIu64 " %zu\n", matrix->rows.items[phase->row].region, cluster);
        tsm_buf_printf(&weights, "%s %zu\n", weight, cluster);
    }
    TSM_TRY(write_lines(files->weights, &weights, write_lines(files->simpoints, &simpoints, TSM_OK, err), err));
    return commit_both(files, err);
}

void tsm_gem5_close(tsm_gem5_files *files)
{
    tsm_output_close(files->simpoints);
    tsm_output_close(files->weights);
    *files = (tsm_gem5_files){0};
}
