#!/bin/sh
# Fuzzes the readers under AddressSanitizer and UBSan. Needs Clang with libFuzzer and OpenMP.
# Usage, from the top folder: tests/fuzz/run.sh [SECONDS] [input|samples]
set -eu

out=build/fuzz
harness=${2:-input}
corpus=$out/corpus-$harness
flags="-O1 -g -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all"
make -s BUILD=$out CC=clang CFLAGS="$flags -fsanitize=fuzzer-no-link" \
    LDFLAGS=-fsanitize=fuzzer "$out/fuzz-$harness"
mkdir -p "$corpus"
"${PYTHON:-/usr/bin/python3}" -B -m tests.fuzz.seeds "$corpus"
"$out/fuzz-$harness" -max_total_time="${1:-60}" -max_len=4096 -timeout=5 -artifact_prefix=$out/ \
    "$corpus"
