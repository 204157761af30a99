#include "core/runtime/memory.h"

#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { CHECKED_BYTES = 32 << 20, HUGE_PAGE_BYTES = 2 << 20 };

/* The number after `label` at the start of a line of a file. */
static double read_figure(const char *folder, const char *name, const char *label, double otherwise)
{
    char text[PATH_MAX + 64];
    (void)snprintf(text, sizeof text, "%s/%s", folder, name);
    FILE *file = fopen(text, "re");
    if (!file)
        return otherwise;
    double figure = otherwise;
    while (fgets(text, sizeof text, file)) {
        if (strncmp(text, label, strlen(label)) == 0) {
            char *start = text + strlen(label), *end;
            double number = (double)strtoull(start, &end, 10);
            figure = end > start ? number : otherwise;
            break;
        }
    }
    (void)fclose(file);
    return figure;
}

/* Where the two versions of control groups keep their figures. Cached files count as used, but the
 * kernel gives up both kinds, active and inactive, before it kills. */
static const struct {
    const char *marker, *root, *limit, *used, *caches[2];
} groups[] = {
    {"::", "/sys/fs/cgroup", "memory.max", "memory.current", {"active_file ", "inactive_file "}},
    {":memory:",
     "/sys/fs/cgroup/memory",
     "memory.limit_in_bytes",
     "memory.usage_in_bytes",
     {"total_active_file ", "total_inactive_file "}}};

/* In a group, named by a line of /proc/self/cgroup, and in those that contain it. */
static double left_in_groups(const char *root, const char *line, size_t version)
{
    const char *path = strstr(line, groups[version].marker);
    if (!path)
        return INFINITY;
    path += strlen(groups[version].marker);
    char folder[PATH_MAX];
    (void)snprintf(folder, sizeof folder, "%s%s%.*s", root, groups[version].root,
                   (int)strcspn(path, "\n"), path);
    size_t top = strlen(root) + strlen(groups[version].root);
    double left = INFINITY;
    for (; strlen(folder) >= top; *strrchr(folder, '/') = '\0') {
        double limit = read_figure(folder, groups[version].limit, "", INFINITY);
        if (limit == INFINITY)
            continue;
        double used = read_figure(folder, groups[version].used, "", 0);
        for (size_t kind = 0; kind < TC_COUNT(groups[version].caches); kind++)
            used -= read_figure(folder, "memory.stat", groups[version].caches[kind], 0);
        left = fmin(left, limit - used);
    }
    return left;
}

size_t tc_memory_available(const char *root)
{
    double left = 1024 * (read_figure(root, "proc/meminfo", "MemAvailable:", INFINITY) +
                          read_figure(root, "proc/meminfo", "SwapFree:", 0));
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/proc/self/cgroup", root);
    FILE *file = fopen(path, "re");
    if (file) {
        for (char line[PATH_MAX / 2]; fgets(line, sizeof line, file);)
            for (size_t version = 0; version < TC_COUNT(groups); version++)
                left = fmin(left, left_in_groups(root, line, version));
        (void)fclose(file);
    }
    return left < 0x1p63 ? (size_t)fmax(left, 0) : SIZE_MAX;
}

/* A margin is left for the small requests that follow unchecked. */
static bool fits(size_t count, size_t item_bytes)
{
    double bytes = (double)count * (double)item_bytes;
    return bytes < CHECKED_BYTES || bytes + 2 * CHECKED_BYTES <= (double)tc_memory_available("");
}

/* Touching fresh memory page by page can cost more than the work that is done in it. The advice
 * covers whole pages of the block, since a mapping that is split could no longer grow in place. */
static void *with_huge_pages(void *block, size_t bytes)
{
#ifdef MADV_HUGEPAGE
    if (bytes >= 2 * (size_t)HUGE_PAGE_BYTES) {
        size_t offset = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
        (void)madvise((char *)block - offset, bytes + offset, MADV_HUGEPAGE);
    }
#endif
    return block;
}

static tc_status out_of_memory(size_t count, size_t item_bytes, tc_context *context)
{
    return tc_fail(context, TC_NO_MEMORY, "out of memory: %.0f MB more is needed",
                   (double)count * (double)item_bytes / 1e6);
}

tc_status tc_check_memory(size_t count, size_t item_bytes, tc_context *context)
{
    return fits(count, item_bytes) ? TC_OK : out_of_memory(count, item_bytes, context);
}

void *tc_allocate(size_t count, size_t item_bytes, tc_context *context)
{
    void *items = fits(count, item_bytes) ? calloc(count ? count : 1, item_bytes) : NULL;
    if (items)
        return with_huge_pages(items, count * item_bytes);
    out_of_memory(count, item_bytes, context);
    return NULL;
}

tc_status tc_reserve(void *items, size_t *capacity, size_t needed, size_t item_bytes,
                     tc_context *context)
{
    if (needed <= *capacity)
        return TC_OK;
    size_t grown = *capacity + *capacity / 2 + 16;
    if (grown < needed)
        grown = needed;

    void *old;
    memcpy(&old, items, sizeof old);
    void *moved = fits(grown - *capacity, item_bytes) ? reallocarray(old, grown, item_bytes) : NULL;
    if (!moved)
        return out_of_memory(grown, item_bytes, context);
    with_huge_pages(moved, grown * item_bytes);
    memcpy(items, &moved, sizeof moved);
    *capacity = grown;
    return TC_OK;
}

tc_status tc_tally_memory(size_t *unchecked, size_t bytes, tc_context *context)
{
    *unchecked += bytes;
    if (*unchecked < CHECKED_BYTES)
        return TC_OK;
    *unchecked = 0;
    return tc_check_memory(CHECKED_BYTES, 1, context);
}
