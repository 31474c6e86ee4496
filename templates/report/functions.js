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
    const perCall = `${func.mark === "≥" ? "≤ " : ""}${timeText(func.total / func.calls)}`;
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
        ...edgeTable("Callers", profile.edges.filter((edge) => edge[1] === func.index), 0),
        ...edgeTable("Callees", profile.edges.filter((edge) => edge[0] === func.index), 1),
    ];
}

/**
 * @param {string} title
 * @param {Profile["edges"]} edges
 * @param {0 | 1} end the one that a row is named after
 */
function edgeTable(title, edges, end) {
    const rows = edges.map((edge) =>
        ({ func: functions[edge[end]], calls: edge[2], mark: edge[3], total: edge[4] }));
    /** @type {Column<typeof rows[0]>[]} */
    const columns = [
        functionColumn("Function", (edge) => edge.func),
        shareColumn("Time %", (edge) => edge.total, (edge) => edge.func.kind),
        numberColumn("Time", (edge) => edge.total, timeText),
        callsColumn,
    ];
    const table = new Table(columns, rows, "Time").element;
    table.id = title.toLowerCase();
    return [el("h3", {}, title), rows.length > 0 ? table : help("None.")];
}
