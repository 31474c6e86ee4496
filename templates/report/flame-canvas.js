// Draws the flame graph. Only frames that are wide enough to see and scrolled into view are
// visited, so the cost of a picture does not depend on the number of call paths.
"use strict";

const FRAME_HEIGHT = 22;
const FRAME_FONT = "12px system-ui, sans-serif";
const WHOLE_RUN = "Whole run";
const NARROWEST_FRAME = 1;
const NARROWEST_LABEL = 28;

/** @typedef {{path: Path, x: number, width: number}} Frame */

class FlameCanvas {
    constructor() {
        this.scroller = byId("flame-scroller");
        this.extent = byId("flame-extent");
        this.canvas = /** @type {HTMLCanvasElement} */ (byId("flame-canvas"));
        /** @type {Frame[][]} by depth */
        this.rows = [];
        this.zoomed = rootPath;
        this.current = rootPath;
        /** @type {Set<Func> | null} null when there is no search */
        this.matches = null;
    }

    /**
     * Gives a path the full width.
     * @param {Path} path
     */
    zoom(path) {
        const width = this.scroller.clientWidth;
        const scale = path.total > 0 ? width / path.total : 0;
        this.zoomed = path;
        this.rows = lineage(path).map((ancestor) => [{ path: ancestor, x: 0, width }]);
        let row = this.rows[path.depth];
        while ((row = row.flatMap((frame) => childFrames(frame, scale))).length > 0) {
            this.rows.push(row);
        }
        this.extent.style.height = `${this.rows.length * FRAME_HEIGHT}px`;
        this.draw();
    }

    /**
     * Outlines a path and brings it into view, zooming only if it cannot be seen otherwise.
     * @param {Path} path
     */
    select(path) {
        this.current = path;
        const visible = () => (this.rows[path.depth] || []).some((frame) => frame.path === path);
        for (const wider of [rootPath, path.parent, path]) {
            if (wider && !visible()) {
                this.zoom(wider);
            }
        }
        const top = path.depth * FRAME_HEIGHT;
        // Its callees matter more than its callers, so it goes no lower than the middle.
        const least = top - this.scroller.clientHeight / 2;
        this.scroller.scrollTop = Math.min(top, Math.max(least, this.scroller.scrollTop));
        this.draw();
    }

    /** @param {MouseEvent} event */
    pathAt({ offsetX, offsetY }) {
        const row = this.rows[Math.floor((offsetY + this.scroller.scrollTop) / FRAME_HEIGHT)] || [];
        const frame = row.find(({ x, width }) => offsetX >= x && offsetX < x + width);
        return frame && frame.path;
    }

    draw() {
        const { clientWidth: width, clientHeight, scrollTop } = this.scroller;
        const height = Math.min(clientHeight, this.rows.length * FRAME_HEIGHT);
        this.canvas.width = width * devicePixelRatio;
        this.canvas.height = height * devicePixelRatio;
        this.canvas.style.width = `${width}px`;
        this.canvas.style.height = `${height}px`;

        const pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
        pen.scale(devicePixelRatio, devicePixelRatio);
        pen.translate(0, -scrollTop);
        pen.font = FRAME_FONT;
        pen.textBaseline = "middle";
        const style = getComputedStyle(this.canvas);
        const first = Math.floor(scrollTop / FRAME_HEIGHT);
        for (const frame of this.rows.slice(first, first + height / FRAME_HEIGHT + 2).flat()) {
            this.drawFrame(pen, frame, (name) => style.getPropertyValue(`--${name}`));
        }
    }

    /**
     * @param {CanvasRenderingContext2D} pen
     * @param {Frame} frame
     * @param {(name: string) => string} colour
     */
    drawFrame(pen, { path, x, width }, colour) {
        const y = path.depth * FRAME_HEIGHT;
        const inner = width > 3 ? width - 1 : width;
        const matched = this.matches && this.matches.has(path.func);
        const faded = !matched && (this.matches || path.depth < this.zoomed.depth);

        // A frame is the stronger, the more of its time is its own.
        const strength = 0.3 + 0.45 * path.self / (path.total || 1);
        pen.globalAlpha = matched ? 0.85 : faded ? 0.14 : strength;
        pen.fillStyle = colour(matched ? "match" : path.func.kind);
        pen.fillRect(x, y, inner, FRAME_HEIGHT - 1);
        pen.globalAlpha = 1;

        pen.fillStyle = pen.strokeStyle = colour(faded ? "muted" : "text");
        if (width >= NARROWEST_LABEL) {
            const share = `  ${percentText(path.total, rootPath.total)}`;
            const label = fitted(pen, path.parent ? path.func.short : WHOLE_RUN, share, width - 10);
            pen.fillText(label, x + 5, y + FRAME_HEIGHT / 2);
        }
        if (path === this.current && this.scroller.matches(":focus-visible")) {
            pen.lineWidth = 2;
            pen.strokeRect(x + 1, y + 1, Math.max(inner - 2, 0), FRAME_HEIGHT - 3);
        }
    }
}

/**
 * @param {Frame} parent
 * @param {number} scale pixels per nanosecond
 */
function childFrames(parent, scale) {
    /** @type {Frame[]} */
    const frames = [];
    let x = parent.x;
    for (const path of parent.path.children) {
        const width = path.total * scale;
        if (width < NARROWEST_FRAME) {
            break;
        }
        frames.push({ path, x, width });
        x += width;
    }
    return frames;
}

/**
 * As much of a label as fits: it loses the suffix, then the name's scope, then the name's end.
 * @param {CanvasRenderingContext2D} pen
 * @param {string} scoped
 * @param {string} suffix
 * @param {number} room
 */
function fitted(pen, scoped, suffix, room) {
    const name = scoped.replace(/^[^<[(]*::/, "");
    /** @param {string} text */
    const fits = (text) => pen.measureText(text).width <= room;
    const whole = [scoped + suffix, scoped, name].find(fits);
    if (whole !== undefined) {
        return whole;
    }
    let length = Math.floor(name.length * room / pen.measureText(name).width);
    while (length > 1 && !fits(`${name.slice(0, length)}…`)) {
        length--;
    }
    return `${name.slice(0, length)}…`;
}
