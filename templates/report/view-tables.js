// Shows the tables of prof-report's own views, each column as its type says.
"use strict";

/** @type {Record<string, (value: number) => string>} */
const NUMBER_FORMATS = {
    id: String,
    line: String,
    count: countText,
    bytes: String,
    time: timeText,
    share: (percent) => percentText(percent, 100),
    real: (value) => value.toLocaleString("en-US", { maximumFractionDigits: 1 }),
    flag: (value) => value ? "yes" : "no",
};

/** @type {Map<string, Func>} The hottest function of each name. */
const functionsByName = new Map(
    [...functions, ...[...hottest].reverse()].map((func) => [func.name, func]));

/** @param {string} name */
function tablesView(name) {
    const kind = /** @type {Kind} */ (name in KIND_LABELS ? name : "compute");
    const section = byId(`${name}-view`);
    for (const table of viewTables(name)) {
        const sorted = table.columns.find((column) => column.name === table.sort);
        const columns = viewColumns(table, kind);
        section.append(card(table.title || section.getAttribute("aria-label") || "",
            new Table(columns, table.rows, sorted && headingText(sorted.heading)).element,
            ...table.notes.map((note) => help(note))));
    }
}

/** @param {string} text as in the terminal, such as "time%" */
function headingText(text) {
    return text.charAt(0).toUpperCase() + text.slice(1).replace(/\b%/, " %");
}

/**
 * A number with its mark, or `missing` if it was not measured.
 * @param {ViewRow} row
 * @param {{name: string, type: string}} column
 */
function markedNumber({ cells, marks, shown }, { name, type }, missing = "–") {
    const mark = marks[name] ? `${marks[name]} ` : "";
    const text = shown[name] || NUMBER_FORMATS[type](Number(cells[name]));
    return name in cells ? mark + text : missing;
}

/** @param {ViewRow} row */
function placeOf({ cells }) {
    return { file: String(cells.file || ""), line: Number(cells.line || 0) };
}

/**
 * @param {ViewRow} row
 * @param {{name: string, type: string}} column
 */
function textCell(row, { name, type }) {
    const text = String(row.cells[name] || "");
    const func = type === "name" && functionsByName.get(text);
    if (func) {
        return functionLink(func);
    }
    const isPlace = name === "file" && "line" in row.cells;
    const href = isPlace && sourceAddress(placeOf(row));
    const short = row.shown[name] || text;
    const label = keepingEnd(isPlace ? placeText(placeOf(row)) : short);
    return href ? el("a", { href, title: text }, label) :
        el("span", { title: text, class: type === "name" ? "function" : "" }, label);
}

/**
 * The columns that have a heading: texts first, and the first of them indented.
 * @param {ViewTable} table
 * @param {Kind} kind
 * @returns {Column<ViewRow>[]}
 */
function viewColumns(table, kind) {
    const shown = table.columns.filter(({ heading, type }) => heading && type !== "line");
    /** @type {Column<ViewRow>[]} */
    const texts = shown.filter(({ type }) => !(type in NUMBER_FORMATS)).map((column, i) => ({
        title: headingText(column.heading),
        style: "name",
        key: (row) => String(row.cells[column.name]),
        cell: (row) => indented(i === 0 ? row.indent : 0, textCell(row, column)),
    }));
    /** @type {Column<ViewRow>[]} */
    const numbers = shown.filter(({ type }) => type in NUMBER_FORMATS).map((column) => ({
        title: headingText(column.heading),
        style: column.type === "share" ? "share" : "number",
        key: (row) => Number(row.cells[column.name] || 0),
        cell: (row) => column.type === "share" && column.name in row.cells ?
            shareBar(Number(row.cells[column.name]), kind) : markedNumber(row, column),
    }));
    return [...texts, ...numbers];
}
