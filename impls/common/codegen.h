/* Hints that make the compilers emit the vector code as it is written. None changes a result. */
#ifndef NB_CODEGEN_H
#define NB_CODEGEN_H

/* For a function whose constant arguments must reach its loops, or whose arrays must stay in registers. */
#define NB_INLINE static inline __attribute__((always_inline))

/* Holds a vector in a register at this point, with its value hidden. Otherwise GCC may spill it, work on it in scalar
 * registers, or turn a short loop into a call to memcpy. GCC also keeps the order of NB_IN_ORDER's points. */
#if defined(NB_HAS_SSE2) && !defined(__clang__)
#define NB_IN_REGISTER(x) __asm__("" : "+v"(x))
#define NB_IN_ORDER(x) __asm__ volatile("" : "+v"(x))
#else
#define NB_IN_REGISTER(x) (void)(x)
#define NB_IN_ORDER(x) (void)(x)
#endif

/* Makes the compiler read an array back from memory. A load can copy a lane to all lanes for nothing, where taking it
 * from a register costs two shuffles. */
static inline void nb_through_memory(const void *array)
{
  __asm__("" : : "r"(array) : "memory");
}

#endif
