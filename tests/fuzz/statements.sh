#!/bin/sh
# Fuzzes the statement parser and the prover under AddressSanitizer and UBSan. Needs Clang with
# libFuzzer and OpenMP. Usage, from the top folder: tests/fuzz/statements.sh [SECONDS]
set -eu

out=build/fuzz
flags="-O1 -g -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all"
make -s BUILD=$out CC=clang CFLAGS="$flags -fsanitize=fuzzer-no-link" \
    LDFLAGS=-fsanitize=fuzzer $out/fuzz-statement
mkdir -p $out/statements
# Each lemma is a seed.
awk -v out=$out/statements '/^[^ #]/ { close(file); file = out "/seed-" NR } file { print > file }' \
    tests/bounds/prove/lemmas.txt
$out/fuzz-statement -max_total_time="${1:-60}" -max_len=400 -timeout=5 -artifact_prefix=$out/ \
    $out/statements
