// The first view: why is the run slow, and where did the time go?
"use strict";

const SUMMARY_ROWS = 8;
const NOTICES_IN_VIEW = 3;

function summaryView() {
    const imbalances = profile.heatMaps.length > 0 ? profile.heatMaps[0].worst : [];
    byId("summary-view").replaceChildren(
        noticeList(),
        findingsCard(),
        el("div", { class: "card" },
            el("p", { id: "verdict" }, ...headline()),
            el("dl", { id: "figures" }, ...runFigures(imbalances[0])),
            ...splitBar(),
            ...profile.summary.slice(2).map((line) => help(line))),
        el("div", { id: "highlights", class: "columns" },
            hottestCard(), ...loopsCard(), ...imbalanceCard(imbalances), ...hotPathCard()));
}

function noticeList() {
    const items = profile.notices.map(({ text, isAdvice }) =>
        el("li", { class: isAdvice ? "muted" : "" }, text));
    const rest = items.splice(NOTICES_IN_VIEW);
    if (rest.length > 0) {
        items.push(el("li", {}, el("details", {},
            el("summary", {}, plural(rest.length, "more notice")), el("ul", {}, ...rest))));
    }
    return el("ul", { id: "notices" }, ...items);
}

/**
 * It names work that can be improved. Time in MPI or a wait only shows that others were slow.
 * @returns {Child[]}
 */
function headline() {
    const ranked = hottest.filter((func) => func !== rootPath.func);
    if (ranked.length === 0) {
        return ["No time was measured in any function."];
    }
    const first = ranked.find(({ kind }) => kind !== "mpi" && kind !== "wait") || ranked[0];
    const share = el("b", {}, percentText(first.self, rootPath.total));
    const words = [share, " of the time went to ", functionLink(first), "."];

    const { topCount, topTime } = profile.ranking;
    const computing = ranked.find((func) => func.kind === "compute");
    if (computing && computing !== first) {
        words.push(" The program's own hottest function is ", functionLink(computing),
            `, with ${percentText(computing.self, rootPath.total)}.`);
    } else if (first !== ranked[0]) {
        words.push(` Another ${percentText(ranked[0].self, rootPath.total)} passed in `,
            functionLink(ranked[0]), ".");
    } else if (topCount > 1) {
        words.push(` The top ${topCount} functions took ${percentText(topTime, rootPath.total)}.`);
    }
    if (hottest[0] === rootPath.func) {
        words.push(` ${percentText(rootPath.self, rootPath.total)} passed outside all functions.`);
    }
    return words;
}

/** @param {HeatRow | undefined} worst */
function runFigures(worst) {
    const { wall, ranks, processes, threads, light, overheadPercent } = profile.run;
    const calls = functions.slice(1).reduce((sum, func) => sum + func.calls, 0);
    // A program that was only sampled has counts of just its MPI, I/O and waiting calls.
    const isCounted = functions.slice(1).some((func) => func.kind === "compute" && func.calls > 0);
    const mark = functions.some((func) => func.mark === "≥") ? "≥" : "";
    const lanes = threads > ranks ? "threads" : "ranks";
    /** @type {[boolean, string, string][]} */
    const figures = [
        [true, "Wall time", timeText(wall)],
        [threads > 1, `Summed over ${lanes}`, timeText(rootPath.total)],
        [ranks > 1, "MPI ranks", countText(ranks)],
        [processes > ranks, "Processes", countText(processes)],
        [threads > processes, "Threads", countText(threads)],
        [true, "Functions", countText(functions.length - 1)],
        [isCounted, "Calls", callsText({ calls, mark })],
        [worst !== undefined, "Worst imbalance", worst ? excessText(worst) : ""],
        [true, "In the profiler", percentText(overheadPercent, 100)],
        [light, "Mode", "Light"],
    ];
    return figures.filter(([shown]) => shown).map(([, label, value]) => figure(label, value));
}

/** @param {HeatRow} row */
function excessText({ excess, rough }) {
    return `${rough ? "~ " : ""}+${timeText(excess)}`;
}

function splitBar() {
    const sum = rootPath.total;
    const bar = el("div", { id: "split", "aria-hidden": "true" });
    const legend = el("ul", { id: "split-legend", class: "legend" });
    for (const [kind, ns] of /** @type {[Kind, number][]} */ (Object.entries(profile.split))) {
        if (ns > 0) {
            bar.append(el("div", { class: kind, style: `flex: ${100 * ns / sum}` }));
        }
        if (ns > (kind === "outside" ? sum / 1000 : 0)) {
            legend.append(legendItem(kind, " ", el("b", {}, percentText(ns, sum)),
                " ", el("span", { class: "muted" }, timeText(ns))));
        }
    }
    return [bar, legend];
}

function hottestCard() {
    const shown = hottest.slice(0, SUMMARY_ROWS);
    const { name, selfShare, self } = functionColumns;
    const table = new Table([name, selfShare, self, callsColumn], shown);
    return card("Hottest functions", table.element, marksHelp(shown));
}

function loopsCard() {
    const timed = (loopTable ? loopTable.rows : []).filter(({ cells }) =>
        cells.innermost && cells.seconds);
    const working = timed.filter(doesOwnWork);
    const shown = (working.length > 0 ? working : timed)
        .sort((a, b) => Number(b.cells.seconds) - Number(a.cells.seconds)).slice(0, SUMMARY_ROWS)
        .map((row) => ({ ...row, indent: 0 }));
    if (shown.length === 0) {
        return [];
    }
    const leftOut = working.length > 0 && working.length < timed.length;
    const columns = loopTable.columns.filter(({ type }) => type !== "count" && type !== "real");
    return [card("Hottest innermost loops",
        new Table(viewColumns({ ...loopTable, columns }, "compute"), shown).element,
        help(leftOut ? "Without those that mostly make calls. " : "",
            el("a", { href: "#loops" }, "Show all loops")))];
}

function hotPathCard() {
    const chain = lineage(paths[profile.hotPath]).slice(1);
    const shown = chain.slice(-SUMMARY_ROWS);
    /** @type {Column<Path>[]} */
    const columns = [
        {
            title: "Function",
            style: "name",
            cell: (path) => indented(path.depth - shown[0].depth, taggedLink(path.func)),
        },
        shareColumn("Total %", (path) => path.total, (path) => path.func.kind),
        numberColumn("Total", (path) => path.total, timeText),
        callsColumn,
    ];
    const hidden = chain.length - shown.length;
    return chain.length < 2 ? [] : [card("Hottest call path", new Table(columns, shown).element,
        estimatesHelp(shown),
        help(hidden > 0 ? `Below ${plural(hidden, "more caller")}. ` : "",
            el("a", { href: `#flame/${shown[0].index}` }, "Show it in the flame graph")))];
}

/** @param {HeatRow[]} imbalances */
function imbalanceCard(imbalances) {
    if (imbalances.length === 0) {
        return [];
    }
    const { lane } = profile.heatMaps[0];
    /** @type {Column<HeatRow>[]} */
    const columns = [
        functionColumn("Function", ({ func }) => functions[func]),
        numberColumn("Mean", ({ mean }) => mean, timeText),
        numberColumn("Max", ({ max }) => max, timeText),
        { title: "Excess", style: "number", cell: excessText },
        { title: "Slowest", style: "number", cell: ({ slowest }) => `${lane} ${slowest}` },
    ];
    return [card("Worst imbalance", new Table(columns, imbalances).element,
        help(`Self time per ${lane}. `,
            imbalances.some(({ rough }) => rough) ? "~ Sampling alone could cause this. " : "",
            el("a", { href: "#parallel" }, "Show the heat map")))];
}
