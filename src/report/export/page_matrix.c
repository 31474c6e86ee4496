// The communication matrix. In a large job each cell sums a block of neighbouring ranks.
#include "profile/messages.h"
#include "report/export/page_parts.h"

enum { MATRIX_SIDE = 64 };

typedef struct {
    unsigned per_group;
    bool used;
    uint64_t bytes[MATRIX_SIDE][MATRIX_SIDE];
    uint64_t messages[MATRIX_SIDE][MATRIX_SIDE];
} Matrix;

static void add_messages(const ProfileMessages *messages, void *data)
{
    Matrix *matrix = data;
    unsigned from = messages->from / matrix->per_group, to = messages->to / matrix->per_group;
    matrix->bytes[from][to] += messages->bytes;
    matrix->messages[from][to] += messages->messages;
    matrix->used = true;
}

static json_t *square_data(uint64_t cells[][MATRIX_SIDE], size_t side, json_t *(*make)(uint64_t))
{
    json_t *rows = json_array();
    for (size_t from = 0; from < side; from++) {
        json_t *row = json_array();
        for (size_t to = 0; to < side; to++)
            json_array_append_new(row, make(cells[from][to]));
        json_array_append_new(rows, row);
    }
    return rows;
}

json_t *page_matrix(Profile *profile)
{
    uint64_t ranks = profile->job_ranks;
    g_autofree Matrix *matrix = g_new0(Matrix, 1);
    matrix->per_group = (ranks + MATRIX_SIDE - 1) / MATRIX_SIDE;
    profile_visit_messages(profile, add_messages, matrix);
    if (!matrix->used)
        return json_null();

    json_t *groups = json_array();
    for (uint64_t first = 0; first < ranks; first += matrix->per_group)
        json_array_append_new(groups,
                              json_pack("[oo]", page_number(first),
                                        page_number(MIN(first + matrix->per_group, ranks) - 1)));
    size_t side = json_array_size(groups);
    return json_pack("{so so so so}", "groups", groups, "bytes",
                     square_data(matrix->bytes, side, page_number), "sizes",
                     square_data(matrix->bytes, side, page_bytes), "messages",
                     square_data(matrix->messages, side, page_number));
}
