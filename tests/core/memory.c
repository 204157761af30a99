#include "core/runtime/memory.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "tests/harness.h"

static void write_under(const char *root, const char *name, const char *text)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        (void)mkdir(path, S_IRWXU);
    }
    FILE *file = fopen(path, "we");
    REQUIRE(file);
    CHECK(fputs(text, file) >= 0);
    CHECK(fclose(file) == 0);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

TEST(the_tightest_limit_holds_and_cached_files_are_free)
{
    char root[] = P_tmpdir "/topocert-XXXXXX";
    REQUIRE(mkdtemp(root));
    CHECK(tc_memory_available(root) == SIZE_MAX);
    write_under(root, "proc/meminfo", "MemFree: 1 kB\nMemAvailable:  7 kB\nSwapFree:  3 kB\n");
    CHECK(tc_memory_available(root) == 10240);

    write_under(root, "proc/self/cgroup", "0::/job/step\n");
    write_under(root, "sys/fs/cgroup/job/step/memory.max", "max\n");
    write_under(root, "sys/fs/cgroup/job/memory.max", "9000\n");
    write_under(root, "sys/fs/cgroup/job/memory.current", "8990\n");
    write_under(root, "sys/fs/cgroup/job/memory.stat",
                "anon 3790\ninactive_file 200\nactive_file 5000\n");
    CHECK(tc_memory_available(root) == 5210);

    write_under(root, "proc/self/cgroup", "5:cpu:/\n4:memory:/job\n");
    write_under(root, "sys/fs/cgroup/memory/memory.limit_in_bytes", "4000\n");
    write_under(root, "sys/fs/cgroup/memory/memory.usage_in_bytes", "3999\n");
    write_under(root, "sys/fs/cgroup/memory/memory.stat",
                "active_file 7\ntotal_inactive_file 20\ntotal_active_file 3000\n");
    CHECK(tc_memory_available(root) == 3021);
    CHECK(nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS) == 0);
}

TEST(blocks_that_fit_one_by_one_are_refused_together)
{
    size_t left = tc_memory_available("");
    REQUIRE(left < SIZE_MAX);
    CHECK(tc_check_memory(1, left / 4, test_context()) == TC_OK);
    CHECK(tc_check_memory(16, left / 4, test_context()) == TC_NO_MEMORY);
    CHECK(strstr(test_context()->message, "out of memory") != NULL);
}
