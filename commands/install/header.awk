# Prints a header as it is installed: it finds its siblings under topocert/, and serves C++ too,
# with C linkage for what follows its last #include.
{
    sub(/^#include "/, "#include <topocert/") && sub(/"/, ">")
    lines[NR] = $0
}
/^#include <stdatomic.h>/ {
    lines[NR] = "#ifdef __cplusplus\n#include <atomic>\nusing std::atomic_bool;\n#else\n" $0 "\n#endif"
}
/^#include/ || (/^#define/ && !opening) { opening = NR }
/^[A-Za-z]/ { declares = 1 }
END {
    for (i = 1; i <= NR; i++) {
        if (declares && i == NR)
            print "#ifdef __cplusplus\n}\n#endif\n"
        print lines[i]
        # C++ compilers take C's initialisers, but would warn of them.
        if (declares && i == opening)
            print "\n#ifdef __cplusplus\n#pragma GCC system_header\nextern \"C\" {\n#endif"
    }
}
