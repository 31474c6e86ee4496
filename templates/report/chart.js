// A chart over the run's time, on which a drag chooses a period.
"use strict";

/**
 * @typedef {{kind: Kind, values: number[]}} Layer a value for each bin
 * @typedef {[first: number, end: number]} Period of bins
 */

/** @param {Layer[]} layers */
function stackHeights(layers) {
    return layers[0].values.map((_, bin) =>
        layers.reduce((sum, { values }) => sum + values[bin], 0));
}

/**
 * Layers on top of each other. Each is a box that is cut to the outline of it and those below.
 * @param {Layer[]} layers
 * @param {number} full the value that reaches the top
 */
function stackedChart(layers, full) {
    const boxes = layers.map(({ kind, values }, i) => {
        const heights = stackHeights(layers.slice(0, i + 1));
        const outline = heights.flatMap((height, bin) => [bin, bin + 1].map((edge) =>
            `${100 * edge / heights.length}% ${(100 - 100 * height / (full || 1)).toFixed(1)}%`));
        const style = `clip-path: polygon(0 100%, ${outline}, 100% 100%)`;
        return values.some(Boolean) ? el("div", { class: kind, style }) : "";
    });
    return el("div", { class: "chart" }, ...boxes.reverse());
}

/**
 * Reports the period as it is dragged over any chart in a container, and again when it is let go.
 * @param {HTMLElement} container
 * @param {number} bins
 * @param {(period: Period, isFinal: boolean) => void} report
 */
function followDrags(container, bins, report) {
    container.addEventListener("pointerdown", (start) => {
        const chart = start.target instanceof Element && start.target.closest(".chart");
        if (!(chart instanceof HTMLElement) || start.button !== 0) {
            return;
        }
        const { left, width } = chart.getBoundingClientRect();
        /** @param {PointerEvent} event */
        const binAt = ({ clientX }) =>
            Math.max(0, Math.min(bins - 1, Math.floor(bins * (clientX - left) / width)));
        /** @param {PointerEvent} event */
        const follow = (event) => {
            const ends = [binAt(start), binAt(event)];
            report([Math.min(...ends), Math.max(...ends) + 1], event.type === "pointerup");
        };
        chart.setPointerCapture(start.pointerId);
        chart.onpointermove = chart.onpointerup = follow;
        chart.onlostpointercapture = () => {
            chart.onpointermove = chart.onpointerup = null;
        };
    });
}
