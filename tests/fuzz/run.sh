#!/bin/sh
# Fuzzes the readers under AddressSanitizer and UBSan. Needs Clang with libFuzzer and OpenMP.
# Usage, from the top folder: tests/fuzz/run.sh [SECONDS]
set -eu

out=build/fuzz
flags="-O1 -g -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all"
make -s BUILD=$out CC=clang CFLAGS="$flags -fsanitize=fuzzer-no-link" \
    LDFLAGS=-fsanitize=fuzzer $out/fuzz-input
mkdir -p $out/corpus
"${PYTHON:-/usr/bin/python3}" tests/fuzz/seeds.py $out/corpus
$out/fuzz-input -max_total_time="${1:-60}" -max_len=1024 -timeout=5 -artifact_prefix=$out/ $out/corpus
