/* Section 5's two matrix-vector products. The key is the n x n matrix of one element, and a work-group makes one
 * product. L is the width of an operation, and UNROLLED the unroll count. */
#if L == 128
typedef ulong2 word;
#define FOR_HALVES(step) step(.x) step(.y)
#else
typedef ulong word;
#define FOR_HALVES(step) step()
#endif
#define ROW_WORDS (N / L)

/* The paper gives no layout. With INTERLEAVED, neighbouring threads read neighbouring words, which a GPU
 * coalesces and a CPU vectorises. */
FUNCTION uint coefficient(GLOBAL const uint *key, GLOBAL const uint *vector, uint row)
{
  GLOBAL const word *matrix = (GLOBAL const word *)key + (INTERLEAVED ? row : row * ROW_WORDS);
  ulong sum = 0;
  UNROLL_BY(UNROLLED)
  for (int i = 0; i < ROW_WORDS; i++) {
    const word a = matrix[INTERLEAVED ? i * N : i], x = ((GLOBAL const word *)vector)[i];
#define ADD_TERM(half) sum ^= a half & x half;
    FOR_HALVES(ADD_TERM)
  }
  return popcount((uint)sum ^ (uint)(sum >> 32)) & 1;
}

#if COALESCED

/* n/8 threads, one for each byte. The rows are stored by their bit in the byte, and then by the byte. */
ENTRY(multiply, N / 8)
{
  const size_t item = GROUP_NUMBER;
  uint byte = 0;
  UNROLL
  for (int bit = 0; bit < 8; bit++) {
    byte |= coefficient(key, input + item * (N / 32), bit * (N / 8) + THREAD) << bit;
  }
  ((GLOBAL uchar *)output)[item * (N / 8) + THREAD] = (uchar)byte;
}

#else

/* n threads, one for each coefficient, and three synchronised rounds that join eight of them into a byte. */
ENTRY(multiply, N)
{
  LOCAL_ARRAY uint bits[N];
  const size_t item = GROUP_NUMBER;
  bits[THREAD] = coefficient(key, input + item * (N / 32), THREAD);
  UNROLL
  for (uint joined = 1; joined < 8; joined *= 2) {
    BARRIER();
    if (THREAD % (2 * joined) == 0) {
      bits[THREAD] |= bits[THREAD + joined] << joined;
    }
  }
  if (THREAD % 8 == 0) {
    ((GLOBAL uchar *)output)[item * (N / 8) + THREAD / 8] = (uchar)bits[THREAD];
  }
}

#endif
