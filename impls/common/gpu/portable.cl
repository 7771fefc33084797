/* Makes one kernel source compile as OpenCL C 1.2 and as CUDA.
 *
 * Every entry point takes the same arguments: the key's tables, `count` items of input and of output, scratch space for
 * each item, and the work-group's local memory, whose size the launch gives. */
#ifdef __OPENCL_VERSION__

#define GLOBAL __global
#define LOCAL __local
#define LOCAL_ARRAY __local
#define FUNCTION static inline __attribute__((always_inline))
#define ENTRY(name, size)                                                                                              \
  __kernel __attribute__((reqd_work_group_size(size, 1, 1))) void name(                                                \
      GLOBAL const uint *restrict key, GLOBAL const uint *restrict input, GLOBAL uint *restrict output,                \
      GLOBAL uint *restrict scratch, uint count, LOCAL uint4 *local_memory)
#define THREAD ((uint)get_local_id(0))
#define GROUP_NUMBER ((uint)get_group_id(0))
#define GROUPS ((uint)get_num_groups(0))
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define make_uint4(x, y, z, w) ((uint4)(x, y, z, w))

#else

typedef unsigned char uchar;
typedef unsigned int uint;
typedef unsigned long ulong;
extern __shared__ uint4 local_memory[];

#define GLOBAL
#define LOCAL
#define LOCAL_ARRAY __shared__
#define FUNCTION static __device__ __forceinline__
#if REGISTERS
#define BOUNDS(size) /* they would override the compiler's limit */
#else
#define BOUNDS(size) __launch_bounds__(size)
#endif
#define ENTRY(name, size)                                                                                              \
  extern "C" __global__ void BOUNDS(size) name(const uint *__restrict__ key, const uint *__restrict__ input,           \
                                               uint *__restrict__ output, uint *__restrict__ scratch, uint count)
#define THREAD threadIdx.x
#define GROUP_NUMBER blockIdx.x
#define GROUPS gridDim.x
#define BARRIER() __syncthreads()
#define popcount __popc
#define atomic_or atomicOr

FUNCTION uint rotate(uint x, uint bits)
{
  return __funnelshift_l(x, x, bits);
}

FUNCTION uint4 operator^(uint4 a, uint4 b)
{
  return make_uint4(a.x ^ b.x, a.y ^ b.y, a.z ^ b.z, a.w ^ b.w);
}

#endif

#define PRAGMA(text) _Pragma(#text)
#define UNROLL_BY(times) PRAGMA(unroll times)
#define UNROLL PRAGMA(unroll)
/* A GPU keeps an array in registers only if every index is a constant. A CPU would just compile for longer. */
#if ON_GPU
#define UNROLL_ON_GPU UNROLL
#else
#define UNROLL_ON_GPU
#endif

/* The low and the high word of (high, low) shifted right and left by 1 to 31 bits. */
#define FUNNEL_RIGHT(high, low, bits) ((low) >> (bits) | (high) << (32 - (bits)))
#define FUNNEL_LEFT(high, low, bits) ((high) << (bits) | (low) >> (32 - (bits)))

/* `shift` is a multiple of `bits`. */
FUNCTION uint digit_at(uint x, int shift, int bits)
{
#ifndef __OPENCL_VERSION__
  if (bits == 8) {
    return __byte_perm(x, 0, 0x4440 + shift / 8); /* one instruction, where the compiler would take two */
  }
#endif
  return x >> shift & ((1u << bits) - 1);
}

FUNCTION uint reverse_bytes(uint x)
{
  return rotate(x & 0x00ff00ffu, 24u) | rotate(x & 0xff00ff00u, 8u);
}
