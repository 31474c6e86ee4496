// What ran when: a chart of the run and one of each rank, and the hot functions of a chosen period.
"use strict";

const CHARTED_FUNCTIONS = 6;
const PERIOD_FUNCTIONS = 12;

/** @type {Kind[]} */
const CHARTED_KINDS = ["compute", "library", "kernel", "io", "mpi", "wait"];

/** @typedef {{func: Func, values: number[]}} Curve a function's work in each bin */

function timelineView() {
    const tables = new Map(viewTables("timeline").map((table) => [table.name, table]));
    /** @param {string} name */
    const rowsOf = (name) => (tables.get(name) || { rows: [] }).rows;
    const bins = rowsOf("activities");
    const edges = [...valuesOf(bins, "start_seconds"), ...valuesOf(bins.slice(-1), "end_seconds")];
    const curves = functionCurves(rowsOf("timeline"), edges);
    const layers = activityLayers(bins);

    const charts = el("div", { id: "charts" },
        ...runCharts(layers, curves, valuesOf(bins, "resident_bytes"), bins),
        ...rankCharts(rowsOf("ranks"), bins.length),
        el("span"), el("div", { class: "axis" }, ...[0, 0.25, 0.5, 0.75, 1].map((part) =>
            el("span", {}, timeText(edges[Math.round(part * bins.length)])))));
    const legend = layers.filter(({ values }) => values.some(Boolean))
        .map(({ kind }) => legendItem(kind));
    const details = el("div", { id: "period", class: "card" });
    const controls = periodControls(charts, edges, (period) =>
        details.replaceChildren(...periodDetails(period, edges, curves, stackHeights(layers))));

    const loop = tables.get("main_loop");
    byId("timeline-view").replaceChildren(
        card("Work over time", el("ul", { class: "legend" }, ...legend), charts, controls,
            help("Drag over a chart to choose a period. ",
                "Time that is set apart, such as idling or starting MPI, is left blank.",
                profile.run.ranks > 1 && !tables.has("ranks") ?
                    " A job this large has no chart for each rank." : "")),
        details,
        ...(loop ? [mainLoopCard(loop, rowsOf("steps"))] : []));
}

/**
 * @param {ViewRow[]} rows
 * @param {string} column
 */
function valuesOf(rows, column) {
    return rows.map(({ cells }) => Number(cells[column] || 0));
}

/**
 * @param {ViewRow[]} bins
 * @returns {Layer[]}
 */
function activityLayers(bins) {
    return CHARTED_KINDS.map((kind) => ({ kind, values: valuesOf(bins, `${kind}_seconds`) }));
}

/**
 * The hottest first.
 * @param {ViewRow[]} rows
 * @param {number[]} edges of the bins
 * @returns {Curve[]}
 */
function functionCurves(rows, edges) {
    /** @type {Map<Func, Curve>} */
    const curves = new Map();
    for (const { cells } of rows) {
        const func = functionsByName.get(String(cells.function)) || rootPath.func;
        const curve = curves.get(func) || { func, values: edges.slice(1).fill(0) };
        curve.values[edges.indexOf(Number(cells.start_seconds))] +=
            Number(cells.self_seconds) - Number(cells.apart_seconds);
        curves.set(func, curve);
    }
    return [...curves.values()].sort((a, b) => b.func.self - a.func.self);
}

/**
 * Labels and charts in turn. The functions share one scale.
 * @param {Layer[]} layers
 * @param {Curve[]} curves
 * @param {number[]} bytes
 * @param {ViewRow[]} bins
 */
function runCharts(layers, curves, bytes, bins) {
    const full = Math.max(...stackHeights(layers));
    const charted = curves.slice(0, CHARTED_FUNCTIONS);
    const highest = Math.max(...charted.flatMap(({ values }) => values));
    const most = Math.max(...bytes);
    const memory = most === 0 ? [] : [
        el("span", {}, `Memory, to ${bins[bytes.indexOf(most)].shown.resident_bytes}`),
        stackedChart([{ kind: "outside", values: bytes }], most)];
    return [
        el("span", {}, "All work"), stackedChart(layers, full),
        ...charted.flatMap(({ func, values }) =>
            [functionLink(func), stackedChart([{ kind: func.kind, values }], highest)]),
        ...memory,
    ];
}

/**
 * @param {ViewRow[]} rows each rank's bins in turn
 * @param {number} bins
 */
function rankCharts(rows, bins) {
    const ranks = Array.from({ length: rows.length / bins }, (_, i) =>
        activityLayers(rows.slice(i * bins, (i + 1) * bins)));
    const full = Math.max(...ranks.flatMap(stackHeights));
    return ranks.length < 2 ? [] : ranks.flatMap((layers, i) =>
        [el("span", {}, `Rank ${rows[i * bins].cells.rank}`), stackedChart(layers, full)]);
}

/**
 * Keeps the period in the address, on the charts, and on two sliders that serve the keyboard.
 * @param {HTMLElement} charts
 * @param {number[]} edges
 * @param {(period: Period) => void} describe
 */
function periodControls(charts, edges, describe) {
    const bins = edges.length - 1;
    const [from, to] = [0, 1].map(() => el("input", { type: "range", max: String(bins) }));
    /** @param {Period} period */
    const choose = ([first, end], isFinal = true) => {
        [from.value, to.value] = [String(first), String(end)];
        from.setAttribute("aria-valuetext", timeText(edges[first]));
        to.setAttribute("aria-valuetext", timeText(edges[end]));
        charts.style.cssText = `--from: ${100 * first / bins}%; --to: ${100 * end / bins}%`;
        describe([first, end]);
        if (isFinal) {
            remember("period", end - first < bins ? `${first}-${end}` : "");
        }
    };
    from.addEventListener("input", () =>
        choose([Math.min(from.valueAsNumber, to.valueAsNumber - 1), to.valueAsNumber]));
    to.addEventListener("input", () =>
        choose([from.valueAsNumber, Math.max(from.valueAsNumber + 1, to.valueAsNumber)]));
    followDrags(charts, bins, choose);

    const [first, end] = setting("period").split("-").map(Number);
    choose(first in edges && end in edges && first < end ? [first, end] : [0, bins], false);
    return el("div", { class: "toolbar" }, el("label", {}, "From ", from),
        el("label", {}, "To ", to), button("Whole run", () => choose([0, bins])));
}

/**
 * @param {Period} period
 * @param {number[]} edges
 * @param {Curve[]} curves
 * @param {number[]} work in each bin
 */
function periodDetails([first, end], edges, curves, work) {
    /** @param {number[]} values */
    const within = (values) => values.slice(first, end).reduce((sum, ns) => sum + ns, 0);
    const whole = within(work);
    const rows = curves.map(({ func, values }) => ({ func, ns: within(values) }))
        .filter(({ func, ns }) => ns >= 1 && func !== rootPath.func)
        .sort((a, b) => b.ns - a.ns).slice(0, PERIOD_FUNCTIONS);
    /** @type {Column<typeof rows[0]>[]} */
    const columns = [
        functionColumn("Function", ({ func }) => func),
        shareColumn("Self %", ({ ns }) => ns, ({ func }) => func.kind, whole),
        numberColumn("Self", ({ ns }) => ns, timeText),
    ];
    const [from, to] = [first, end].map((edge) => Number((edges[edge] / 1e9).toPrecision(6)));
    return [
        el("h2", {}, `From ${timeText(edges[first])} to ${timeText(edges[end])}`),
        rows.length > 0 ? new Table(columns, rows).element : el("p", {}, "No function was busy."),
        help(`Of ${timeText(whole)} of work on all threads. A short period has few samples. `,
            "For all functions, or any other view of this period: ",
            el("code", {}, `prof-report --from ${from} --to ${to}`)),
    ];
}

/**
 * @param {ViewTable} loop
 * @param {ViewRow[]} steps
 */
function mainLoopCard(loop, steps) {
    const values = valuesOf(steps, "seconds");
    const most = Math.max(...values);
    const count = Number(loop.rows[0].cells.steps);
    return card("Main loop", new Table(viewColumns(loop, "compute"), loop.rows).element,
        stackedChart([{ kind: "compute", values }], most),
        help(count > steps.length ? `The time of ${steps.length} steps at even distances` :
            "The time of each step", `, up to ${timeText(most)}.`));
}
