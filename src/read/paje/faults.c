#include "read/paje/faults.h"

static const tsm_problem_type types[TSM_PAJE_FAULT_COUNT] = {
    [TSM_PAJE_BEFORE_HEADER] = {TSM_REPAIRED, "line before the Paje header is passed over",
                                "lines before the Paje header are passed over"},
    [TSM_PAJE_UNDECLARED] = {TSM_LOST, "line is no known kind of record and is skipped",
                             "lines are no known kind of record and are skipped"},
    [TSM_PAJE_LONG_LINE] = {TSM_LOST, "line is longer than 16 MiB and is skipped",
                            "lines are longer than 16 MiB and are skipped"},
    [TSM_PAJE_ZERO_BYTE] = {TSM_LOST, "line holds zero bytes, as a crash can leave, and is skipped",
                            "lines hold zero bytes, as a crash can leave, and are skipped"},
    [TSM_PAJE_FIELD_COUNT] = {TSM_LOST, "record does not have the fields that the header declares and is skipped",
                              "records do not have the fields that the header declares and are skipped"},
    [TSM_PAJE_BAD_DEFINITION] = {TSM_LOST, "definition of a value is skipped, as when a name with blanks has no quotes",
                                 "definitions of values are skipped, as when a name with blanks has no quotes"},
    [TSM_PAJE_BAD_TIME] = {TSM_LOST, "record is skipped: its time is not a number, or too large for the time unit",
                           "records are skipped: their times are not numbers, or too large for the time unit"},
    [TSM_PAJE_BAD_NUMBER] = {TSM_LOST, "change of a variable is not a finite number and is skipped",
                             "changes of variables are not finite numbers and are skipped"},
    [TSM_PAJE_DECIMAL_COMMA] = {TSM_REPAIRED, "number has a comma, which is read as a decimal point",
                                "numbers have a comma, which is read as a decimal point"},
    [TSM_PAJE_LONG_NAME] = {TSM_LOST, "definition has a name longer than 64 KiB and is skipped",
                            "definitions have names longer than 64 KiB and are skipped"},
    [TSM_PAJE_OTHER_FILE] = {TSM_LOST, "record names another trace file, which is not read",
                             "records name other trace files, which are not read"},
    [TSM_PAJE_REDEFINED] = {TSM_LOST, "definition contradicts an earlier one and is skipped",
                            "definitions contradict earlier ones and are skipped"},
    [TSM_PAJE_NO_TYPE] = {TSM_LOST, "record names no type of the right kind and is skipped",
                          "records name no type of the right kind and are skipped"},
    [TSM_PAJE_NO_CONTAINER] = {TSM_LOST, "record names an unknown container and is skipped",
                               "records name unknown containers and are skipped"},
    [TSM_PAJE_DESTROYED] = {TSM_LOST, "record comes after the end of its container and is skipped",
                            "records come after the end of their containers and are skipped"},
    [TSM_PAJE_STRAGGLER] = {TSM_REMARK, "record comes after the end of its container, as is usual for StarPU",
                            "records come after the end of their containers, as is usual for StarPU"},
    [TSM_PAJE_MISPLACED] = {TSM_REPAIRED, "record has a container of another type than declared; it is kept",
                            "records have containers of another type than declared; they are kept"},
    [TSM_PAJE_EMPTY_POP] = {TSM_LOST, "pop has no state to end and is skipped",
                            "pops have no state to end and are skipped"},
    [TSM_PAJE_UNPAIRED] = {TSM_LOST, "link has only one end and is left out",
                           "links have only one end and are left out"},
};

static void add(tsm_paje_faults *faults, size_t fault, uint64_t count, uint64_t line)
{
    if (faults->count[fault] == 0 || line < faults->first_line[fault])
        faults->first_line[fault] = line;
    faults->count[fault] += count;
}

void tsm_paje_count_fault(tsm_paje_faults *faults, tsm_paje_fault fault, uint64_t line)
{
    add(faults, fault, 1, line);
}

void tsm_paje_add_faults(tsm_paje_faults *faults, const tsm_paje_faults *more, uint64_t lines_before)
{
    for (size_t i = 0; i < TSM_PAJE_FAULT_COUNT; i++) {
        if (more->count[i] > 0)
            add(faults, i, more->count[i], lines_before + more->first_line[i]);
    }
}

void tsm_paje_report_faults(const tsm_paje_faults *faults, tsm_problems *problems)
{
    for (size_t i = 0; i < TSM_PAJE_FAULT_COUNT; i++)
        tsm_problems_count(problems, &types[i], faults->count[i], TSM_AT_LINE(faults->first_line[i]));
}
