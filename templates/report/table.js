// A sortable table. It shows its rows a page at a time, so any number of them stays responsive.
"use strict";

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => Child} cell
 * @property {(row: Row) => number | string} [key] makes the column sortable
 * @property {"name" | "place" | "number" | "share"} style
 */

const TABLE_PAGE_ROWS = 100;

/** @template Row */
class Table {
    /**
     * @param {Column<Row>[]} columns
     * @param {Row[]} rows
     * @param {string} [sortedBy] a column's title; without it the rows keep their order
     */
    constructor(columns, rows, sortedBy) {
        this.columns = columns;
        this.rows = rows;
        this.order = columns.find((column) => column.title === sortedBy);
        this.descending = true;
        this.headings = columns.map((column) => this.heading(column, sortedBy !== undefined));
        this.body = el("tbody");
        this.more = button("", () => this.showMore());
        this.more.className = "more";
        const table = el("table", {}, el("thead", {}, el("tr", {}, ...this.headings)), this.body);
        this.element = el("div", { class: "table" }, table, this.more);
        this.setRows(rows);
    }

    /**
     * @param {Column<Row>} column
     * @param {boolean} sortable
     */
    heading(column, sortable) {
        const sort = () => {
            const numeric = column.style === "number" || column.style === "share";
            this.descending = column === this.order ? !this.descending : numeric;
            this.order = column;
            this.setRows(this.rows);
        };
        const label = sortable && column.key ? button(column.title, sort) : column.title;
        return el("th", { scope: "col", class: column.style }, label);
    }

    /** @param {Row[]} rows */
    setRows(rows) {
        const key = this.order && this.order.key;
        const sign = this.descending ? -1 : 1;
        this.rows = !key ? rows : rows
            .map((row) => ({ row, value: key(row) }))
            .sort((a, b) => sign * (Number(a.value > b.value) - Number(a.value < b.value)))
            .map(({ row }) => row);
        this.headings.forEach((heading, i) => {
            const direction = this.descending ? "descending" : "ascending";
            heading.setAttribute("aria-sort", this.columns[i] === this.order ? direction : "none");
        });
        this.body.replaceChildren();
        this.showMore();
    }

    showMore() {
        const shown = this.body.childElementCount;
        for (const row of this.rows.slice(shown, shown + TABLE_PAGE_ROWS)) {
            const cells = this.columns.map(({ style, cell }) =>
                el("td", { class: style }, cell(row)));
            this.body.append(el("tr", {}, ...cells));
        }
        const left = this.rows.length - this.body.childElementCount;
        this.more.hidden = left === 0;
        this.more.textContent = `Show more (${countText(left)} left)`;
    }
}

/**
 * @template Row
 * @param {string} title
 * @param {(row: Row) => number} key
 * @param {(value: number) => string} format
 * @returns {Column<Row>}
 */
function numberColumn(title, key, format) {
    return { title, style: "number", key, cell: (row) => format(key(row)) };
}

/**
 * Time as a bar and a percentage of the whole run.
 * @template Row
 * @param {string} title
 * @param {(row: Row) => number} key
 * @param {(row: Row) => Kind} kind
 * @returns {Column<Row>}
 */
function shareColumn(title, key, kind) {
    const scale = 100 / (rootPath.total || 1);
    return { title, style: "share", key, cell: (row) => shareBar(key(row) * scale, kind(row)) };
}

/**
 * @template Row
 * @param {string} title
 * @param {(row: Row) => Func} func
 * @returns {Column<Row>}
 */
function functionColumn(title, func) {
    return {
        title,
        style: "name",
        key: (row) => func(row).name.toLowerCase(),
        cell: (row) => functionLink(func(row)),
    };
}

/** @type {Column<{calls: number, mark: string, alsoInlined?: boolean}>} */
const callsColumn = {
    title: "Calls",
    style: "number",
    key: (row) => row.calls,
    cell: (row) => row.calls === 0 ? "" :
        el("span", { class: row.alsoInlined ? "inlined" : "" }, callsText(row)),
};

/**
 * Explains the marks on these functions' figures.
 * @param {Func[]} shown
 */
function marksHelp(shown) {
    return help(
        shown.some((func) => func.rough) ? "~ Rests on only a few samples. " : "",
        shown.some((func) => func.mark === "≥") ? "≥ A lower bound. " : "",
        shown.some((func) => func.alsoInlined) ? "* Also inlined: those calls are left out." : "");
}
