/* Long bit strings, cut into chunks of CHUNK words, with a lane for each chunk.
 *
 * On a GPU a lane is a thread (SIMD = 1, CHUNK = 4). Neighbours read neighbouring chunks of one table row, so no bank
 * of local memory is asked twice, whichever row it is. On a CPU a thread holds SIMD lanes in a vector. */
#if SIMD == 1

typedef uint lanes;
#define LANE_NUMBERS 0u
#define LANES_AT(address) (*(address))

/* A row is its chunks in order. */
FUNCTION void add_chunk(lanes sum[4], LOCAL const uint *row, uint lane, uint row_lanes)
{
  const uint4 chunk = ((LOCAL const uint4 *)row)[lane];
  sum[0] ^= chunk.x;
  sum[1] ^= chunk.y;
  sum[2] ^= chunk.z;
  sum[3] ^= chunk.w;
}

#else

/* Clang's types. PoCL would split a vload into scalar loads. */
typedef uint lanes __attribute__((ext_vector_type(SIMD)));
typedef lanes unaligned_lanes __attribute__((aligned(4)));
__constant uint COUNTING[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
#define LANE_NUMBERS (*(__constant unaligned_lanes *)COUNTING)
#define LANES_AT(address) (*(LOCAL unaligned_lanes *)(address))

/* A row is the first word of every chunk, then the second, and so on. */
FUNCTION void add_chunk(lanes sum[CHUNK], LOCAL const uint *row, uint lane, uint row_lanes)
{
  UNROLL
  for (int i = 0; i < CHUNK; i++) {
    sum[i] ^= LANES_AT(row + lane + i * row_lanes);
  }
}

#endif

FUNCTION uint word_of(const lanes chunks[CHUNK], int word)
{
  return ((const uint *)chunks)[word % CHUNK * SIMD + word / CHUNK];
}

/* Words 4 i to 4 i + 3 of this thread's chunks. */
FUNCTION uint4 quad_of(const lanes chunks[CHUNK], int i)
{
  return make_uint4(word_of(chunks, 4 * i), word_of(chunks, 4 * i + 1), word_of(chunks, 4 * i + 2),
                    word_of(chunks, 4 * i + 3));
}

/* The whole work-group copies. A barrier must follow. */
FUNCTION void load_tables(LOCAL uint4 *tables, GLOBAL const uint *source, uint words)
{
  for (uint i = THREAD; i < words / 4; i += GROUP) {
    tables[i] = ((GLOBAL const uint4 *)source)[i];
  }
}
