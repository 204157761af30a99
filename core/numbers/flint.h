/* GMP, MPFR, FLINT and Arb, from either FLINT 2.9 or FLINT 3. Other FLINT modules are included
 * after this header; other Arb modules are added to it, since they moved at 3.0. */
#ifndef TC_CORE_NUMBERS_FLINT_H
#define TC_CORE_NUMBERS_FLINT_H

/* FLINT 3 declares its MPFR and FILE functions only if these come first. */
#include <stdio.h>
#include <stdlib.h>

#include <gmp.h>
#include <mpfr.h>

/* A rational starts with its numerator. Once that has been read, GCC 11 and later can take the
 * rational's address for the numerator's, and warn that the denominator lies outside it. */
#if !defined(__clang__) && __GNUC__ >= 11
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#pragma GCC diagnostic ignored "-Wstringop-overread"
#endif

#include <flint/flint.h>
#include <flint/fmpq.h>
#include <flint/fmpq_vec.h>
#include <flint/fmpz.h>
#include <flint/ulong_extras.h>

#if __FLINT_VERSION >= 3
#include <flint/arb.h>
#else
#include <arb.h>
#endif

#endif
