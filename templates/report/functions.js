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

/** @param {number} index */
function functionsView(index) {
    const func = functions[index] || hottest[0] || rootPath.func;
    const href = `#functions/${func.index}`;
    const all = rootPath.self > 0 ? functions : functions.slice(1);
    const table = new Table(Object.values(functionColumns), [], { id: "functions" });
    const list = el("div", { id: "function-table" }, table.element);
    const matches = el("span", { id: "function-matches", class: "muted", role: "status" });
    const filter = () => {
        const text = setting("functions.search");
        table.setRows(text ? all.filter(searchFor(text)) : all, "Self");
        list.classList.toggle("by-file", namesFile(text));
        matches.textContent = text && plural(table.rows.length, "function");
        markCurrent(list, href);
    };
    filter();

    const box = searchBox("functions.search", "Filter by name, or by file.c", filter);
    const panel = el("aside",
        { id: "function-details", class: "card", tabindex: "-1", "aria-label": func.short },
        ...functionDetails(func));
    panel.addEventListener("keydown", ({ key }) => {
        const link = list.querySelector("[aria-current=true]");
        if (key === "Escape") {
            (link instanceof HTMLElement ? link : box).focus();
        }
    });
    byId("functions-view").replaceChildren(
        el("div", { class: "card" },
            el("div", { class: "toolbar" }, box, matches), list, marksHelp(all)),
        panel);
    return functions[index] && panel;
}

/**
 * @param {Func} func
 * @returns {Child[]}
 */
function functionDetails(func) {
    const own = paths.filter((path) => path.func === func);
    const longest = own.reduce((best, path) => path.total > best.total ? path : best, own[0]);
    const links = longest ? [el("a", { href: `#flame/${longest.index}` }, "Flame graph")] : [];
    const source = hottestLineAddress(func);
    if (source) {
        links.push(el("a", { href: source }, "Source"));
    }
    const perCall = `${func.mark === "≥" ? "≤ " : ""}${timeText(func.total / func.calls)}`;
    const counted = [figure("Calls", callsText(func)), figure("Per call", perCall)];
    return [
        el("h2", { class: "function" }, func.name),
        el("p", { class: "muted" }, func.line ? `${func.file}:${func.line}` : func.file),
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
    const rows = edges.map((edge) => {
        const [, , calls, mark, total, recursive] = edge;
        return { func: functions[edge[end]], calls, mark, total, recursive };
    });
    /** @type {Column<typeof rows[0]>[]} */
    const columns = [
        functionColumn("Function", (edge) => edge.func),
        shareColumn("Time %", (edge) => edge.total, (edge) => edge.func.kind),
        {
            title: "Time",
            style: "number",
            key: (edge) => edge.total,
            cell: (edge) => edge.recursive ? "recursive" : timeText(edge.total),
        },
        callsColumn,
    ];
    const id = title.toLowerCase();
    const table = new Table(columns, rows, { id, sortedBy: "Time" }).element;
    table.id = id;
    return [
        el("h3", {}, title),
        rows.length > 0 ? table : help("None."),
        estimatesHelp(rows),
        help(rows.some((edge) => edge.recursive) ?
            "A recursive call shows no time, because the outer call's time includes it." : ""),
    ];
}
