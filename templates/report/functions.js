// The table of functions, and the chosen one's callers and callees.
"use strict";

/** @type {Record<string, Column<Func>>} */
const functionColumns = {
    name: functionColumn("Function", (func) => func),
    selfShare: shareColumn("Self %", (func) => func.self, (func) => func.kind),
    self: { title: "Self", style: "number", key: (func) => func.self, cell: selfText },
    total: numberColumn("Total", (func) => func.total, timeText),
    calls: callsColumn,
    place: {
        title: "Source",
        style: "place",
        key: placeText,
        cell: (func) => el("span", { title: func.file }, placeText(func)),
    },
};

/** @param {Func} func */
function selfText(func) {
    return `${func.rough ? "~ " : ""}${timeText(func.self)}`;
}

/** @returns {View} */
function functionsView() {
    const all = rootPath.self > 0 ? functions : functions.slice(1);
    const table = new Table(Object.values(functionColumns), all, "Self");
    byId("function-table").append(table.element, marksHelp(all));

    const box = /** @type {HTMLInputElement} */ (byId("function-search"));
    box.addEventListener("input", () => {
        table.setRows(box.value ? functionsMatching(box.value) : all);
        byId("function-matches").textContent = box.value && plural(table.rows.length, "function");
    });

    return (index) => {
        const func = functions[index] || hottest[0] || rootPath.func;
        const panel = byId("function-details");
        const hadFocus = panel.contains(document.activeElement);
        panel.replaceChildren(...functionDetails(func));
        markCurrent(table.element, `#functions/${func.index}`);
        if (hadFocus) {
            panel.focus();
        } else if (functions[index]) {
            panel.scrollIntoView({ block: "nearest" });
        }
    };
}

/**
 * @param {Func} func
 * @returns {Child[]}
 */
function functionDetails(func) {
    const own = paths.filter((path) => path.func === func);
    const longest = own.reduce((best, path) => path.total > best.total ? path : best);
    const links = [el("a", { href: `#flame/${longest.index}` }, "Flame graph")];
    const source = sourceAddress(func);
    if (source) {
        links.push(el("a", { href: source }, "Source"));
    }
    const perCall = `${func.atLeast ? "≤ " : ""}${timeText(func.total / func.calls)}`;
    const counted = [figure("Calls", callsText(func)), figure("Per call", perCall)];
    return [
        el("h2", { class: "function" }, func.name),
        el("p", { class: "muted" }, func.file ? `${func.file}:${func.line}` : ""),
        el("p", { class: "links" }, ...links),
        el("dl", {},
            figure("Self", `${selfText(func)} (${percentText(func.self, rootPath.total)})`),
            figure("Total", `${timeText(func.total)} (${percentText(func.total, rootPath.total)})`),
            ...(func.calls > 0 ? counted : [])),
        marksHelp([func]),
        ...edgeTable("Callers", own, (path) => path.parent && path.parent.func),
        ...edgeTable("Callees", own.flatMap((path) => path.children), (path) => path.func),
    ];
}

/**
 * Sums calls by the function at their other end.
 * @param {string} title
 * @param {Path[]} calls
 * @param {(path: Path) => Func | null} otherEnd
 */
function edgeTable(title, calls, otherEnd) {
    /** @typedef {{func: Func, calls: number, atLeast: boolean, total: number}} Edge */
    /** @type {Map<Func, Edge>} */
    const edges = new Map();
    for (const path of calls) {
        const func = otherEnd(path);
        if (func) {
            const edge = edges.get(func) || { func, calls: 0, atLeast: false, total: 0 };
            edge.calls += path.calls;
            edge.atLeast = edge.atLeast || path.atLeast;
            edge.total += path.total;
            edges.set(func, edge);
        }
    }
    /** @type {Column<Edge>[]} */
    const columns = [
        functionColumn("Function", (edge) => edge.func),
        shareColumn("Time %", (edge) => edge.total, (edge) => edge.func.kind),
        numberColumn("Time", (edge) => edge.total, timeText),
        callsColumn,
    ];
    const table = new Table(columns, [...edges.values()], "Time").element;
    table.id = title.toLowerCase();
    return [el("h3", {}, title), edges.size > 0 ? table : help("None.")];
}
