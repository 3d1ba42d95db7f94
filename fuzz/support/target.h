/* target.h: a parser to be fuzzed, as the command lines that reach it. See docs/testing.md. */
#ifndef TSM_FUZZ_TARGET_H
#define TSM_FUZZ_TARGET_H

#include "base/buf.h"

typedef struct {
    /* Ends with NULL. Spaces part the words, except within '...'. In a word, {} is the input file, {out} an empty
     * folder and {data} the folder fuzz/data. The word {words} is the input itself, a word to a line. */
    const char *const *commands;
    /* The reader's name, for a trace format. The commands that take any trace are then run too, and an input that
     * another reader claims is passed over. */
    const char *reader;
    /* Puts the bytes into a container, so that mutations get past compression and checksums. NULL for none. */
    void (*wrap)(tsm_str bytes, tsm_buf *file);
    /* The format knows its own end, so a cut seed must get a warning or a refusal unless the answer is the same. */
    bool tells_cuts;
} tsm_fuzz_target;

/* Each file in targets/ defines this. */
extern const tsm_fuzz_target tsm_target;

size_t tsm_target_command_count(void);
const char *tsm_target_command(size_t index);
/* Makes the input file from `bytes`. False if it is another reader's. */
bool tsm_target_set_input(tsm_str bytes);

#endif
