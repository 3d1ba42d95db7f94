/* query.h: the part of `convert` that shares its tables with `query`. */
#ifndef TSM_API_QUERY_H
#define TSM_API_QUERY_H

#include "api/request.h"
#include "io/packer.h"

/* The caller commits the packer. */
TSM_MUST_USE tsm_status tsm_write_database(tsm_request *request, tsm_packer *packer, tsm_error *err);

#endif
