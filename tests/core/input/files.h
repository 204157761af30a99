/* Files that exist only in memory, for the tests of the reader and its fuzzer. */
#ifndef TC_TESTS_CORE_INPUT_FILES_H
#define TC_TESTS_CORE_INPUT_FILES_H

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* The path is valid until the next call. */
static inline const char *file_holding(const void *bytes, size_t length)
{
    static int descriptor = -1;
    static char path[32];
    if (descriptor < 0)
        descriptor = memfd_create("input", MFD_CLOEXEC);
    if (ftruncate(descriptor, 0) != 0 || pwrite(descriptor, bytes, length, 0) != (ssize_t)length)
        abort();
    snprintf(path, sizeof path, "/dev/fd/%d", descriptor);
    return path;
}

#endif
