/* Run-time choice of vector kernels.
 *
 * A file named *.simd.c is compiled once for each instruction set, and defines TC_KERNEL(name).
 * Its header declares every copy with TC_DECLARE_KERNEL(type, name), where the type is a function
 * type or a const table of functions. TC_SELECT_KERNEL(name, isa) is a pointer to one copy. */
#ifndef TC_CORE_RUNTIME_ISA_H
#define TC_CORE_RUNTIME_ISA_H

/* In rising order: a processor that has one has those before it. */
typedef enum { TC_ISA_BASELINE, TC_ISA_AVX2, TC_ISA_AVX512 } tc_isa;

/* Indexed by tc_isa, and ended by NULL. */
extern const char *const tc_isa_names[];

tc_isa tc_best_isa(void);

#if defined(__x86_64__)
#define TC_DECLARE_KERNEL(type, name) extern type name##_baseline, name##_avx2, name##_avx512
#define TC_SELECT_KERNEL(name, isa)                                                                \
    ((isa) == TC_ISA_AVX512 ? &name##_avx512                                                       \
     : (isa) == TC_ISA_AVX2 ? &name##_avx2                                                         \
                            : &name##_baseline)
#else
#define TC_DECLARE_KERNEL(type, name) extern type name##_baseline
#define TC_SELECT_KERNEL(name, isa) ((void)(isa), &name##_baseline)
#endif

#endif
