/* acl.h: reads the OpenCL times that Arm Compute Library prints, among whatever else a log holds. */
#ifndef TSM_READ_ACL_ACL_H
#define TSM_READ_ACL_ACL_H

#include "read/reader.h"

bool tsm_acl_sniff(tsm_str head);
TSM_MUST_USE tsm_status tsm_acl_read(const tsm_pass *pass, tsm_error *err);

#endif
