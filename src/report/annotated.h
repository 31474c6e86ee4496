// What the source and loops views share.
#pragma once

#include "loops/annotation.h"
#include "report/report.h"

// "solve" for "solve [OpenMP 2]". The caller frees it.
char *name_without_construct(const char *name);

// Whether --function leaves a routine in. One that was always inlined can be named too, and the
// name of an OpenMP construct stands for its whole function.
typedef struct {
    const char *wanted; // NULL for all
    char *bare_name;    // of the function of the profile that it names; NULL if there is none
} RoutineFilter;
RoutineFilter routine_filter(const Report *report);
bool routine_filter_passes(const RoutineFilter *filter, const char *name);
void routine_filter_clear(RoutineFilter *filter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RoutineFilter, routine_filter_clear)

// What the compiler did with the loop, in words; missing if it did not say.
Cell cell_remark(Table *table, const SourceLoop *loop);

// Says what a reader of counts must know.
void table_note_counts(Table *table, const Annotation *annotation);
