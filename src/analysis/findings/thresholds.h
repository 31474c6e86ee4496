// Every number that decides whether there is a finding, or what it promises. Keep
// profwrap-findings(7) in step. Shares are from 0 to 1.
#pragma once

// A run is too short with less work than this, and disturbed if this share of its time went to
// waiting for a processor, or to the profiler.
#define SHORTEST_RUN_NS 100e6
#define DISTURBED_SHARE 0.25

// Most rules judge a job of more ranks by its busiest, so as not to read all files again.
#define MOST_RANKS 64
// With more call paths, a finding names its function's first line and not its hottest, and the
// time axis is not read.
#define MOST_PATHS 50000

// No finding promises less, or rests on less time: that is about twenty samples.
#define LEAST_GAIN 0.08
#define LEAST_EVIDENCE_NS 20e6

// Where only trying can tell the gain, the code concerned must have this share of the work. The
// cures usually save these parts of its time: see Cure.
#define HOT_SHARE 0.2
#define OPTIMISING ((Cure){0.5, 0.85})
#define OPTIMISING_MORE ((Cure){0, 0.4}) // also for run-time checks, and what counters show
#define TUNED_BLAS ((Cure){0.5, 0.9})
#define VECTOR_SUMS ((Cure){0.2, 0.8})
#define VECTORS ((Cure){0.3, 0.75})
#define WIDER_VECTORS ((Cure){0, 0.5})
#define VECTORS_BEYOND_CACHES ((Cure){0, 0.3})
// With more resident memory, loops may well wait for it.
#define CACHED_BYTES (64 << 20)

// A loop with this share of its time in its own instructions calls nothing that was not inlined.
#define OWN_LOOP_SHARE 0.95

// A remedy that only makes an operation cheaper is taken to save this part of its time.
#define PARTIAL_CURE 0.5

// allocation: building strings counts if there is an allocation for each such time in it.
#define STRING_ALLOCATION_NS 50

// small-io and small-messages: the mean size of a call, and how many there must be.
#define SMALL_BYTES 1024
#define MANY_CALLS 1000
// Opening is needless if it happens this often for each file.
#define OPENINGS_PER_FILE 20
// It is also the cause of the small calls in between, if there are no more than these each time.
#define SMALL_CALLS_PER_OPENING 4
// A call of stdio that is slower than both of these is not served from the stream's buffer.
#define UNBUFFERED_NS_PER_CALL 300
#define UNBUFFERED_NS_PER_BYTE 50
// Nor are longer records, if the kernel takes this long for each byte of all streams, and this
// share of their time. Whole buffers cost it about 1 ns a byte.
#define UNBUFFERED_SYSTEM_NS_PER_BYTE 3
#define UNBUFFERED_SYSTEM_SHARE 0.4

// A call of MPI that takes less than this on average is slow for its latency, not for a late rank.
#define QUICK_MESSAGE_NS 20e3

// A load balance above this may be due to processors of unequal speed, which are common in virtual
// machines. It is a finding only for MPI, if some function takes twice as long on the late rank.
#define GOOD_BALANCE 0.8
#define CLEAR_RATIO 2

// A rank that takes this many times as long in a function as the others works there alone.
#define ONLY_RANK_RATIO 20

// short-regions: the mean work of one thread in a parallel region.
#define SHORT_REGION_NS 20e3

// omp-imbalance: a function is the region's own if it has at most this many times its work.
#define OWN_FUNCTION_RATIO 1.25

// oversubscribed: a thread competes if it waited for a processor for this share of its life.
#define COMPETING_SHARE 0.1
// So do the threads of a team that outnumbers its processors, if it loses this share of its time to
// forks and joins.
#define STALLED_SHARE 0.5

// growing-cost: the steps of the main loop, and by what factor a function's time must rise from
// each quarter of them to the next, and from the first to the last.
#define LEAST_STEPS 10
#define STEADY_GROWTH 1.1
#define LEAST_GROWTH 2
// Without a main loop, the share of the work and the time that a function must have to stand for
// the steps, and the rise into the last quarter that shows a change of phase.
#define PACE_SHARE 0.1
#define LEAST_PACE_NS 150e6
#define SUDDEN_GROWTH 3
// Where only the first steps are known, the growth as a multiple of what their rise foretells. It
// may well be more, once the data has outgrown a cache.
#define LEAST_OF_FORETOLD 0.5
#define MOST_OF_FORETOLD 20
// The function's mean call must also take this many times as long as that in the last such step.
#define FURTHER_GROWTH 1.25

// memory-growth: the rise over the middle three quarters of the run, in bytes and as a share of the
// memory at its start; and the share of it that each third of that time must have.
#define LEAST_RISE_BYTES (16 << 20)
#define LEAST_RISE_SHARE 0.25
#define STEADY_RISE_SHARE 0.15

// not-inlined: the mean time of a tiny function, and what a call and its return cost.
#define TINY_FUNCTION_NS 8
#define CALL_NS 1.0

// low-ipc and cache-misses.
#define LOW_INSTRUCTIONS_PER_CYCLE 0.7
#define MANY_MISSES_PER_INSTRUCTION 0.01
