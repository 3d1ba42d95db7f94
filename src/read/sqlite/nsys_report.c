#include "read/sqlite/sqlite.h"

/* A .qdrep file, as it was called until 2021, starts the same way. */
bool tsm_nsys_report_sniff(tsm_str head)
{
    return tsm_str_starts(head, "NVIDIA Tegra Profiler Report");
}

static void add_path(tsm_buf *out, tsm_str stem, const char *suffix)
{
    tsm_buf path = {0};
    tsm_buf_printf(&path, "%s%.*s%s", tsm_str_starts(stem, "-") ? "./" : "", TSM_STR_ARG(stem), suffix);
    tsm_add_shell_word(out, tsm_buf_text(&path));
    out->failed |= path.failed;
    tsm_buf_free(&path);
}

tsm_status tsm_nsys_report_read(const tsm_pass *pass, tsm_error *err)
{
    const char *path = pass->trace->path;
    bool usable = tsm_input_is_file(pass->input, path) && !tsm_input_compression(pass->input);
    tsm_str report = tsm_str_of(usable ? path : "REPORT.nsys-rep"), stem = report;
    if (tsm_str_ends(stem, ".nsys-rep") || tsm_str_ends(stem, ".qdrep"))
        stem.size = (size_t)(strrchr(stem.data, '.') - stem.data);
    tsm_buf words = {0};
    add_path(&words, stem, ".sqlite");
    add_path(&words, report, "");
    tsm_status status = words.failed ? TSM_NO_MEMORY : TSM_UNSUPPORTED;
    tsm_error_set(err, status,
                  "an Nsight Systems report, whose format is private; make a readable one with: "
                  "nsys export --type sqlite --output%s",
                  tsm_buf_text(&words));
    tsm_buf_free(&words);
    return status == TSM_NO_MEMORY ? tsm_fail_memory(err) : status;
}
