// The first view: where did the time go?
"use strict";

const SUMMARY_ROWS = 8;
const NOTICES_IN_VIEW = 3;

function summaryView() {
    const imbalances = profile.heatMaps.length > 0 ? profile.heatMaps[0].worst : [];
    fillNotices();
    byId("verdict").append(...verdict());
    fillFigures(imbalances[0]);
    fillSplit();
    byId("split-legend").after(...profile.summary.slice(2).map((line) => help(line)));
    byId("highlights").append(
        hottestCard(), ...loopsCard(), ...imbalanceCard(imbalances), ...hotPathCard());
}

function fillNotices() {
    const items = profile.notices.map(({ text, isAdvice }) =>
        el("li", { class: isAdvice ? "muted" : "" }, text));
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

    const { topCount, topTime } = profile.ranking;
    const computing = ranked.find((func) => func.kind === "compute");
    if (computing && computing !== ranked[0]) {
        words.push(" The program's own hottest function is ", functionLink(computing),
            `, with ${percentText(computing.self, rootPath.total)}.`);
    } else if (topCount > 1) {
        words.push(` The top ${topCount} functions took ${percentText(topTime, rootPath.total)}.`);
    }
    if (hottest[0] === rootPath.func) {
        words.push(` ${percentText(rootPath.self, rootPath.total)} passed outside all functions.`);
    }
    return words;
}

/** @param {HeatRow | undefined} worst */
function fillFigures(worst) {
    const { wall, ranks, processes, threads, light, overheadPercent } = profile.run;
    const calls = functions.slice(1).reduce((sum, func) => sum + func.calls, 0);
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
        [true, "Calls", callsText({ calls, mark })],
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
        return !func || func.own >= Number(cells.seconds) / 2;
    });
    const shown = (working.length > 0 ? working : nests).slice(0, SUMMARY_ROWS);
    const leftOut = working.length > 0 && working.length < nests.length;
    const columns = table.columns.filter(({ type }) => type !== "count" && type !== "real");
    return shown.length === 0 ? [] : [card("Hottest loop nests",
        new Table(viewColumns({ ...table, columns }, "compute"), shown).element,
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
        {
            title: "Excess",
            style: "number",
            cell: ({ excess, rough }) => `${rough ? "~ " : ""}+${timeText(excess)}`,
        },
        { title: "Slowest", style: "number", cell: ({ slowest }) => `${lane} ${slowest}` },
    ];
    return [card("Worst imbalance", new Table(columns, imbalances).element,
        help(`Self time per ${lane}. `,
            imbalances.some(({ rough }) => rough) ? "~ Sampling alone could cause this. " : "",
            el("a", { href: "#parallel" }, "Show the heat map")))];
}
