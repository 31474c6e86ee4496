// The flame graph's controls: mouse, keyboard and search. The address holds the zoomed path, so
// the browser's Back button zooms out again.
"use strict";

/** @returns {View} */
function flameView() {
    const flame = new FlameCanvas();
    const { canvas, scroller } = flame;
    const kinds = new Set(functions.slice(1).map((func) => func.kind));
    byId("flame-legend").append(...[...kinds].map((kind) => legendItem(kind)));

    canvas.addEventListener("mousemove", (event) => {
        const path = flame.pathAt(event);
        canvas.style.cursor = path ? "pointer" : "";
        canvas.title = path ? `${path.func.name}\n${pathFigures(path)}` : "";
        describePath(path || flame.current);
    });
    canvas.addEventListener("mouseleave", () => describePath(flame.current));
    canvas.addEventListener("click", (event) => zoomTo(flame.pathAt(event)));
    byId("flame-reset").addEventListener("click", () => zoomTo(rootPath));
    scroller.addEventListener("keydown", (event) => steerFlame(flame, event));
    for (const type of ["scroll", "focus", "blur"]) {
        scroller.addEventListener(type, () => flame.draw());
    }
    new ResizeObserver(() => flame.zoom(flame.zoomed)).observe(scroller);
    window.addEventListener("themechange", () => flame.draw());
    attachFlameSearch(flame);

    return (index) => {
        flame.zoom(paths[index] || rootPath);
        selectPath(flame, flame.zoomed);
    };
}

/** @param {Path | null | undefined} path */
function zoomTo(path) {
    if (path) {
        go(`#flame/${path.index}`);
    }
}

/**
 * @param {FlameCanvas} flame
 * @param {Path} path
 */
function selectPath(flame, path) {
    flame.select(path);
    describePath(path);
}

/** @param {Path} path */
function pathFigures(path) {
    const calls = path.calls > 0 ? ` · calls ${callsText(path)}` : "";
    return `total ${timeText(path.total)} (${percentText(path.total, rootPath.total)})` +
        ` · self ${timeText(path.self)}${calls}`;
}

/** @param {Path} path */
function describePath(path) {
    byId("flame-status").replaceChildren(
        path.parent ? functionLink(path.func) : WHOLE_RUN,
        el("span", { class: "muted" }, placeText(path.func)),
        el("span", { class: "figures" }, pathFigures(path)));
}

/**
 * @param {FlameCanvas} flame
 * @param {KeyboardEvent} event
 */
function steerFlame(flame, event) {
    const { current } = flame;
    const siblings = current.parent ? current.parent.children : [current];
    const row = (flame.rows[current.depth] || []).map((frame) => frame.path);
    /** @param {number} step */
    const beside = (step) =>
        siblings[siblings.indexOf(current) + step] || row[row.indexOf(current) + step];
    /** @type {Record<string, () => void>} */
    const actions = {
        ArrowUp: () => selectPath(flame, current.parent || current),
        ArrowDown: () => selectPath(flame, current.children[0] || current),
        ArrowLeft: () => selectPath(flame, beside(-1) || current),
        ArrowRight: () => selectPath(flame, beside(1) || current),
        Enter: () => zoomTo(current),
        Escape: () => zoomTo(flame.zoomed.parent),
        Home: () => zoomTo(rootPath),
    };
    if (event.key in actions && !event.altKey && !event.metaKey) {
        event.preventDefault();
        actions[event.key]();
    }
}

/** @param {FlameCanvas} flame */
function attachFlameSearch(flame) {
    const box = /** @type {HTMLInputElement} */ (byId("flame-search"));
    /** @type {Path[]} */
    let found = [];
    let next = 0;

    box.addEventListener("input", () => {
        const matches = new Set(box.value ? functionsMatching(box.value) : []);
        const outermost = outermostPaths(matches);
        const time = outermost.reduce((sum, path) => sum + path.total, 0);
        const share = percentText(time, rootPath.total);
        found = paths.filter((path) => matches.has(path.func)).sort((a, b) => b.total - a.total);
        next = 0;
        byId("flame-matches").textContent =
            box.value && `${plural(found.length, "call path")}, ${share} of the time`;
        flame.matches = box.value ? matches : null;
        flame.draw();
    });
    box.addEventListener("keydown", (event) => {
        if (event.key === "Enter" && found.length > 0) {
            zoomTo(found[next++ % found.length]);
        }
    });
}
