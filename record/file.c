#include "file.h"

#include "base/map.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "records are stored as they lie in memory");

enum { STRETCH_SIZE = TSM_REC_LARGEST };

typedef struct tsm_stretch {
    char *bytes;
    size_t used;
    unsigned holders; /* Its open slots, and one more while it is being filled. */
} stretch;

static struct {
    char *path;
    struct stat identity;
    tsm_rec_header *header;
    pthread_mutex_t room_lock; /* Guards the next two. */
    stretch *current;
    int full;                   /* The errno that ended this process's recording. */
    pthread_mutex_t names_lock; /* Guards the next two. Taken before room_lock. */
    tsm_map strings;            /* By a 128-bit hash of the text. */
    uint32_t process;
} file = {.room_lock = PTHREAD_MUTEX_INITIALIZER, .names_lock = PTHREAD_MUTEX_INITIALIZER};

static _Thread_local uint32_t this_thread;

static void drop_stretch(stretch *s)
{
    if (s && __atomic_sub_fetch(&s->holders, 1, __ATOMIC_ACQ_REL) == 0) {
        munmap(s->bytes, STRETCH_SIZE);
        free(s);
    }
}

static void before_fork(void)
{
    pthread_mutex_lock(&file.names_lock);
    pthread_mutex_lock(&file.room_lock);
}

static void after_fork(void)
{
    pthread_mutex_unlock(&file.room_lock);
    pthread_mutex_unlock(&file.names_lock);
}

static void after_fork_in_child(void)
{
    drop_stretch(file.current);
    file.current = NULL;
    file.process = this_thread = 0;
    after_fork();
}

static tsm_rec_header *map_header(int fd)
{
    tsm_rec_header found;
    if (fstat(fd, &file.identity) != 0 || pread(fd, &found, sizeof found, 0) != sizeof found ||
        memcmp(found.magic, TSM_REC_MAGIC, TSM_REC_MAGIC_SIZE) != 0 || found.version != TSM_REC_VERSION)
        return NULL;
    /* The mapping keeps this lock for as long as the process lives, which tells `record` who is still writing. */
    flock(fd, LOCK_SH | LOCK_NB);
    void *header = mmap(NULL, sizeof found, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    return header == MAP_FAILED ? NULL : header;
}

static void open_once(void)
{
    const char *path = secure_getenv("TRACESUM_RECORDING");
    file.path = path ? strdup(path) : NULL;
    int fd = file.path ? open(file.path, O_RDWR | O_CLOEXEC) : -1;
    if (fd < 0)
        return;
    if (pthread_atfork(before_fork, after_fork, after_fork_in_child) == 0)
        file.header = map_header(fd);
    close(fd);
}

bool tsm_file_open(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_once);
    return file.header != NULL;
}

/* Writing first turns a full disk into an error here, rather than a SIGBUS at the first store. Gives an errno. */
static int write_zeros(int fd, uint64_t offset)
{
    static char zeros[STRETCH_SIZE];
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && offset + STRETCH_SIZE > limit.rlim_cur)
        return EFBIG; /* The write would raise SIGXFSZ. */
    for (size_t done = 0; done < STRETCH_SIZE;) {
        ssize_t written = pwrite(fd, zeros, STRETCH_SIZE - done, (off_t)(offset + done));
        if (written > 0)
            done += (size_t)written;
        else if (written == 0 || errno != EINTR)
            return written == 0 ? ENOSPC : errno;
    }
    return 0;
}

/* Sets `file.full` if it gives NULL. */
static char *claim_bytes(int fd)
{
    struct stat about;
    if (fstat(fd, &about) != 0 || about.st_dev != file.identity.st_dev || about.st_ino != file.identity.st_ino) {
        file.full = ESTALE;
        return NULL;
    }
    uint64_t offset = __atomic_fetch_add(&file.header->claimed, STRETCH_SIZE, __ATOMIC_RELAXED);
    if ((file.full = write_zeros(fd, offset)) != 0)
        return NULL;
    char *bytes = mmap(NULL, STRETCH_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, fd, (off_t)offset);
    if (bytes == MAP_FAILED) {
        file.full = errno;
        return NULL;
    }
#ifdef MADV_POPULATE_WRITE
    madvise(bytes, STRETCH_SIZE, MADV_POPULATE_WRITE); /* One call is cheaper than a fault on each page. */
#endif
    return bytes;
}

/* The file is opened each time: a descriptor kept open could be closed by the program, and its number reused. */
static stretch *claim_stretch(void)
{
    int fd = file.full ? -1 : open(file.path, O_RDWR | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    stretch *s = malloc(sizeof *s);
    char *bytes = s ? claim_bytes(fd) : NULL;
    close(fd);
    if (!bytes) {
        free(s);
        return NULL;
    }
    *s = (stretch){.bytes = bytes, .holders = 1};
    return s;
}

tsm_slot tsm_file_reserve(size_t size)
{
    size = (size + TSM_REC_ALIGNMENT - 1) / TSM_REC_ALIGNMENT * TSM_REC_ALIGNMENT;
    tsm_slot slot = {0};
    pthread_mutex_lock(&file.room_lock);
    if (!file.current || size > STRETCH_SIZE - file.current->used) {
        int could_cancel;
        pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &could_cancel);
        drop_stretch(file.current);
        if (!(file.current = claim_stretch()))
            tsm_file_count_loss(file.full ? file.full : errno);
        pthread_setcancelstate(could_cancel, NULL);
    }
    if (file.current) {
        slot = (tsm_slot){file.current->bytes + file.current->used, file.current};
        ((tsm_rec_head *)slot.record)->size = (uint32_t)size;
        file.current->used += size;
        __atomic_add_fetch(&file.current->holders, 1, __ATOMIC_RELAXED);
    }
    pthread_mutex_unlock(&file.room_lock);
    return slot;
}

void tsm_file_publish(tsm_slot slot, tsm_rec_type type)
{
    __atomic_store_n(&((tsm_rec_head *)slot.record)->type, type, __ATOMIC_RELEASE);
}

void tsm_file_let_go(tsm_slot slot)
{
    drop_stretch(slot.stretch);
}

static bool put_with_text(tsm_rec_type type, const void *record, size_t size, const char *text, size_t length)
{
    tsm_slot slot = tsm_file_reserve(size + length);
    if (!slot.record)
        return false;
    memcpy((tsm_rec_head *)slot.record + 1, (const tsm_rec_head *)record + 1, size - sizeof(tsm_rec_head));
    memcpy((char *)slot.record + size, text, length);
    tsm_file_publish(slot, type);
    tsm_file_let_go(slot);
    return true;
}

bool tsm_file_put(tsm_rec_type type, const void *record, size_t size)
{
    return put_with_text(type, record, size, "", 0);
}

void tsm_file_count_loss(int errno_value)
{
    if (errno_value)
        __atomic_store_n(&file.header->lost_errno, (uint32_t)errno_value, __ATOMIC_RELAXED);
    __atomic_add_fetch(&file.header->lost, 1, __ATOMIC_RELAXED);
}

uint32_t tsm_file_new_id(void)
{
    return __atomic_add_fetch(&file.header->last_id, 1, __ATOMIC_RELAXED);
}

uint32_t tsm_file_string(const char *text)
{
    size_t length = strnlen(text, TSM_REC_LARGEST - sizeof(tsm_rec_string));
    XXH128_hash_t hash = XXH3_128bits(text, length);
    pthread_mutex_lock(&file.names_lock);
    uint64_t id = tsm_map_get(&file.strings, hash.low64, hash.high64);
    if (id == TSM_ABSENT) {
        tsm_rec_string string = {.id = tsm_file_new_id(), .length = (uint32_t)length};
        id = put_with_text(TSM_REC_STRING, &string, sizeof string, text, length) ? string.id : 0;
        if (id) /* If it cannot be remembered, it is stored again next time. */
            tsm_map_put(&file.strings, hash.low64, hash.high64, id);
    }
    pthread_mutex_unlock(&file.names_lock);
    return (uint32_t)id;
}

void tsm_file_put_clocks(void)
{
    tsm_rec_clocks clocks = {.before = tsm_now()};
    clocks.realtime = tsm_read_clock(CLOCK_REALTIME);
    clocks.boottime = tsm_read_clock(CLOCK_BOOTTIME);
    clocks.monotonic = tsm_read_clock(CLOCK_MONOTONIC);
    clocks.after = tsm_now();
    tsm_file_put(TSM_REC_CLOCKS, &clocks, sizeof clocks);
}

uint32_t tsm_file_process(void)
{
    uint32_t name = tsm_file_string(program_invocation_short_name);
    pthread_mutex_lock(&file.names_lock);
    if (!file.process && name) {
        tsm_rec_process process = {.id = tsm_file_new_id(), .name = name, .pid = getpid(), .parent_pid = getppid()};
        if (tsm_file_put(TSM_REC_PROCESS, &process, sizeof process))
            file.process = process.id;
        tsm_file_put_clocks();
    }
    uint32_t id = file.process;
    pthread_mutex_unlock(&file.names_lock);
    return id;
}

uint32_t tsm_file_thread(void)
{
    if (TSM_LIKELY(this_thread))
        return this_thread;
    char name[17] = "";
    prctl(PR_GET_NAME, name);
    tsm_rec_thread thread = {.process = tsm_file_process(), .tid = (uint32_t)syscall(SYS_gettid)};
    if (!thread.process)
        return 0;
    thread.name = tsm_file_string(name);
    thread.id = tsm_file_new_id();
    return this_thread = tsm_file_put(TSM_REC_THREAD, &thread, sizeof thread) ? thread.id : 0;
}
