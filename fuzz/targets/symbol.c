/* C++ names, mangled or not: the guard before the demangler, --short-names, and the shortening of names in tables. */
#include "base/utf8.h"
#include "support/target.h"

static void wrap(tsm_str name, tsm_buf *file)
{
    tsm_buf_add_text(file, "[{\"ph\":\"X\",\"cat\":\"kernel\",\"ts\":1,\"dur\":2,\"name\":");
    tsm_add_json_string(file, name);
    tsm_buf_add_text(file, "}]");
}

const tsm_fuzz_target tsm_target = {
    .commands = (const char *const[]){"stats --demangle --format csv {}", "stats --short-names --format markdown {}",
                                      "overview {}", NULL},
    .wrap = wrap,
};
