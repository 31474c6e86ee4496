// The hot functions' source, with time and counts beside each line and a rail for each loop.
"use strict";

/**
 * @typedef {object} Listing one function's lines in one file
 * @property {string} name
 * @property {string} file
 * @property {number} time on these lines, without what they call
 * @property {ViewRow[]} rows
 */

const [sourceTable] = viewTables("source");
const listings = sourceTable ? splitIntoListings(sourceTable.rows) : [];

/** @param {ViewRow[]} rows */
function splitIntoListings(rows) {
    /** @type {Map<string, Listing>} */
    const found = new Map();
    for (const row of rows) {
        const { file } = placeOf(row);
        const name = String(row.cells.function);
        const listing = found.get(`${name}\n${file}`) || { name, file, time: 0, rows: [] };
        listing.time += ownTime(row);
        listing.rows.push(row);
        found.set(`${name}\n${file}`, listing);
    }
    return [...found.values()];
}

/** @param {ViewRow} row */
function lineTime(row) {
    return Number(row.cells.seconds || 0);
}

/** @param {ViewRow} row */
function ownTime(row) {
    return Number(row.cells.self_seconds || 0);
}

/**
 * A listing's index, or -1.
 * @param {{file: string, line: number}} place
 */
function listingWithLine({ file, line }) {
    return listings.findIndex((listing) =>
        listing.file === file && listing.rows.some((row) => row.cells.line === line));
}

/**
 * Empty if the page does not list the line.
 * @param {{file: string, line: number}} place
 */
function lineAddress(place) {
    const index = listingWithLine(place);
    return index < 0 ? "" : `#source/${index}/${place.line}`;
}

/**
 * Empty if the page does not list the function.
 * @param {Func} func
 */
function hottestLineAddress(func) {
    const named = listings.findIndex(({ name, file }) => name === func.name && file === func.file);
    const index = named < 0 ? listingWithLine(func) : named;
    return index < 0 ? "" : `#source/${index}`;
}

/**
 * The numbers of the lines with time, the hottest first. Those where the work is done come before
 * those that only call it.
 * @param {Listing} listing
 */
function hotLines({ rows }) {
    return rows.filter(lineTime)
        .sort((a, b) => ownTime(b) - ownTime(a) || lineTime(b) - lineTime(a))
        .map(({ cells }) => Number(cells.line));
}

/**
 * @param {number} item
 * @param {number} line
 */
function sourceView(item, line) {
    const index = listings[item] ? item : 0;
    const listing = listings[index];
    const hot = hotLines(listing);
    const chosen = line || hot[0];
    const lines = listingTable(listing.rows, chosen, sourceTable.columns.map(({ name }) => name));
    lines.id = "listing";
    lines.tabIndex = 0;
    const list = el("div", { id: "source-index", class: "card" }, listingIndex());
    markCurrent(list, `#source/${index}`);

    const place = hot.indexOf(chosen);
    const next = el("a", { href: `#source/${index}/${hot[place + 1] || hot[0]}` },
        place < 0 || place + 1 === hot.length ? "Hottest line" : "Next hottest line");
    const func = functionsByName.get(listing.name);
    const panel = el("div", { id: "source-listing", class: "card", tabindex: "-1" },
        el("h2", { class: "function" }, listing.name),
        el("p", { class: "muted" }, listing.file),
        el("p", { class: "links" }, hot.length > 0 ? next : "",
            func ? el("a", { href: `#functions/${func.index}` }, "Callers and callees") : "",
            el("span", { class: "muted" },
                place < 0 ? "" : `Line ${chosen}: ${place + 1} of ${hot.length} with time`)),
        lines,
        ...sourceTable.notes.map((note) => help(note)));
    byId("source-view").replaceChildren(list, panel);

    const row = lines.querySelector(".chosen");
    if (row instanceof HTMLElement) {
        lines.scrollTop = row.offsetTop - lines.clientHeight / 3;
    }
    return listings[item] && (hot.length > 0 ? next : panel);
}

function listingIndex() {
    /** @type {Column<Listing>} */
    const nameColumn = {
        title: "Function",
        style: "name",
        cell: (listing) => {
            const short = shortName(listing.rows[0]);
            return functionLink({ ...listing, index: listings.indexOf(listing), short }, "source");
        },
    };
    const share = numberColumn("Self %", (/** @type {Listing} */ listing) => listing.time,
        (ns) => ns > 0 ? percentText(ns, rootPath.total) : "");
    return new Table([nameColumn, share], listings, { id: "source" }).element;
}

/**
 * @param {ViewRow[]} rows
 * @param {number} chosenLine
 * @param {string[]} columns those that may stand beside the lines
 */
function listingTable(rows, chosenLine, columns) {
    const figures = sourceTable.columns.filter(({ name, heading, type }) => heading &&
        columns.includes(name) && type in NUMBER_FORMATS && rows.some((row) => name in row.cells));
    const most = rows.reduce((ns, row) => Math.max(ns, lineTime(row)), 1);
    const deepest = rows.reduce((depth, row) => Math.max(depth, Number(row.cells.depth || 0)), 0);

    const body = el("tbody");
    for (const row of rows) {
        const { line, depth, text } = row.cells;
        const marks = [lineTime(row) > 0 ? "hot" : "", line === chosenLine ? "chosen" : ""];
        const style = `--level: ${lineTime(row) / most}; --depth: ${depth || 0}`;
        const [, indent = "", code = ""] = String(text || "").match(/^(\s*)(.*)$/s) || [];
        body.append(el("tr", { class: marks.join(" "), style },
            ...figures.map((column) => el("td", { class: `number of-${column.type}` },
                column.type === "share" && !lineTime(row) ? "" : markedNumber(row, column, ""))),
            el("td", { class: "number" }, String(line)),
            el("td", { class: "nest" }),
            el("td", { class: "code" }, el("span", { class: "indent" }, indent), code,
                el("span", { class: "remark" }, remarkText(row)))));
    }
    const others = ["Line", "", ""].map((heading) => ({ heading, type: "text" }));
    const headings = [...figures, ...others].map(({ heading, type }) =>
        el("th", { scope: "col", class: `number of-${type}` }, headingText(heading)));
    return el("div", { class: "listing", style: `--deepest: ${deepest}` },
        el("table", {}, el("thead", {}, el("tr", {}, ...headings)), body));
}
