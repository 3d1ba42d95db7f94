/* export_format.h: what the writer and the reader of a SQLite export agree on. docs/query.md gives the tables. */
#ifndef TSM_MODEL_EXPORT_FORMAT_H
#define TSM_MODEL_EXPORT_FORMAT_H

enum {
    TSM_EXPORT_APPLICATION_ID = 0x5453554D, /* "TSUM" */
    TSM_EXPORT_VERSION = 1,
};

/* The words that stand for the model's enumerations, by value. Each list ends with NULL. Exports hold the words, so
 * none may ever change. */
extern const char *const tsm_class_words[],
    *const tsm_role_words[], *const tsm_track_type_words[], *const tsm_arg_type_words[], *const tsm_severity_words[];

#endif
