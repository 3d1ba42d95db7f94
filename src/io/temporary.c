#include "io/temporary.h"

#include "base/buf.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

const char *tsm_temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

int tsm_open_nameless_file(void)
{
    int fd = -1;
#ifdef O_TMPFILE
    if ((fd = open(tsm_temporary_folder(), O_TMPFILE | O_RDWR | O_EXCL | O_CLOEXEC, 0600)) >= 0)
        return fd;
#endif
    tsm_buf name = {0};
    tsm_buf_printf(&name, "%s/tracesum-XXXXXX", tsm_temporary_folder());
    if (*tsm_buf_text(&name) && (fd = mkostemp(name.data, O_CLOEXEC)) >= 0)
        unlink(name.data);
    int cause = name.failed ? ENOMEM : errno;
    tsm_buf_free(&name);
    errno = cause;
    return fd;
}
