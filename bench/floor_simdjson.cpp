// floor_simdjson FILE: parses a Chrome trace with simdjson's On-Demand parser, on one thread, and sums the durations.
#include <simdjson.h>

#include <cstdio>
#include <err.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

// Mapping spares a copy. The file goes over a larger, empty mapping, which gives simdjson its padding.
static simdjson::padded_string_view map_padded(const char *path)
{
    int fd = open(path, O_RDONLY);
    off_t end = fd < 0 ? -1 : lseek(fd, 0, SEEK_END);
    if (end < 0)
        err(1, "%s", path);
    size_t size = static_cast<size_t>(end), padded = size + simdjson::SIMDJSON_PADDING;
    void *room = mmap(nullptr, padded, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED || mmap(room, size, PROT_READ, MAP_PRIVATE | MAP_FIXED, fd, 0) == MAP_FAILED)
        err(1, "%s", path);
    return simdjson::padded_string_view(static_cast<const char *>(room), size, padded);
}

static double sum_durations(const char *path)
{
    simdjson::ondemand::parser parser;
    simdjson::ondemand::document trace = parser.iterate(map_padded(path));
    double total = 0;
    for (simdjson::ondemand::object event : trace["traceEvents"]) {
        double duration;
        if (event.find_field("dur").get(duration) == simdjson::SUCCESS)
            total += duration;
    }
    return total;
}

int main(int argc, char **argv)
{
    if (argc != 2)
        errx(2, "usage: floor_simdjson FILE");
    try {
        std::printf("%.3f us\n", sum_durations(argv[1]));
    } catch (const simdjson::simdjson_error &error) {
        errx(1, "%s: %s", argv[1], error.what());
    }
}
