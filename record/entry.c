/* entry.c: the two ways in. As a loader's layer, the hooks get every call. When preloaded, this library's symbols
 * hide the loader's; they go through the hooks only if the layer was not taken up, so no call is recorded twice. */
#include "calls.h"
#include "objects.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <string.h>

cl_icd_dispatch tsm_next;
static cl_icd_dispatch loader; /* For the preloaded symbols. */
static bool is_layer, hooks_preloaded;

static bool start(void)
{
    int saved = errno;
    bool started = tsm_file_open() && tsm_objects_start();
    errno = saved;
    return started;
}

TSM_EXPORT cl_int clGetLayerInfo(cl_layer_info what, size_t size, void *value, size_t *size_out)
{
    static const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (what == CL_LAYER_API_VERSION)
        return tsm_answer_query(&version, sizeof version, size, value, size_out);
#ifdef CL_LAYER_NAME
    if (what == CL_LAYER_NAME)
        return tsm_answer_query("tracesum", sizeof "tracesum", size, value, size_out);
#endif
    return CL_INVALID_VALUE;
}

/* The work at exit calls the loader, which the program may have closed by then. */
static void keep_loaded(const void *address)
{
    Dl_info about;
    if (dladdr(address, &about))
        dlopen(about.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

TSM_EXPORT cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_out,
                              const cl_icd_dispatch **layer_out)
{
    static cl_icd_dispatch layer;
    size_t size = TSM_MIN(count * sizeof(void *), sizeof layer);
    if (!target || !count_out || !layer_out || size <= offsetof(cl_icd_dispatch, clSetEventCallback))
        return CL_INVALID_VALUE;
    if (is_layer || hooks_preloaded)
        return CL_INVALID_OPERATION;
    is_layer = true;
    memcpy(&tsm_next, target, size);
    layer = tsm_next;
    if (start()) {
        keep_loaded(__builtin_return_address(0));
#define INSTALL(result, name, ...) layer.name = layer.name ? tsm_hook_##name : NULL;
        TSM_HOOKS(INSTALL)
    }
    *count_out = (cl_uint)(size / sizeof(void *));
    *layer_out = &layer;
    return CL_SUCCESS;
}

static int note_loader(struct dl_phdr_info *library, size_t size, void *path)
{
    (void)size;
    if (strncmp(basename(library->dlpi_name), "libOpenCL", strlen("libOpenCL")) != 0)
        return 0;
    *(const char **)path = library->dlpi_name;
    return 1;
}

/* A loader that came in with a plug-in, such as a Python module, is out of RTLD_NEXT's reach. */
static void *find_loader(void)
{
    const char *path = NULL;
    if (!dlsym(RTLD_NEXT, "clGetPlatformIDs"))
        dl_iterate_phdr(note_loader, &path);
    void *library = path ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    return library ? library : RTLD_NEXT;
}

/* Every hooked call takes an object, so the loader has set up its layers before this runs. */
static void bind_loader(void)
{
    int saved = errno;
    void *library = find_loader();
#define BIND(name) loader.name = (__typeof__(loader.name))dlsym(library, #name);
#define BIND_HOOKED(result, name, ...) BIND(name)
    TSM_HOOKS(BIND_HOOKED)
    TSM_UNHOOKED_CALLS(BIND)
    if (!is_layer && loader.clSetEventCallback) {
        tsm_next = loader;
        hooks_preloaded = start();
    }
    errno = saved;
}

static pthread_once_t bound = PTHREAD_ONCE_INIT;

/* NOLINTBEGIN(bugprone-macro-parentheses): the lists bring their own. */
#define PRELOAD(result, name, parameters, arguments, ...) \
    TSM_EXPORT result name parameters \
    { \
        pthread_once(&bound, bind_loader); \
        if (!loader.name) \
            return _Generic((result)0, cl_int : CL_INVALID_OPERATION, default : NULL); \
        return (hooks_preloaded ? tsm_hook_##name : loader.name)arguments; \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
TSM_HOOKS(PRELOAD)
