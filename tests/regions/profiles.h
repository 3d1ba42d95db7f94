/* profiles.h: one small run in each of Nugget's forms. Blocks 0, 1 and 2 have sizes 46, 2 and 2, and run in the order
 * 0 2 0 1 2 2, then 0 1 1 1 0 2 twice. */
#ifndef TSM_TESTS_REGIONS_PROFILES_H
#define TSM_TESTS_REGIONS_PROFILES_H

#include "support/support.h"

#include <stdio.h>

#define TABLE \
    "[functionID:functionName] [basicBlockID:basicBlockName:basicBlockIRInstCount] \n" \
    "[0:main] [0:entry:46] \n[1:_Z4workv] [1:test:2]  [2::2] "
#define HEADING(region, length) \
    "Region: " #region "\nTotal IR instructions: 0\nTotal IR instructions in region: " #length "\n"
#define THREAD(thread, pairs) "Thread " #thread " BBV and Timestamp: [" pairs "]\n"
#define REGION(region, length, pairs) HEADING(region, length) THREAD(0, pairs)
#define DENSE REGION(0, 100, "2:94,1:96,3:100,") REGION(1, 100, "2:98,3:52,1:100,") REGION(2, 100, "2:98,3:52,1:100,")
#define SPARSE_ROWS \
    "type,region,thread,data\n" \
    "bbv,0,0,2,1,3\ncsv,0,0,94,96,100\nbb_id,0,0,0,1,2\n" \
    "bbv,1,0,2,3,1\ncsv,1,0,98,52,100\nbb_id,1,0,0,1,2\n" \
    "bbv,2,0,1,2,3\ncsv,2,0,100,98,52\nbb_id,2,0,2,0,1\n"
#define SPARSE SPARSE_ROWS "region_inst,N/A,N/A,100,100,100\n"

/* Writing over a file makes some file systems wait for the disk. */
static inline const char *write_anew(const char *name, tsm_str content)
{
    (void)remove(tsm_test_path(name));
    return tsm_test_write(name, content);
}

#endif
