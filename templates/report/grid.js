// A grid of coloured cells, for the heat maps and the communication matrix. A line below it
// describes the cell that the mouse or the arrow keys are on.
"use strict";

/**
 * @typedef {object} GridRow
 * @property {Child} label
 * @property {Kind} kind
 * @property {number[]} values
 * @property {number} most the value that gets the full colour
 * @property {string} mark stands before each value
 * @property {string} note stands after the cells
 *
 * @typedef {object} GridOptions
 * @property {string} label
 * @property {string[]} columns
 * @property {GridRow[]} rows
 * @property {(value: number) => string} format
 * @property {(row: number, column: number) => string} describe
 * @property {boolean} [square]
 */

const GRID_WIDTH = 800;
const BESIDE_GRID = 190;
const WIDEST_CELL = 76;
const NARROWEST_CELL_WITH_TEXT = 62;

/** @param {GridOptions} options */
function grid({ label, columns, rows, format, describe, square }) {
    const room = Math.min(GRID_WIDTH, innerWidth - BESIDE_GRID);
    const width = Math.max(2, Math.min(WIDEST_CELL, Math.floor(room / columns.length) - 1));
    const height = square ? Math.min(width, 36) : 22;
    const roomy = width >= NARROWEST_CELL_WITH_TEXT;
    const labelEvery = Math.ceil(44 / width);
    const headings = columns.map((name, i) =>
        el("th", { scope: "col" }, i % labelEvery ? "" : name));

    const cells = rows.map(({ values, most, mark }) => values.map((value) => {
        const text = roomy && value ? mark + format(value) : "";
        return el("td", { style: `--level: ${value / (most || 1)}` }, text);
    }));
    const body = rows.map((row, i) => el("tr", { class: row.kind },
        el("th", { scope: "row" }, row.label), ...cells[i],
        el("td", { class: "note" }, roomy ? "" : row.note)));
    const table = el("table", { tabindex: "0", "aria-label": label },
        el("thead", {}, el("tr", {}, el("th"), ...headings)), el("tbody", {}, ...body));

    const status = el("div", { class: "status", role: "status" });
    followCells(table, cells, (row, column) => status.replaceChildren(describe(row, column)));
    const style = `--cell-width: ${width}px; --cell-height: ${height}px`;
    return el("div", { class: roomy ? "grid roomy" : "grid", style }, table, status);
}

/**
 * @param {HTMLTableElement} table
 * @param {HTMLTableCellElement[][]} cells
 * @param {(row: number, column: number) => void} report
 */
function followCells(table, cells, report) {
    let at = [0, 0];
    /** @param {number[]} place */
    const choose = ([row, column]) => {
        if (cells[row] && cells[row][column]) {
            cells[at[0]][at[1]].classList.remove("chosen");
            cells[row][column].classList.add("chosen");
            at = [row, column];
            report(row, column);
        }
    };
    /** @type {Record<string, number[] | undefined>} */
    const steps = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

    table.addEventListener("focus", () => choose(at));
    table.addEventListener("mouseover", ({ target }) => {
        if (target instanceof HTMLTableCellElement) {
            const row = /** @type {HTMLTableRowElement} */ (target.parentElement);
            choose([row.rowIndex - 1, target.cellIndex - 1]);
        }
    });
    table.addEventListener("keydown", (event) => {
        const step = steps[event.key];
        if (step && !event.altKey) {
            event.preventDefault();
            choose([at[0] + step[0], at[1] + step[1]]);
        }
    });
}
