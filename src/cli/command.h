/* command.h: what a command is. A new one is a file in commands/ and a row in command.c.
 * Parsing, suggestions and help all read these tables, so they cannot drift apart. */
#ifndef TSM_CLI_COMMAND_H
#define TSM_CLI_COMMAND_H

#include "base/error.h"
#include "base/vec.h"

#include <tracesum/tracesum.h>

/* What the command line asks for. Its text is borrowed from the arguments. */
typedef struct {
    tsm_text_list files;
    tsm_options options;
    tsm_write_options write;
    const char *top, *threads;
    bool mangled, quiet, help, version;
    bool kernels, ignored;  /* For roctx. */
    bool keep_raw, preload; /* record */
    bool output_is_dash;    /* "-o -" was given, which leaves `options.output` NULL. */
    bool line;              /* workers */
} tsm_invocation;

typedef enum {
    TSM_OPTION_FLAG, /* Sets a bool. */
    TSM_OPTION_TEXT, /* Sets a const char *. */
    TSM_OPTION_LIST, /* May be repeated; adds to a tsm_text_list. */
} tsm_option_type;

/* Tables of these end with a zeroed row. */
typedef struct {
    const char *name;  /* With its dashes. */
    const char *value; /* What help calls the value; NULL for a flag. */
    const char *help;
    const char *choices; /* For completion, as "a|b", where `value` does not spell them out; `help` names each. */
    size_t field;        /* An offset into tsm_invocation. */
    tsm_option_type type;
    char letter;
    bool takes_rest; /* A list to which every later operand goes too. */
} tsm_option;

/* The last part of a row. The _Generic refuses a member of any other type. */
#define TSM_SETS(member) \
    .field = offsetof(tsm_invocation, member), \
    .type = _Generic(((tsm_invocation *)0)->member, bool: TSM_OPTION_FLAG, const char *: TSM_OPTION_TEXT, tsm_text_list: TSM_OPTION_LIST)

typedef struct {
    const char *title;
    const tsm_option *options;
} tsm_option_group;

/* The groups that commands share. Every command takes the general one. */
extern const tsm_option_group tsm_choosing_options, tsm_naming_options, tsm_table_options, tsm_reading_options,
    tsm_profile_options, tsm_general_options;

enum { TSM_MOST_SHARED_GROUPS = 4, TSM_MOST_GROUPS = TSM_MOST_SHARED_GROUPS + 2 };

/* For a command that answers with a table about the spans of traces. */
#define TSM_QUESTION_GROUPS \
    { \
        &tsm_choosing_options, &tsm_naming_options, &tsm_table_options, &tsm_reading_options \
    }

typedef tsm_status tsm_table_question(tsm_text_list, const tsm_options *, tsm_table **, tsm_error *);
typedef tsm_status tsm_paged_question(tsm_text_list, const tsm_options *, tsm_page_callback, void *, tsm_error *);

typedef struct {
    const char *name;    /* One word, or a family's and then its own, as in "regions markers". */
    const char *summary; /* One line, for the list of commands. */
    const char *description;
    const char *operands; /* "FILE..." if NULL. */
    struct {
        const char *purpose, *arguments;
    } examples[3];
    const tsm_option *options; /* Its own; may be NULL. */
    const tsm_option_group *shared[TSM_MOST_SHARED_GROUPS];
    const char *refuses; /* A shared option that does not apply, and so is not in its help; may be NULL. */

    /* Exactly one of these is set. */
    tsm_table_question *ask;
    tsm_paged_question *ask_pages;
    /* Writes a file of its own kind. `options` are the invocation's, with warnings and progress going to the console.
     */
    tsm_status (*write)(const tsm_invocation *invocation, tsm_options *options, tsm_error *err);
    int (*run)(const tsm_invocation *invocation); /* Gives the exit status. */
    int (*stand_in)(int argc, char **argv);       /* Parses another tool's options itself, and prints its own help. */

    bool fits_screen;          /* Its first rows are not its top ones, so a terminal asks for as many as fit. */
    bool runs_program;         /* Its operands are a command line, so its own options end at the first. */
    const char *stand_in_help; /* What a stand-in prints for --help. */
    const char *link_name;     /* Run under this name, the program is this stand-in. */
} tsm_command;

extern const tsm_command tsm_overview_command;
extern const tsm_command tsm_stats_command;
extern const tsm_command tsm_spans_command;
extern const tsm_command tsm_tree_command;
extern const tsm_command tsm_counters_command;
extern const tsm_command tsm_gpu_command;
extern const tsm_command tsm_markers_command;
extern const tsm_command tsm_workers_command, tsm_clocks_command;
extern const tsm_command tsm_ranks_command;
extern const tsm_command tsm_diff_command;
extern const tsm_command tsm_query_command;
extern const tsm_command tsm_report_command;
extern const tsm_command tsm_convert_command;
extern const tsm_command tsm_summarize_command;
extern const tsm_command tsm_record_command;
extern const tsm_command tsm_regions_markers_command, tsm_regions_select_command;
extern const tsm_command tsm_csvexport_command;
extern const tsm_command tsm_pjdump_command;
extern const tsm_command tsm_roctx_command;

/* Ends with NULL. */
extern const tsm_command *const tsm_commands[];

/* NULL if there is none. */
const tsm_command *tsm_find_command(const char *name);
const tsm_command *tsm_find_linked_command(const char *program_path);
const char *tsm_suggest_command(const char *word);
/* The command's second word if `family` is its first, and otherwise NULL. */
const char *tsm_member_name(const tsm_command *command, const char *family);
bool tsm_is_family(const char *word);
/* `word` may be NULL. Unless it names a member, the error lists them or suggests the nearest. */
TSM_MUST_USE tsm_status tsm_find_member(const char *family, const char *word, const tsm_command **command,
                                        tsm_error *err);
/* The command's own group, the shared ones, then the general one; only the last if `command` is NULL. */
size_t tsm_command_groups(const tsm_command *command, tsm_option_group groups[TSM_MOST_GROUPS]);

#endif
