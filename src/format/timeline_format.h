// The time axis: when a thread's time was spent, how much memory the process had, and the steps of
// the loops that may be its main one. None of it grows with the length of the run. Times are since
// ProfileProcess.start_unix_ns.
#pragma once

#include <stdint.h>

enum {
    CHUNK_TIME_AXIS = 48,  // of a thread: ProfileTimeAxis
    CHUNK_SLICES = 49,     // of a thread, after its axis: ProfileSlicePart[]
    CHUNK_LOOP_STEPS = 50, // of a thread: ProfileLoopStep[], by site and then by number
    CHUNK_RESIDENT = 51,   // ProfileResident[], in order of time
};

// A thread's time is cut into at most this many slices, and each slice into this many units.
enum { AXIS_SLICES = 256, SLICE_UNITS = 256 };

typedef struct {
    uint64_t slice_ns;
    uint64_t begin_ns; // of the thread's life
    uint64_t end_ns;
} ProfileTimeAxis;

typedef enum {
    SLICE_WAITING = 1, // blocked or in a wrapped call, and not a CPU sample
    SLICE_OF_NODE = 2, // `index` is that of a node, and not of a stack
} ProfileSliceFlags;

// Some of a slice's time. Small parts are merged at random, so that each is right on average.
typedef struct {
    uint32_t index;
    uint8_t slice;
    uint8_t flags;
    uint16_t units;
} ProfileSlicePart;

typedef enum {
    STEP_IN_SAMPLE = 1, // one of those that were kept at even distances, and not only the slowest
    STEP_LAST = 2,      // `duration_ns` is only until the end of this call
} ProfileLoopStepFlags;

// From one call through a site until the next.
typedef struct {
    uint32_t site;
    uint32_t flags;
    uint64_t number; // from 0
    uint64_t start_ns;
    uint64_t duration_ns;
} ProfileLoopStep;

typedef struct {
    uint64_t time_ns;
    uint64_t bytes;
} ProfileResident;
