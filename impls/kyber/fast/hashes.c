#include "hashes.h"

void hashes_init(hash_queue *queue)
{
  *queue = (hash_queue){0};
  for (size_t set = 0; set < 256; set++) {
    uint8_t *next = queue->compaction[set];
    for (uint8_t byte = 0; byte < 16; byte++) {
      if (set >> byte / 2 & 1) {
        *next++ = byte;
      }
    }
  }
}

void hashes_submit(hash_queue *queue, hash_job *job)
{
  job->next = NULL;
  *(queue->first ? &queue->last->next : &queue->first) = job;
  queue->last = job;
}

static bool lacks_input(const hash_job *job)
{
  return job->missing_words && job->in_words - job->missing_words < job->rate_words;
}

void hashes_supply(hash_queue *queue, hash_job *job, size_t size)
{
  job->missing_words -= size / 8;
  if (job->paused && !lacks_input(job)) {
    job->paused = false;
    hashes_submit(queue, job);
  }
}

static void copy_from_slot(uint64_t *words, const hash_queue *queue, size_t slot)
{
  _Pragma("GCC unroll 25") for (size_t i = 0; i < KECCAK_LANES; i++)
  {
    words[i] = queue->state.words[i][slot];
  }
}

static void copy_to_slot(hash_queue *queue, size_t slot, const uint64_t *words)
{
  _Pragma("GCC unroll 25") for (size_t i = 0; i < KECCAK_LANES; i++)
  {
    queue->state.words[i][slot] = words[i];
  }
}

/* Gives each free slot the next job. Slots often fall free together, so one pass clears them all. */
static void start_jobs(hash_queue *queue)
{
  unsigned fresh = 0;
  UNROLLED for (size_t slot = 0; slot < SLOTS; slot++)
  {
    hash_job *job = queue->first;
    if (job && !queue->running[slot]) {
      queue->running[slot] = job;
      queue->first = job->next;
      if (job->saved) {
        copy_to_slot(queue, slot, job->saved);
      } else {
        fresh |= 1u << slot;
      }
    }
  }
  if (fresh) {
    const keccak_x4_lane kept = (keccak_x4_lane)((fresh & (keccak_x4_lane){1, 2, 4, 8}) == 0);
    _Pragma("GCC unroll 25") for (size_t i = 0; i < KECCAK_LANES; i++)
    {
      queue->state.lanes[i] &= kept;
    }
  }
}

static void absorb_block(hash_queue *queue, size_t slot, hash_job *job)
{
  const bool last = job->in_words < job->rate_words;
  const size_t count = last ? job->in_words : job->rate_words;
  const uint8_t *in = job->in;
#pragma GCC unroll 4
  for (size_t i = 0; i < count; i++) {
    queue->state.words[i][slot] ^= nb_load64(in + 8 * i);
  }
  job->in += 8 * count;
  job->in_words -= count;
  if (last) {
    queue->state.words[count][slot] ^= job->tail;
    queue->state.words[job->rate_words - 1][slot] ^= (uint64_t)1 << 63;
    job->phase = JOB_SQUEEZING;
  }
}

/* Says whether the job has all its output. */
static bool squeeze_block(const hash_queue *queue, size_t slot, hash_job *job)
{
  const size_t count = job->out_words < job->rate_words ? job->out_words : job->rate_words;
  uint8_t *out = job->out;
  for (size_t i = 0; i < count; i++) {
    nb_store64(out + 8 * i, queue->state.words[i][slot]);
  }
  job->out += 8 * count;
  job->out_words -= count;
  return !job->out_words;
}

/* Algorithm 7 on one block, straight from the state: three words are sixteen candidates. Says whether it has enough. */
static bool sample_uniform(const hash_queue *queue, size_t slot, hash_job *job)
{
  /* The low half holds words 0 and 1, and the high half words 2 and 1. */
  static const uint8_t spread[2][16] = {{0, 1, 1, 2, 3, 4, 4, 5, 6, 7, 7, 8, 9, 10, 10, 11},
                                        {12, 13, 13, 14, 15, 0, 0, 1, 2, 3, 3, 4, 5, 6, 6, 7}};
  enum { GROUPS = SHAKE128_RATE / 24 };
  vector kept[GROUPS];
  int counts[GROUPS][2];
  UNROLLED for (size_t i = 0; i < GROUPS; i++)
  {
    vector x = _mm256_set1_epi64x((long long)queue->state.words[3 * i + 1][slot]);
    x = _mm256_blend_epi32(x, _mm256_set1_epi64x((long long)queue->state.words[3 * i][slot]), 0x03);
    x = _mm256_blend_epi32(x, _mm256_set1_epi64x((long long)queue->state.words[3 * i + 2][slot]), 0x30);
    x = _mm256_shuffle_epi8(x, _mm256_loadu_si256((const vector *)spread));
    x = _mm256_and_si256(_mm256_blend_epi16(x, _mm256_srli_epi16(x, 4), 0xaa), splat(0xfff));

    vector below_q = _mm256_cmpgt_epi16(splat(Q), x);
    uint32_t good = (uint32_t)_mm256_movemask_epi8(_mm256_packs_epi16(below_q, below_q));
    uint32_t low = good & 0xff, high = good >> 24;
    kept[i] = _mm256_shuffle_epi8(x, halves(queue->compaction[low], queue->compaction[high]));
    counts[i][0] = __builtin_popcount(low);
    counts[i][1] = __builtin_popcount(high);
  }
  /* The stores come last: their addresses are known late, and a load behind them may be made to wait. */
  uint8_t *out = (uint8_t *)job->entry;
  size_t accepted = job->accepted;
  UNROLLED for (size_t i = 0; i < GROUPS; i++)
  {
    _mm_storeu_si128((__m128i *)(out + 2 * accepted), _mm256_castsi256_si128(kept[i]));
    accepted += counts[i][0];
    _mm_storeu_si128((__m128i *)(out + 2 * accepted), _mm256_extracti128_si256(kept[i], 1));
    accepted += counts[i][1];
  }
  job->accepted = accepted;
  return accepted >= N;
}

/* `busy` has a bit for each slot in use. Without vector rotations, one state is quicker in general registers. */
static void permute(hash_queue *queue, unsigned busy)
{
#ifdef NB_HAS_AVX512VL
  const bool alone = false;
#else
  const bool alone = !(busy & (busy - 1));
#endif
  if (alone) {
    uint64_t words[KECCAK_LANES];
    size_t slot = (size_t)__builtin_ctz(busy);
    copy_from_slot(words, queue, slot);
    keccak_f1600(words);
    copy_to_slot(queue, slot, words);
  } else {
    keccak_x4_f1600(queue->state.lanes);
  }
}

/* One block of each running job. */
static void step(hash_queue *queue)
{
  unsigned busy = 0;
  start_jobs(queue);
  UNROLLED for (size_t slot = 0; slot < SLOTS; slot++)
  {
    hash_job *job = queue->running[slot];
    if (job) {
      busy |= 1u << slot;
      if (job->phase == JOB_ABSORBING) {
        absorb_block(queue, slot, job);
      }
    }
  }
  permute(queue, busy);
  for (size_t slot = 0; slot < SLOTS; slot++) {
    hash_job *job = queue->running[slot];
    if (!job) {
      continue;
    }
    if (lacks_input(job)) {
      copy_from_slot(job->saved, queue, slot);
      job->paused = true;
      queue->running[slot] = NULL;
    } else if (job->phase == JOB_SQUEEZING &&
               (job->entry ? sample_uniform(queue, slot, job) : squeeze_block(queue, slot, job))) {
      job->phase = JOB_DONE;
      queue->running[slot] = NULL;
    }
  }
}

void hashes_wait(hash_queue *queue, const hash_job *jobs, size_t count)
{
  for (size_t i = 0; i < count; i++) {
    while (jobs[i].phase != JOB_DONE) {
      step(queue);
    }
  }
}
