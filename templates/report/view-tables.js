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
    real: (value) => value < 100 ? value.toFixed(2) : countText(value),
    flag: (value) => value ? "yes" : "no",
};

/** @type {Map<string, Func>} The hottest function of each name. */
const functionsByName = new Map(
    [...functions, ...[...hottest].reverse()].map((func) => [func.name, func]));

const VIEW_TABLE_ROWS = 15;

/**
 * A card for each table of a view. The address "#NAME" leads to the first.
 * @param {string} name
 */
function viewCards(name) {
    const kind = /** @type {Kind} */ (name in KIND_LABELS ? name : "compute");
    return viewTables(name).map((table, i) => {
        const sorted = table.columns.find((column) => column.name === table.sort);
        const options = {
            id: sorted && `${name}.${i}`,
            sortedBy: sorted && sorted.type !== "id" ? headingText(sorted.heading) : undefined,
            pageRows: VIEW_TABLE_ROWS,
        };
        const title = [profile.views[name].title, table.title.replace(/:$/, "")];
        return el("div", { id: `${name}-part${i || ""}`, class: "card", tabindex: "-1" },
            el("h2", {}, title.filter(Boolean).join(" · ")),
            new Table(viewColumns(table, kind), table.rows, options).element,
            ...table.notes.map((note) => help(note)));
    });
}

/** @param {ViewRow} row one with a function */
function shortName({ cells, shown }) {
    const func = functionsByName.get(String(cells.function));
    return func ? func.short : shown.function || String(cells.function);
}

/** @param {string} text as in the terminal, such as "time%" */
function headingText(text) {
    return text.charAt(0).toUpperCase() + text.slice(1).replace(/\b%/, " %");
}

/**
 * A rough 0 is no value: it only says that no sample fell there.
 * @param {ViewRow} row
 * @param {string} column
 */
function hasValue({ cells, marks }, column) {
    return column in cells && !(cells[column] === 0 && marks[column] === "~");
}

/**
 * A number with its mark, or `missing` if it was not measured.
 * @param {ViewRow} row
 * @param {{name: string, type: string}} column
 */
function markedNumber(row, { name, type }, missing = "–") {
    const { cells, marks, shown } = row;
    const mark = marks[name] ? `${marks[name]} ` : "";
    const text = shown[name] || NUMBER_FORMATS[type](Number(cells[name]));
    return hasValue(row, name) ? mark + text : missing;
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
        return taggedLink(func);
    }
    const isPlace = name === "file" && "line" in row.cells;
    const href = isPlace && lineAddress(placeOf(row));
    const short = row.shown[name] || text;
    const label = isPlace ? keepingEnd(placeText(placeOf(row))) :
        type === "text" ? short : keepingEnd(short);
    return href ? el("a", { href, title: text }, label) :
        el("span", { title: text, class: type === "name" ? "function" : "" }, label);
}

/**
 * The columns that have a heading and some value: texts first, and the first of them indented.
 * @param {ViewTable} table
 * @param {Kind} kind
 * @returns {Column<ViewRow>[]}
 */
function viewColumns(table, kind) {
    const shown = table.columns.filter(({ name, heading, type }) =>
        heading && type !== "line" && table.rows.some(({ cells }) => name in cells));
    /** @type {Column<ViewRow>[]} */
    const texts = shown.filter(({ type }) => !(type in NUMBER_FORMATS)).map((column, i) => ({
        title: headingText(column.heading),
        style: "name",
        key: (row) => String(row.cells[column.name]),
        cell: (row) => column.name in row.cells ?
            indented(i === 0 ? row.indent : 0, textCell(row, column)) : "",
    }));
    /** @type {Column<ViewRow>[]} */
    const numbers = shown.filter(({ type }) => type in NUMBER_FORMATS).map((column) => ({
        title: headingText(column.heading),
        style: column.type === "share" ? "share" : "number",
        key: (row) => Number(row.cells[column.name] || 0),
        cell: (row) => column.type === "share" && hasValue(row, column.name) ?
            shareBar(Number(row.cells[column.name]), kind, row.marks[column.name]) :
            markedNumber(row, column),
    }));
    return [...texts, ...numbers];
}
