// The loops, nested at first, to sort and to filter.
"use strict";

const [loopTable] = viewTables("loops");

/** @type {{name: string, label: string, passes: (row: ViewRow) => boolean}[]} */
const LOOP_FILTERS = [
    { name: "innermost", label: "Innermost only", passes: ({ cells }) => Boolean(cells.innermost) },
    { name: "working", label: "Without those that mostly make calls", passes: doesOwnWork },
];

/**
 * A loop's time includes its calls, so those that merely drive the program look the hottest.
 * @param {ViewRow} row
 */
function doesOwnWork({ cells }) {
    const func = functionsByName.get(String(cells.function));
    return !func || func.own >= Number(cells.seconds) / 2;
}

function loopsView() {
    /** @type {Table<ViewRow>} */
    const table = new Table(loopColumns(() => table.isNested), [], { id: "loops" });
    const matches = el("span", { class: "muted", role: "status" });
    const filter = () => {
        const wanted = searchFor(setting("loops.search"));
        const chosen = LOOP_FILTERS.filter(({ name }) => setting(name));
        const rows = loopTable.rows.filter((row) => chosen.every(({ passes }) => passes(row)) &&
            wanted({ ...placeOf(row), name: String(row.cells.function), short: shortName(row) }));
        const isWhole = rows.length === loopTable.rows.length;
        matches.textContent = plural(rows.length, "loop");
        table.setRows(rows, isWhole ? undefined : "Time");
    };
    filter();

    const timedButNotEntered = loopTable.rows.some(({ cells }) =>
        cells.entries === 0 && cells.seconds);
    byId("loops-view").replaceChildren(card("Loops",
        el("div", { class: "toolbar" },
            searchBox("loops.search", "Filter by function, or by file.c", filter),
            ...LOOP_FILTERS.map(({ name, label }) => checkBox(name, label, filter)), matches),
        help("A loop's time includes the loops in it and all that it calls. " +
            "An innermost loop has no other in it."),
        ...loopTable.notes.map((note) => help(note)),
        help(timedButNotEntered ? "Time is sampled by line, so a loop with 0 entries can have " +
            "some: that of its first test, or of other code that has its line numbers." : ""),
        table.element));
}

/**
 * @param {() => boolean} isNested
 * @returns {Column<ViewRow>[]}
 */
function loopColumns(isNested) {
    const [, ...others] = viewColumns(loopTable, "compute");
    /** @type {Column<ViewRow>} */
    const place = {
        title: "Loop",
        style: "name",
        key: (row) => `${row.cells.file}:${String(row.cells.line).padStart(9)}`,
        cell: (row) => indented(isNested() ? row.indent : 0,
            textCell(row, { name: "file", type: "source" }),
            row.cells.innermost ? tag("innermost") : "",
            el("div", { class: "remark" }, row.cells.seconds ? remarkText(row) : "")),
    };
    return [place, ...others];
}

/**
 * What the compiler made of the loop on this row.
 * @param {ViewRow} row
 */
function remarkText({ cells }) {
    return [cells.form, cells.remark].filter(Boolean).join(", ");
}
