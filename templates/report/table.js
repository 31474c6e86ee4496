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
     * A table with an `id` can be sorted, and keeps its order and its length in the address.
     * `sortedBy` is a column's title; without it the rows keep their order until one is chosen.
     * @param {Column<Row>[]} columns
     * @param {Row[]} rows
     * @param {{id?: string, sortedBy?: string, pageRows?: number}} options
     */
    constructor(columns, rows, { id = "", sortedBy, pageRows = TABLE_PAGE_ROWS } = {}) {
        this.columns = columns;
        this.id = id;
        this.pageRows = pageRows;
        this.given = this.rows = rows;
        this.sortedBy = sortedBy;
        this.isNested = true;
        this.headings = columns.map((column) => this.heading(column));
        this.body = el("tbody");
        this.more = button("", () => this.showMore());
        this.more.className = "more";
        const table = el("table", {}, el("thead", {}, el("tr", {}, ...this.headings)), this.body);
        this.element = el("div", { class: "table" }, table, this.more);
        this.setRows(rows, sortedBy);
    }

    /** A column's title, after "-" for a falling order; empty for the order that was given. */
    order() {
        return setting(`${this.id}.sort`) || (this.sortedBy ? `-${this.sortedBy}` : "");
    }

    /**
     * A click sorts by the column, a second reverses that, and a third restores the first order.
     * @param {Column<Row>} column
     */
    heading({ title, style, key }) {
        const numeric = style === "number" || style === "share";
        const turns = numeric ? [`-${title}`, title] : [title, `-${title}`];
        const sort = () => {
            remember(`${this.id}.sort`, turns[turns.indexOf(this.order()) + 1] || "");
            this.setRows(this.given, this.sortedBy);
        };
        const label = this.id && key ? button(title, sort) : title;
        return el("th", { scope: "col", class: style }, label);
    }

    /**
     * @param {Row[]} rows
     * @param {string | undefined} sortedBy
     */
    setRows(rows, sortedBy) {
        this.given = rows;
        this.sortedBy = sortedBy;
        const order = this.order();
        const column = this.columns.find(({ title }) => title === order.replace(/^-/, ""));
        const key = column && column.key;
        const sign = order.startsWith("-") ? -1 : 1;
        this.isNested = !key;
        this.rows = !key ? rows : rows
            .map((row) => ({ row, value: key(row) }))
            .sort((a, b) => sign * (Number(a.value > b.value) - Number(a.value < b.value)))
            .map(({ row }) => row);
        this.headings.forEach((heading, i) => {
            const direction = sign < 0 ? "descending" : "ascending";
            heading.setAttribute("aria-sort", this.columns[i] === column ? direction : "none");
        });
        this.body.replaceChildren();
        this.showUpTo(Math.max(Number(setting(`${this.id}.rows`)) || 0, this.pageRows));
    }

    /** @param {number} count */
    showUpTo(count) {
        for (const row of this.rows.slice(this.body.childElementCount, count)) {
            const cells = this.columns.map(({ title, style, cell }) =>
                el("td", { class: style, "data-title": title }, cell(row)));
            this.body.append(el("tr", {}, ...cells));
        }
        const left = this.rows.length - this.body.childElementCount;
        this.more.hidden = left === 0;
        this.more.textContent = `Show more (${countText(left)} left)`;
    }

    /** The keyboard goes on from the first new row. */
    showMore() {
        const shown = this.body.childElementCount;
        this.showUpTo(shown + TABLE_PAGE_ROWS);
        if (this.id) {
            remember(`${this.id}.rows`, String(shown + TABLE_PAGE_ROWS));
        }
        this.body.rows[shown].tabIndex = -1;
        this.body.rows[shown].focus();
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
 * Time as a bar and a percentage of the whole.
 * @template Row
 * @param {string} title
 * @param {(row: Row) => number} key
 * @param {(row: Row) => Kind} kind
 * @returns {Column<Row>}
 */
function shareColumn(title, key, kind, whole = rootPath.total) {
    const scale = 100 / (whole || 1);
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
        key: (row) => func(row).short.toLowerCase(),
        cell: (row) => taggedLink(func(row)),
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

/** @param {{mark: string}[]} shown call paths, or callers and callees */
function estimatesHelp(shown) {
    return help(shown.some(({ mark }) => mark === "~") ?
        "~ Estimated: the function's count is divided among its callers." : "");
}

/**
 * Explains the marks on these functions' figures.
 * @param {Func[]} shown
 */
function marksHelp(shown) {
    return help(
        shown.some((func) => func.rough) ? "~ A time that rests on only a few samples. " : "",
        shown.some((func) => func.calls === 0 && func !== rootPath.func) ?
            "A function without a count is known only from samples. " : "",
        shown.some((func) => func.mark === "≥") ? "≥ A lower bound. " : "",
        shown.some((func) => func.alsoInlined) ? "* Also inlined: those calls are left out." : "");
}
