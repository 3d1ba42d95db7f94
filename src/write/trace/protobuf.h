/* protobuf.h: appends the fields of protocol buffer messages. */
#ifndef TSM_WRITE_TRACE_PROTOBUF_H
#define TSM_WRITE_TRACE_PROTOBUF_H

#include "base/buf.h"

void tsm_pb_varint(tsm_buf *out, uint32_t field, uint64_t value);
void tsm_pb_fixed64(tsm_buf *out, uint32_t field, uint64_t value);
void tsm_pb_double(tsm_buf *out, uint32_t field, double value);
/* As valid UTF-8, which decoders insist on. */
void tsm_pb_text(tsm_buf *out, uint32_t field, tsm_str text);

/* A nested message is what is appended between these two. Give tsm_pb_end what tsm_pb_begin returned. */
size_t tsm_pb_begin(tsm_buf *out, uint32_t field);
void tsm_pb_end(tsm_buf *out, size_t start);

#endif
