/* plugin_host.c: runs a plug-in's main(). Like Python, it keeps the plug-in's OpenCL loader out of the global scope. */
#include <dlfcn.h>
#include <stddef.h>

int main(int argc, char **argv)
{
    void *plugin = argc > 1 ? dlopen(argv[1], RTLD_NOW | RTLD_LOCAL) : NULL;
    int (*run)(int, char **) = plugin ? (int (*)(int, char **))dlsym(plugin, "main") : NULL;
    return run ? run(argc - 1, argv + 1) : 98;
}
