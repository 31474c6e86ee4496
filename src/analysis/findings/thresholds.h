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

// Where the gain cannot be estimated, the code concerned must have this share of the work. Such a
// finding is ranked as if it saved these parts of that.
#define HOT_SHARE 0.2
#define LARGE_GUESS 0.7
#define SMALL_GUESS 0.25

// A remedy that only makes an operation cheaper is taken to save this part of its time.
#define PARTIAL_CURE 0.5

// small-io and small-messages: the mean size of a call, and how many there must be.
#define SMALL_BYTES 1024
#define MANY_CALLS 1000
// A call of stdio that is slower than both of these is not served from the stream's buffer.
#define UNBUFFERED_NS_PER_CALL 300
#define UNBUFFERED_NS_PER_BYTE 50

// A call of MPI that takes less than this on average is slow for its latency, not for a late rank.
#define QUICK_MESSAGE_NS 20e3

// mpi-imbalance: a rank that takes this many times as long as the others is said to work alone.
#define ONLY_RANK_RATIO 50

// short-regions: the mean work of one thread in a parallel region. omp-imbalance: the share of a
// region's time that is waiting for its slowest thread; less is the noise of any machine.
#define SHORT_REGION_NS 20e3
#define UNEVEN_SHARE 0.1

// oversubscribed: a thread competes if it waited for a processor for this share of its life.
#define COMPETING_SHARE 0.1

// growing-cost: the steps of the main loop, and by what factor a function's time must rise from
// each quarter of them to the next, and from the first to the last.
#define LEAST_STEPS 10
#define STEADY_GROWTH 1.1
#define LEAST_GROWTH 2

// memory-growth: the rise over the middle three quarters of the run, in bytes and as a share of the
// memory at its start; and the share of it that each third of that time must have.
#define LEAST_RISE_BYTES (32 << 20)
#define LEAST_RISE_SHARE 0.25
#define STEADY_RISE_SHARE 0.15

// not-inlined: the mean time of a tiny function, and what a call and its return cost.
#define TINY_FUNCTION_NS 8
#define CALL_NS 1.0

// low-ipc and cache-misses.
#define LOW_INSTRUCTIONS_PER_CYCLE 0.7
#define MANY_MISSES_PER_INSTRUCTION 0.01
