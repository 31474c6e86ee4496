// The rows of --view waits for locks and OpenMP, and its table of locks.
#include "analysis/locks.h"
#include "report/views.h"

// OpenMP's waits below this part of the teams' time are what any region has.
enum { NOTABLE_PART = 200, LOCK_TEXT_ROWS = 8 };

typedef struct {
    const char *function, *call, *cause, *lock;
    uint64_t ns;
    int late_thread;
    uint64_t capacity_ns; // of the teams
} Wait;

static void add_wait(Report *report, Table *table, Wait wait)
{
    // A team's waits include time that is no part of the work: idle, or without a processor.
    uint64_t all_ns = MAX(report->work->ns, wait.capacity_ns);
    TABLE_ADD_ROW(table, NULL, cell_text(wait.function), cell_text(wait.call), cell_number(wait.ns),
                  cell_text(wait.cause), cell_share(MIN(wait.ns, all_ns), all_ns), cell_missing(),
                  cell_missing(),
                  wait.late_thread < 0 ? cell_missing() : cell_number(wait.late_thread),
                  cell_text(wait.lock));
}

static const char *first_name(const GArray *users)
{
    return users->len ? g_array_index(users, LockUser, 0).place.name : NULL;
}

// Each waiter's time is divided among the holders.
static void add_lock_waits(Report *report, Table *table, const Lock *lock)
{
    for (unsigned i = 0; i < lock->waiters->len; i++) {
        const LockUser *waiter = &g_array_index(lock->waiters, LockUser, i);
        Wait wait = {waiter->place.name, lock_call(lock), NULL, lock->name, waiter->ns, -1, 0};
        if (!lock->holders->len)
            add_wait(report, table, wait);
        for (unsigned j = 0; j < lock->holders->len; j++) {
            const LockUser *holder = &g_array_index(lock->holders, LockUser, j);
            wait.cause = holder->place.name;
            wait.ns = lock_waited_for(lock, waiter, holder);
            if (wait.ns)
                add_wait(report, table, wait);
        }
    }
}

static void add_locks(Report *report, const GPtrArray *locks)
{
    static const Column columns[] = {
        {"lock", "lock", COLUMN_NAME},
        {"waits", "waits", COLUMN_COUNT},
        {"seconds", "waiting", COLUMN_SECONDS},
        {"waiter", NULL, COLUMN_NAME},
        {"holder", "most held in", COLUMN_NAME},
        {"file", "source", COLUMN_SOURCE},
        {"line", NULL, COLUMN_LINE},
    };
    Table *table = report_add_table(report, "locks", columns, G_N_ELEMENTS(columns));
    table->title = "Locks";
    table->sort = "seconds";
    table->text_limit = LOCK_TEXT_ROWS;
    for (unsigned i = 0; i < locks->len; i++) {
        const Lock *lock = locks->pdata[i];
        UserPlace held =
            lock->holders->len ? g_array_index(lock->holders, LockUser, 0).place : (UserPlace){0};
        TABLE_ADD_ROW(table, lock, cell_text(lock->name), cell_number(lock->waits),
                      cell_number(lock->wait_ns), cell_text(first_name(lock->waiters)),
                      cell_text(held.name), cell_text(held.file),
                      held.line ? cell_number(held.line) : cell_missing());
    }
}

static void add_team_waits(Report *report, Table *table, const Openmp *openmp)
{
    uint64_t notable_ns = openmp->capacity_ns / NOTABLE_PART;
    for (unsigned i = 0; i < openmp->regions->len; i++) {
        const ParallelRegion *region = &g_array_index(openmp->regions, ParallelRegion, i);
        const Function *cause = region->lateness.cause;
        const char *opener = region->opener.name ?: region->body.name;
        TeamWaits waits = team_waits(&region->time);
        if (waits.barrier_ns > notable_ns)
            add_wait(report, table,
                     (Wait){opener, "omp barrier", cause ? cause->name : NULL, NULL,
                            waits.barrier_ns, region->lateness.thread, openmp->capacity_ns});
        if (waits.scheduling_ns > notable_ns)
            add_wait(report, table,
                     (Wait){opener, "omp scheduling", NULL, NULL, waits.scheduling_ns, -1,
                            openmp->capacity_ns});
    }
    for (unsigned i = 0; i < openmp->serial->len; i++) {
        const SerialCode *code = &g_array_index(openmp->serial, SerialCode, i);
        if (code->idle_ns > notable_ns)
            add_wait(report, table,
                     (Wait){"(idle)", "omp serial", code->function->name, NULL, code->idle_ns, -1,
                            openmp->capacity_ns});
    }
}

void report_add_thread_waits(Report *report, Table *table, const Function *picked)
{
    add_team_waits(report, table, analysis_openmp(report->analysis, picked));
    GPtrArray *locks =
        report_keep(report, locks_of(report->profile, picked), (GDestroyNotify)g_ptr_array_unref);
    for (unsigned i = 0; i < locks->len; i++)
        add_lock_waits(report, table, locks->pdata[i]);
    if (locks->len || !report->options->for_reading)
        add_locks(report, locks);
}
