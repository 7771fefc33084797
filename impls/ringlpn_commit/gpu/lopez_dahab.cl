/* Section 5's field multiplication, with L = 64 and W = 4: (n/L)(n/L + 1) threads make one product.
 *
 * The key is the element a. A work-group tabulates its multiples once, and then takes products in turn. */
#define WORDS (N / 64)
#define COLUMNS (WORDS + 1)

/* Word `column` of a times a polynomial of degree below 4. */
FUNCTION ulong multiple(GLOBAL const ulong *a, uint digit, uint column)
{
  const ulong own = column < WORDS ? a[column] : 0, below = column ? a[column - 1] : 0;
  ulong sum = digit & 1 ? own : 0;
  UNROLL
  for (int bit = 1; bit < 4; bit++) {
    sum ^= digit >> bit & 1 ? own << bit | below >> (64 - bit) : 0;
  }
  return sum;
}

/* Word `column` of the double-length product, modulo f. */
FUNCTION ulong reduced(LOCAL const ulong *wide, uint column)
{
  const int taps[3] = {TAPS};
  ulong overflow = 0;
  UNROLL
  for (int i = 0; i < 3; i++) {
    overflow ^= wide[2 * WORDS - 1] >> (64 - taps[i]);
  }
  const ulong upper = wide[WORDS + column] ^ (column == 0 ? overflow : 0);
  const ulong below = column ? wide[WORDS + column - 1] ^ (column == 1 ? overflow : 0) : 0;
  ulong sum = wide[column] ^ upper;
  UNROLL
  for (int i = 0; i < 3; i++) {
    sum ^= upper << taps[i] | below >> (64 - taps[i]);
  }
  return sum;
}

ENTRY(multiply, GROUP)
{
  LOCAL_ARRAY ulong table[16][COLUMNS + 1]; /* a zero comes before each row */
  LOCAL_ARRAY ulong partial[WORDS][COLUMNS];
  LOCAL_ARRAY ulong wide[2 * WORDS];
  for (uint entry = THREAD; entry < 16 * COLUMNS; entry += GROUP) {
    table[entry / COLUMNS][entry % COLUMNS + 1] = multiple((GLOBAL const ulong *)key, entry / COLUMNS, entry % COLUMNS);
    if (entry < 16) {
      table[entry][0] = 0;
    }
  }
  BARRIER();

  for (size_t item = GROUP_NUMBER; item < count; item += GROUPS) {
    const uint row = THREAD / COLUMNS, column = THREAD % COLUMNS;
    const ulong b = ((GLOBAL const ulong *)input)[item * WORDS + row];
    ulong sum = table[b & 15][column + 1];
    UNROLL_BY(UNROLLED)
    for (int shift = 4; shift < 64; shift += 4) {
      LOCAL const ulong *pair = table[b >> shift & 15] + column;
      sum ^= pair[1] << shift | pair[0] >> (64 - shift);
    }
    partial[row][column] = sum;
    BARRIER();
    if (THREAD < 2 * WORDS) {
      ulong total = 0;
      for (uint i = THREAD < COLUMNS ? 0 : THREAD - WORDS; i <= THREAD && i < WORDS; i++) {
        total ^= partial[i][THREAD - i];
      }
      wide[THREAD] = total;
    }
    BARRIER();
    if (THREAD < WORDS) {
      ((GLOBAL ulong *)output)[item * WORDS + THREAD] = reduced(wide, THREAD);
    }
  }
}
