// The profile that prof-report put into the page (src/report/export/page_*.c), and the call tree
// made from it. Times are nanoseconds of work, without what is set apart.
// All scripts of the page share one scope.
"use strict";

/**
 * @typedef {"compute" | "region" | "library" | "kernel" | "mpi" | "io" | "wait" | "outside"} Kind
 *
 * @typedef {object} Profile
 * @property {Run} run
 * @property {Record<Exclude<Kind, "region">, number>} split
 * @property {string[]} summary the lines that head the text report
 * @property {{text: string, isAdvice: boolean}[]} notices
 * @property {[name: string, short: string, kind: Kind, file: string, line: number,
 *             inlined: boolean, alsoInlined: boolean, rough: boolean, calls: number, mark: string,
 *             self: number, total: number, own: number][]} functions
 * @property {[depth: number, func: number, calls: number, self: number, total: number,
 *             mark: string, recursive: number][]} paths depth first, the longest child first
 * @property {number} hotPath the path with the most busy time of its own
 * @property {[caller: number, callee: number, calls: number, mark: string, total: number,
 *             recursive: number][]} edges
 * @property {{order: number[], topCount: number, topTime: number}} ranking by falling self time
 * @property {{list: Finding[], verdict: string}} findings
 * @property {HeatMap[]} heatMaps
 * @property {Matrix | null} matrix
 * @property {Record<string, {title: string, tables: PackedTable[]}>} views by name
 *
 * @typedef {object} Run
 * @property {string} program
 * @property {string} name
 * @property {string} host the first
 * @property {number} hosts
 * @property {number} started milliseconds since 1970
 * @property {number} wall
 * @property {number} ranks
 * @property {number} processes
 * @property {number} threads
 * @property {boolean} light
 * @property {boolean} isOneWholeRun not a period, some of the ranks, or a sum of runs
 * @property {number} overheadPercent the profiler's share, which the other figures leave out
 *
 * @typedef {object} Finding
 * @property {string} name of the function at fault; this, the file and the line may be empty
 * @property {string} file
 * @property {number} line
 * @property {string | null} gain such as "28%" or "20-45%"
 * @property {string} evidence
 * @property {string} remedy
 * @property {string} command shows the evidence in a terminal
 *
 * @typedef {object} HeatMap
 * @property {"rank" | "thread"} lane
 * @property {number} lanes
 * @property {[first: string, last: string][]} columns
 * @property {HeatRow[]} rows
 * @property {HeatRow[]} worst the greatest imbalances first
 *
 * @typedef {object} HeatRow one function's self time
 * @property {number} func
 * @property {number[]} cells
 * @property {number} mean over all ranks, or over the threads that spent time in it
 * @property {number} max
 * @property {number} excess
 * @property {boolean} rough sampling alone could cause the excess
 * @property {string} slowest the lane that had `max`
 *
 * @typedef {object} Matrix
 * @property {[first: number, last: number][]} groups of ranks
 * @property {number[][]} bytes by sending and receiving group
 * @property {string[][]} sizes the same as text
 * @property {number[][]} messages
 *
 * @typedef {object} PackedTable see src/report/table.h
 * @property {string} name
 * @property {string} title
 * @property {string} sort the column that orders it; empty if the order is fixed
 * @property {string[]} notes
 * @property {{name: string, heading: string, type: string}[]} columns
 * @property {[indent: number, marks: ViewRow["marks"], ...cells: PackedCell[]][]} rows
 *
 * @typedef {string | number | null | true | [value: string | number, shown: string]} PackedCell
 *     true stands for the text above it
 * @typedef {Omit<PackedTable, "rows"> & {rows: ViewRow[]}} ViewTable
 *
 * @typedef {object} ViewRow
 * @property {number} indent
 * @property {Record<string, string | number | undefined>} cells by column; absent if not measured
 * @property {Record<string, string | undefined>} shown by column: a short name, or a size
 * @property {Record<string, string | undefined>} marks by column: "≥" or "~"
 *
 * @typedef {object} Func
 * @property {number} index
 * @property {string} name
 * @property {string} short with only those template arguments and parameters that tell it apart
 * @property {Kind} kind
 * @property {string} file
 * @property {number} line
 * @property {boolean} inlined it was met only where it was inlined
 * @property {boolean} alsoInlined
 * @property {boolean} rough its self time rests on only a few samples
 * @property {number} calls
 * @property {string} mark "≥" if `calls` is a lower bound, "~" if it is estimated
 * @property {number} self
 * @property {number} total
 * @property {number} own with what is inlined in it and the libraries that it calls
 *
 * @typedef {object} Path
 * @property {number} index
 * @property {number} depth
 * @property {Func} func
 * @property {Path | null} parent
 * @property {Path[]} children
 * @property {number} calls
 * @property {string} mark
 * @property {number} self
 * @property {number} total
 * @property {boolean} recursive it has no time, since that is its ancestor's
 */

/** @type {Profile} */
const profile = JSON.parse(byId("profile").textContent || "");

/** @type {Func[]} */
const functions = profile.functions.map((entry, index) => {
    const [name, short, kind, file, line, inlined, alsoInlined, rough, ...figures] = entry;
    const [calls, mark, self, total, own] = figures;
    const cost = { calls, mark, self, total, own, rough };
    return { index, name, short: short || name, kind, file, line, inlined, alsoInlined, ...cost };
});

const paths = buildTree();
const rootPath = paths[0];

function buildTree() {
    /** @type {Path[]} */
    const ancestors = [];
    return profile.paths.map(([depth, funcIndex, calls, self, total, mark, recurses], index) => {
        const func = functions[funcIndex];
        const parent = depth > 0 ? ancestors[depth - 1] : null;
        const recursive = Boolean(recurses);
        /** @type {Path} */
        const path =
            { index, depth, func, parent, children: [], calls, mark, self, total, recursive };
        ancestors[depth] = path;
        if (parent) {
            parent.children.push(path);
        }
        return path;
    });
}

/**
 * The paths from the root down to this one.
 * @param {Path} path
 */
function lineage(path) {
    const line = [path];
    for (let above = path.parent; above; above = above.parent) {
        line.push(above);
    }
    return line.reverse();
}

/**
 * The paths to these functions that lie below no other such path, so that their times add up.
 * @param {Set<Func>} wanted
 */
function outermostPaths(wanted) {
    let inside = Infinity;
    return paths.filter(({ depth, func }) => {
        if (depth > inside) {
            return false;
        }
        inside = wanted.has(func) ? depth : Infinity;
        return wanted.has(func);
    });
}

/** By falling self time. The root's function is among them if time passed outside all others. */
const hottest = profile.ranking.order.map((index) => functions[index]);

/**
 * The tables of a view of prof-report; none if the run has nothing for it.
 * @param {string} name
 * @returns {ViewTable[]}
 */
function viewTables(name) {
    return (name in profile.views ? profile.views[name].tables : []).map((table) => {
        /** @type {ViewRow} */
        let above;
        const rows = table.rows.map(([indent, marks, ...values]) => {
            /** @type {ViewRow} */
            const row = { indent, marks, cells: {}, shown: {} };
            values.forEach((value, i) => {
                const column = table.columns[i].name;
                if (Array.isArray(value)) {
                    [row.cells[column], row.shown[column]] = value;
                } else if (value === true) {
                    row.cells[column] = above.cells[column];
                    row.shown[column] = above.shown[column];
                } else if (value !== null) {
                    row.cells[column] = value;
                }
            });
            above = row;
            return row;
        });
        return { ...table, rows };
    });
}
