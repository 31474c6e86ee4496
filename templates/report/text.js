// Numbers as the page prints them.
"use strict";

/**
 * A duration, to three digits, as text_duration() in src/report/text.c gives it. The page needs its
 * own, since it prints sums that the reader chooses, such as the times within a period.
 * @param {number} ns
 */
function timeText(ns) {
    /** @type {[number, string][]} */
    const units = [[1e9, "s"], [1e6, "ms"], [1e3, "µs"], [1, "ns"]];
    const unit = units.find(([size]) => ns / size >= 0.9995);
    if (!unit) {
        return "0";
    }
    const [size, name] = unit;
    const scaled = ns / size;
    return `${size === 1 || scaled >= 99.95 ? countText(scaled) : scaled.toPrecision(3)} ${name}`;
}

const countFormat = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });

/** @param {number} count */
function countText(count) {
    return countFormat.format(count);
}

/**
 * @param {{calls: number, mark: string}} counted
 */
function callsText({ calls, mark }) {
    return `${mark} ${countText(calls)}`.trim();
}

/**
 * @param {number} part
 * @param {number} whole
 */
function percentText(part, whole) {
    const percent = whole > 0 ? 100 * part / whole : 0;
    return percent > 0 && percent < 0.05 ? "<0.1%" : `${percent.toFixed(1)}%`;
}

/**
 * "1 rank", "4 ranks".
 * @param {number} count
 * @param {string} one
 */
function plural(count, one, many = `${one}s`) {
    return `${countText(count)} ${count === 1 ? one : many}`;
}

/**
 * "solver.c:12", or nothing where the place is unknown.
 * @param {{file: string, line: number}} place
 */
function placeText({ file, line }) {
    const name = file.slice(file.lastIndexOf("/") + 1);
    return name && line ? `${name}:${line}` : name;
}
