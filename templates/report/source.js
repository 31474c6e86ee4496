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
 * The address of a line, or "" if the page does not list it.
 * @param {{file: string, line: number}} place
 */
function sourceAddress({ file, line }) {
    const index = listings.findIndex((listing) =>
        listing.file === file && listing.rows.some((row) => row.cells.line === line));
    return index < 0 ? "" : `#source/${index}/${line}`;
}

/** @returns {View} */
function sourceView() {
    /** @type {Column<Listing>} */
    const nameColumn = {
        title: "Function",
        style: "name",
        cell: (listing) => {
            const { name } = listing;
            const short = listing.rows[0].shown.function || name;
            return functionLink({ index: listings.indexOf(listing), name, short }, "source");
        },
    };
    const share = numberColumn("Self %", (/** @type {Listing} */ listing) => listing.time,
        (ns) => ns > 0 ? percentText(ns, rootPath.total) : "");
    byId("source-index").append(new Table([nameColumn, share], listings).element);

    return (item, line) => {
        const index = listings[item] ? item : 0;
        const listing = listings[index];
        const lines = listingTable(listing.rows, line);
        markCurrent(byId("source-index"), `#source/${index}`);
        byId("source-listing").replaceChildren(
            el("h2", { class: "function" }, listing.name),
            el("p", { class: "muted" }, listing.file),
            lines,
            ...sourceTable.notes.map((note) => help(note)));
        const wanted = lines.querySelector(".chosen") || lines.querySelector(".hottest");
        if (wanted instanceof HTMLElement) {
            lines.scrollTop = wanted.offsetTop - lines.clientHeight / 3;
        }
    };
}

/**
 * @param {ViewRow[]} rows
 * @param {number} chosenLine
 */
function listingTable(rows, chosenLine) {
    const figures = sourceTable.columns.filter(({ name, heading, type }) =>
        heading && type in NUMBER_FORMATS && rows.some((row) => name in row.cells));
    const most = rows.reduce((ns, row) => Math.max(ns, lineTime(row)), 1);
    // The listing opens where the work is done, and not on a line that only starts it.
    const focus = rows.some(ownTime) ? ownTime : lineTime;
    const hottestRow = rows.reduce((best, row) => focus(row) > focus(best) ? row : best);
    const deepest = rows.reduce((depth, row) => Math.max(depth, Number(row.cells.depth || 0)), 0);

    const body = el("tbody");
    for (const row of rows) {
        const { line, depth, text } = row.cells;
        const marks = [
            lineTime(row) > 0 ? "hot" : "",
            row === hottestRow ? "hottest" : "",
            line === chosenLine ? "chosen" : "",
        ];
        const style = `--level: ${lineTime(row) / most}; --depth: ${depth || 0}`;
        body.append(el("tr", { class: marks.join(" "), style },
            ...figures.map((column) =>
                el("td", { class: "number" }, column.type === "share" && !lineTime(row) ? "" :
                    markedNumber(row, column, ""))),
            el("td", { class: "number" }, String(line)),
            el("td", { class: "nest" }),
            el("td", { class: "code" }, String(text || ""))));
    }
    const headings = [...figures.map(({ heading }) => heading), "Line", "", ""].map((heading) =>
        el("th", { scope: "col", class: "number" }, headingText(heading)));
    return el("div", { class: "listing", tabindex: "0", style: `--deepest: ${deepest}` },
        el("table", {}, el("thead", {}, el("tr", {}, ...headings)), body));
}
