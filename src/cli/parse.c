#include "cli/parse.h"

#include "base/buf.h"
#include "base/number.h"
#include "base/suggest.h"

typedef struct {
    const tsm_command *command;
    char **words;
    int count, next;
    tsm_arena *arena;
    tsm_invocation *invocation;
    tsm_text_list *later_operands; /* If an option has claimed them. */
} parser;

/* `word` is "--name" or "-n". */
static const tsm_option *find_own_option(const tsm_command *command, tsm_str word)
{
    tsm_option_group groups[TSM_MOST_GROUPS];
    for (size_t i = 0, count = tsm_command_groups(command, groups); i < count; i++) {
        for (const tsm_option *option = groups[i].options; option->name; option++) {
            if (tsm_str_is(word, option->name) || (word.size == 2 && word.data[1] == option->letter))
                return option;
        }
    }
    return NULL;
}

/* Looks in every command if `command` is NULL. */
static const tsm_option *find_option(const tsm_command *command, tsm_str word)
{
    const tsm_option *option = find_own_option(command, word);
    for (size_t i = 0; !command && !option && tsm_commands[i]; i++)
        option = find_own_option(tsm_commands[i], word);
    return option;
}

static const char *nearest_option(const tsm_command *command, tsm_str word)
{
    enum { MOST_OPTIONS = 128 };
    const char *names[MOST_OPTIONS];
    size_t count = 0;
    tsm_option_group groups[TSM_MOST_GROUPS];
    for (size_t i = 0, group_count = tsm_command_groups(command, groups); i < group_count; i++) {
        for (const tsm_option *option = groups[i].options; option->name && count < MOST_OPTIONS; option++)
            names[count++] = option->name + 2;
    }
    while (tsm_str_starts(word, "-"))
        word = tsm_str_skip(word, 1);
    return tsm_suggest(word, names, count);
}

static tsm_status refuse_option(const tsm_command *command, tsm_str word, tsm_error *err)
{
    tsm_buf owners = {0};
    for (size_t i = 0; tsm_commands[i]; i++) {
        if (find_own_option(tsm_commands[i], word))
            tsm_buf_printf(&owners, "%s%s", owners.size ? ", " : "", tsm_commands[i]->name);
    }
    const char *nearest = nearest_option(command, word);
    if (command && owners.size > 0)
        tsm_error_set(err, TSM_USAGE, "%s has no option %.*s; it belongs to %s", command->name, TSM_STR_ARG(word),
                      tsm_buf_text(&owners));
    else if (nearest)
        tsm_error_set(err, TSM_USAGE, "unknown option '%.*s'; did you mean '--%s'?", TSM_STR_ARG(word), nearest);
    else
        tsm_error_set(err, TSM_USAGE, "unknown option '%.*s'; 'tracesum %s --help' lists them", TSM_STR_ARG(word),
                      command ? command->name : "COMMAND");
    tsm_buf_free(&owners);
    return TSM_USAGE;
}

static tsm_status append(parser *p, tsm_text_list *list, const char *word, tsm_error *err)
{
    const char **items = list->items ? (const char **)list->items : tsm_arena_alloc(p->arena, p->count * sizeof *items);
    if (!items)
        return tsm_fail_memory(err);
    items[list->count++] = word;
    list->items = items;
    return TSM_OK;
}

static bool is_option(const char *word)
{
    return word[0] == '-' && word[1] != '\0';
}

static tsm_str before_equals(const char *word)
{
    return (tsm_str){word, strcspn(word, "=")};
}

/* An option in the place of a value means that the value was forgotten: `--filter --top 3`. */
static tsm_status take_value(parser *p, const tsm_option *option, const char **value, tsm_error *err)
{
    *value = p->next < p->count ? p->words[p->next++] : NULL;
    if (!*value || (is_option(*value) && find_option(p->command, before_equals(*value))))
        return tsm_fail(err, TSM_USAGE, "%s needs a value: %s=%s", option->name, option->name, option->value);
    return TSM_OK;
}

/* `value` is NULL unless it was part of the option's own word. */
static tsm_status apply(parser *p, const tsm_option *option, const char *value, tsm_error *err)
{
    void *field = (char *)p->invocation + option->field;
    if (option->type == TSM_OPTION_FLAG) {
        *(bool *)field = true;
        return value ? tsm_fail(err, TSM_USAGE, "%s takes no value", option->name) : TSM_OK;
    }
    if (!value)
        TSM_TRY(take_value(p, option, &value, err));
    if (option->takes_rest)
        p->later_operands = field;
    if (option->type == TSM_OPTION_LIST)
        return append(p, field, value, err);
    const char **text = field;
    if (*text && strcmp(*text, value) != 0)
        return tsm_fail(err, TSM_USAGE, "%s is given twice, as '%s' and '%s'; %s", option->name, *text, value,
                        strchr(option->value, ',')         ? "join them with a comma"
                        : strcmp(option->value, "RE") == 0 ? "join them with '|'"
                                                           : "keep one");
    *text = value;
    return TSM_OK;
}

static tsm_status parse_long(parser *p, const char *word, tsm_error *err)
{
    tsm_str name = before_equals(word);
    const tsm_option *option = name.size > 2 ? find_option(p->command, name) : NULL;
    if (!option)
        return refuse_option(p->command, name, err);
    return apply(p, option, word[name.size] ? word + name.size + 1 : NULL, err);
}

/* "-q", "-j4" or "-qj 4". */
static tsm_status parse_letters(parser *p, const char *word, tsm_error *err)
{
    /* "-output" is a slip of one dash, not a file named "utput". */
    tsm_str name = before_equals(word);
    const char *nearest = nearest_option(p->command, name);
    if (nearest && tsm_str_is(tsm_str_skip(name, 1), nearest))
        return refuse_option(p->command, name, err);
    for (const char *at = word + 1; *at; at++) {
        const tsm_option *option = find_option(p->command, (tsm_str){(char[]){'-', *at}, 2});
        if (!option)
            return refuse_option(p->command, name, err);
        if (option->type != TSM_OPTION_FLAG)
            return apply(p, option, at[1] ? at + 1 + (at[1] == '=') : NULL, err);
        TSM_TRY(apply(p, option, NULL, err));
    }
    return TSM_OK;
}

static tsm_status parse_option(parser *p, const char *word, tsm_error *err)
{
    return word[1] == '-' ? parse_long(p, word, err) : parse_letters(p, word, err);
}

int tsm_first_operand(int argc, char **argv)
{
    tsm_arena arena = {0};
    tsm_invocation invocation = {.options = TSM_OPTIONS_INIT};
    parser p = {.words = argv, .count = argc, .next = 1, .arena = &arena, .invocation = &invocation};
    while (p.next < argc && is_option(argv[p.next])) {
        const char *word = argv[p.next++];
        tsm_error unheeded; /* It comes up again once the command is known. */
        if (strcmp(word, "--") == 0)
            p.next = argc;
        else
            (void)parse_option(&p, word, &unheeded);
    }
    tsm_arena_free(&arena);
    return p.next;
}

static tsm_status parse_count(const char *option, const char *text, int64_t least, size_t *count, tsm_error *err)
{
    int64_t value = 0;
    if (text && (!tsm_parse_int(tsm_str_of(text), &value) || value < least))
        return tsm_fail(err, TSM_USAGE, "%s takes a whole number of %d or more, not '%s'", option, (int)least, text);
    *count = (size_t)value;
    return TSM_OK;
}

static tsm_status settle(tsm_invocation *invocation, tsm_error *err)
{
    tsm_options *options = &invocation->options;
    if (options->output && !*options->output)
        return tsm_fail(err, TSM_USAGE, "-o needs the name of a file");
    invocation->output_is_dash = options->output && strcmp(options->output, "-") == 0;
    if (invocation->output_is_dash)
        options->output = NULL;
    if (invocation->mangled && (options->demangle || options->short_names))
        return tsm_fail(err, TSM_USAGE, "--mangled and %s contradict each other; keep one",
                        options->demangle ? "--demangle" : "--short-names");
    TSM_TRY(parse_count("--top", invocation->top, 0, &options->top, err));
    return parse_count("-j", invocation->threads, 1, &options->threads, err);
}

tsm_status tsm_parse_invocation(const tsm_command *command, int argc, char **argv, tsm_arena *arena,
                                tsm_invocation *invocation, tsm_error *err)
{
    *invocation = (tsm_invocation){.options = TSM_OPTIONS_INIT, .write = TSM_WRITE_OPTIONS_INIT};
    parser p = {.command = command, .words = argv, .count = argc, .next = 1, .arena = arena, .invocation = invocation};
    for (bool options_ended = false; p.next < argc;) {
        const char *word = argv[p.next++];
        if (options_ended || !is_option(word))
            TSM_TRY(append(&p, p.later_operands ? p.later_operands : &invocation->files, word, err));
        else if (strcmp(word, "--") == 0)
            options_ended = true;
        else
            TSM_TRY(parse_option(&p, word, err));
        options_ended |= command && command->runs_program && invocation->files.count > 0;
    }
    return settle(invocation, err);
}
