#include "read/sqlite/sqlite.h"

/* A .qdrep file, as it was called until 2021, starts the same way. */
bool tsm_nsys_report_sniff(tsm_str head)
{
    return tsm_str_starts(head, "NVIDIA Tegra Profiler Report");
}

static void add_shell_word(tsm_buf *out, tsm_str word, const char *suffix)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./,:@";
    const char *quote = strspn(word.data, plain) >= word.size ? "" : "'";
    tsm_buf_printf(out, " %s%s", quote, word.data[0] == '-' ? "./" : "");
    for (size_t i = 0; i < word.size; i++)
        tsm_buf_add(out, word.data[i] == '\'' ? TSM_STR("'\\''") : (tsm_str){&word.data[i], 1});
    tsm_buf_printf(out, "%s%s", suffix, quote);
}

tsm_status tsm_nsys_report_read(const tsm_pass *pass, tsm_error *err)
{
    const char *path = pass->trace->path;
    bool usable = tsm_input_is_file(pass->input, path) && !tsm_input_compression(pass->input);
    tsm_str report = tsm_str_of(usable ? path : "REPORT.nsys-rep"), stem = report;
    if (tsm_str_ends(stem, ".nsys-rep") || tsm_str_ends(stem, ".qdrep"))
        stem.size = (size_t)(strrchr(stem.data, '.') - stem.data);
    tsm_buf words = {0};
    add_shell_word(&words, stem, ".sqlite");
    add_shell_word(&words, report, "");
    tsm_status status = words.failed ? TSM_NO_MEMORY : TSM_UNSUPPORTED;
    tsm_error_set(err, status,
                  "an Nsight Systems report, whose format is private; make a readable one with: "
                  "nsys export --type sqlite --output%s",
                  tsm_buf_text(&words));
    tsm_buf_free(&words);
    return status;
}
