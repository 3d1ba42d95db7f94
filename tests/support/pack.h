/* pack.h: compresses test data. Each result is one member, with a checksum, kept until the test program ends. */
#ifndef TSM_TESTS_PACK_H
#define TSM_TESTS_PACK_H

#include "base/str.h"

/* Its header has every optional field. */
tsm_str tsm_test_pack_gzip(tsm_str plain);
tsm_str tsm_test_pack_zstd(tsm_str plain);
tsm_str tsm_test_pack_xz(tsm_str plain);

#endif
