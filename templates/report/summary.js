// The first view: where did the time go?
"use strict";

const SUMMARY_ROWS = 8;
const NOTICES_IN_VIEW = 3;

/** @typedef {{func: Func, row: HeatRow, excess: number}} Imbalance */

function summaryView() {
    const imbalances = profile.heatMaps.length > 0 ? findImbalances(profile.heatMaps[0]) : [];
    fillNotices();
    byId("verdict").append(...verdict());
    fillFigures(imbalances[0]);
    fillSplit();
    byId("highlights").append(
        hottestCard(), ...loopsCard(), ...imbalanceCard(imbalances), ...hotPathCard());
}

function fillNotices() {
    const items = profile.notices.map((notice) => el("li", {}, notice));
    const rest = items.splice(NOTICES_IN_VIEW);
    byId("notices").append(...items);
    if (rest.length > 0) {
        byId("notices").append(el("li", {}, el("details", {},
            el("summary", {}, plural(rest.length, "more notice")), el("ul", {}, ...rest))));
    }
}

/** @returns {Child[]} */
function verdict() {
    const ranked = hottest.filter((func) => func !== rootPath.func);
    if (ranked.length === 0) {
        return ["No time was measured in any instrumented function."];
    }
    const share = el("b", {}, percentText(ranked[0].self, rootPath.total));
    const words = [share, " of the time went to ", functionLink(ranked[0]), "."];

    let sum = 0;
    const most = 1 + ranked.findIndex((func) => (sum += func.self) >= 0.8 * rootPath.total);
    const computing = ranked.find((func) => func.kind === "compute");
    if (computing && computing !== ranked[0]) {
        words.push(" The program's own hottest function is ", functionLink(computing),
            `, with ${percentText(computing.self, rootPath.total)}.`);
    } else if (most > 1) {
        words.push(` The top ${most} functions took ${percentText(sum, rootPath.total)}.`);
    }
    if (hottest[0] === rootPath.func) {
        words.push(` ${percentText(rootPath.self, rootPath.total)} passed outside all functions.`);
    }
    return words;
}

/** @param {Imbalance | undefined} worst */
function fillFigures(worst) {
    const { wall, ranks, processes, threads, light, overheadPercent } = profile.run;
    const calls = functions.slice(1).reduce((sum, func) => sum + func.calls, 0);
    const atLeast = functions.some((func) => func.atLeast);
    const lanes = threads > ranks ? "threads" : "ranks";
    /** @type {[boolean, string, string][]} */
    const figures = [
        [true, "Wall time", timeText(wall)],
        [threads > 1, `Summed over ${lanes}`, timeText(rootPath.total)],
        [ranks > 1, "MPI ranks", countText(ranks)],
        [processes > ranks, "Processes", countText(processes)],
        [threads > processes, "Threads", countText(threads)],
        [true, "Functions", countText(functions.length - 1)],
        [true, "Calls", callsText({ calls, atLeast })],
        [worst !== undefined, "Worst imbalance", worst ? `+${timeText(worst.excess)}` : ""],
        [true, "In the profiler", percentText(overheadPercent, 100)],
        [light, "Mode", "Light"],
    ];
    byId("figures").append(
        ...figures.filter(([shown]) => shown).map(([, label, value]) => figure(label, value)));
}

function fillSplit() {
    const sum = rootPath.total;
    for (const [kind, ns] of /** @type {[Kind, number][]} */ (Object.entries(profile.split))) {
        if (ns > 0) {
            byId("split").append(el("div", { class: kind, style: `flex: ${100 * ns / sum}` }));
        }
        if (ns > (kind === "outside" ? sum / 1000 : 0)) {
            byId("split-legend").append(legendItem(kind, " ", el("b", {}, percentText(ns, sum)),
                " ", el("span", { class: "muted" }, timeText(ns))));
        }
    }
}

function hottestCard() {
    const shown = hottest.slice(0, SUMMARY_ROWS);
    const { name, selfShare, self } = functionColumns;
    const table = new Table([name, selfShare, self, callsColumn], shown);
    return card("Hottest functions", table.element, marksHelp(shown));
}

function loopsCard() {
    const [table] = viewTables("loops");
    if (!table) {
        return [];
    }
    // A loop's time includes its calls, so those that merely drive the program would come first.
    const nests = table.rows.filter((row) => row.indent === 0 && row.cells.seconds);
    const working = nests.filter(({ cells }) => {
        const func = functionsByName.get(String(cells.function));
        return !func || func.self >= Number(cells.seconds) / 2;
    });
    const shown = (working.length > 0 ? working : nests).slice(0, SUMMARY_ROWS);
    const leftOut = working.length > 0 && working.length < nests.length;
    const columns = table.columns.filter(({ type }) => type !== "count" && type !== "real");
    return shown.length === 0 ? [] : [card("Hottest loop nests",
        new Table(viewColumns({ ...table, columns }, "compute"), shown).element,
        help(leftOut ? "Without those that mostly make calls. " : "",
            el("a", { href: "#loops" }, "Show all loops")))];
}

/** The chain of calls to the busiest callee at each step, until the time spreads out. */
function hotPath() {
    // Idle threads would otherwise lead it to where they wait.
    const busy = paths.map((path) => path.func.kind === "wait" ? 0 : path.self);
    for (const { index, parent } of [...paths].reverse()) {
        if (parent) {
            busy[parent.index] += busy[index];
        }
    }
    for (let end = rootPath; ;) {
        const enough = Math.max(end.self, busy[end.index] / 5);
        const [next] = end.children.filter((path) => busy[path.index] > enough)
            .sort((a, b) => busy[b.index] - busy[a.index]);
        if (!next) {
            return lineage(end).slice(1);
        }
        end = next;
    }
}

function hotPathCard() {
    const chain = hotPath();
    const shown = chain.slice(-SUMMARY_ROWS);
    /** @type {Column<Path>[]} */
    const columns = [
        {
            title: "Function",
            style: "name",
            cell: (path) => indented(path.depth - shown[0].depth, functionLink(path.func)),
        },
        shareColumn("Total %", (path) => path.total, (path) => path.func.kind),
        numberColumn("Total", (path) => path.total, timeText),
        callsColumn,
    ];
    const hidden = chain.length - shown.length;
    return chain.length < 2 ? [] : [card("Hottest call path", new Table(columns, shown).element,
        help(hidden > 0 ? `Below ${plural(hidden, "more caller")}. ` : "",
            el("a", { href: `#flame/${shown[0].index}` }, "Show it in the flame graph")))];
}

/**
 * By how much the slowest rank or thread exceeds the mean, worst first. Time in MPI, waiting
 * and idle time are left out: they are how the others pay for an imbalance, not its cause.
 * @param {HeatMap} map
 * @returns {Imbalance[]}
 */
function findImbalances(map) {
    return map.rows
        .map((row) => ({ func: functions[row.func], row, excess: row.max - row.mean }))
        .filter(({ func, excess }) =>
            excess > 0 && !func.rough && ["compute", "region", "io"].includes(func.kind))
        .sort((a, b) => b.excess - a.excess);
}

/** @param {Imbalance[]} imbalances */
function imbalanceCard(imbalances) {
    if (imbalances.length === 0) {
        return [];
    }
    const { lane } = profile.heatMaps[0];
    /** @type {Column<Imbalance>[]} */
    const columns = [
        functionColumn("Function", ({ func }) => func),
        numberColumn("Mean", ({ row }) => row.mean, timeText),
        numberColumn("Max", ({ row }) => row.max, timeText),
        numberColumn("Excess", ({ excess }) => excess, (ns) => `+${timeText(ns)}`),
        { title: "Slowest", style: "number", cell: ({ row }) => `${lane} ${row.slowest}` },
    ];
    return [card("Worst imbalance", new Table(columns, imbalances.slice(0, SUMMARY_ROWS)).element,
        help(`Self time per ${lane}, among the hottest functions. `,
            el("a", { href: "#parallel" }, "Show the heat map")))];
}
