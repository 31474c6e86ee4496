// Who waits, and why: the efficiency and the waits, then heat maps over ranks and threads, then the
// regions, calls and messages behind them.
"use strict";

const parallelParts = ["efficiency", "waits", "openmp", "mpi"]
    .filter((name) => name in profile.views);

function parallelView() {
    byId("parallel-view").replaceChildren(
        ...["efficiency", "waits"].flatMap(viewCards),
        ...profile.heatMaps.map(heatCard),
        ...["openmp", "mpi"].flatMap(viewCards),
        ...(profile.matrix ? [matrixCard(profile.matrix)] : []));
}

/**
 * "~ " if sampling alone could cause the differences in a row.
 * @param {HeatRow} row
 */
function roughMark({ func, rough, excess }) {
    return (rough && excess > 0) || functions[func].rough ? "~ " : "";
}

/**
 * "rank 3", or "ranks 8–15".
 * @param {string} lane
 * @param {(string | number)[]} range
 */
function rangeText(lane, [first, last]) {
    return first === last ? `${lane} ${first}` : `${lane}s ${first}–${last}`;
}

/** @param {HeatMap} map */
function heatCard({ lane, lanes, columns, rows }) {
    const title = `Self time by ${lane}`;
    const { processes, ranks } = profile.run;
    return card(title,
        grid({
            label: title,
            columns: columns.map(([first]) => first),
            rows: rows.map(({ func, cells, max }, i) => ({
                label: functionLink(functions[func]),
                kind: functions[func].kind,
                values: cells,
                most: max,
                mark: roughMark(rows[i]),
                note: `max ${roughMark(rows[i])}${timeText(max)}`,
            })),
            format: timeText,
            describe: (row, column) => {
                const { func, cells, mean, max, slowest } = rows[row];
                return `${functions[func].short}, ${rangeText(lane, columns[column])}: ` +
                    `${roughMark(rows[row])}${timeText(cells[column])} (mean ${timeText(mean)}, ` +
                    `max ${timeText(max)} on ${lane} ${slowest})`;
            },
        }),
        help("In each row, the stronger the colour, the longer the time. ",
            rows.some(roughMark) ? "~ Sampling alone could cause the differences. " : "",
            lanes > columns.length ? `Each column shows the slowest of its ${lane}s. ` : "",
            lane === "thread" && processes > 1 ?
                `Columns are named ${ranks > 1 ? "rank" : "process"}.thread.` : ""));
}

/** @param {Matrix} matrix */
function matrixCard({ groups, bytes, sizes, messages }) {
    const title = "Communication matrix";
    const most = Math.max(...bytes.flat());
    const sizeOf = (/** @type {number} */ value) => sizes.flat()[bytes.flat().indexOf(value)];
    const labelEvery = groups.length > 32 ? 4 : 1;
    return card(title,
        grid({
            label: title,
            columns: groups.map(([first]) => String(first)),
            rows: bytes.map((values, i) => {
                const label = i % labelEvery ? "" : String(groups[i][0]);
                return { label, kind: "mpi", values, most, mark: "", note: "" };
            }),
            format: sizeOf,
            describe: (from, to) =>
                `From ${rangeText("rank", groups[from])} to ${rangeText("rank", groups[to])}: ` +
                `${sizes[from][to]} in ${plural(messages[from][to], "message")}`,
            square: true,
        }),
        help("Bytes sent from the rank of each row to the rank of each column, " +
            `up to ${sizeOf(most)}. Collective calls are not included.`));
}
