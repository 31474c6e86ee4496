// The flame graph's controls: mouse, keyboard and search. The address holds the zoomed path and
// the selected one, so the browser's Back button zooms out again.
"use strict";

/** @type {FlameCanvas | undefined} made when it is first shown */
let flameCanvas;

/**
 * @param {number} zoomed
 * @param {number} selected
 */
function flameView(zoomed, selected) {
    const flame = flameCanvas = flameCanvas || controlledFlame();
    fillFlameToolbar(flame);
    flame.zoom(paths[zoomed] || rootPath);
    flame.select(paths[selected] || flame.zoomed);
    describePath(flame.current);
}

function controlledFlame() {
    const flame = new FlameCanvas();
    const { canvas, scroller } = flame;
    canvas.addEventListener("mousemove", (event) => {
        const path = flame.pathAt(event);
        canvas.style.cursor = path ? "pointer" : "";
        canvas.title = path ? `${path.func.name}\n${pathFigures(path)}` : "";
        describePath(path || flame.current);
    });
    canvas.addEventListener("mouseleave", () => describePath(flame.current));
    canvas.addEventListener("click", (event) => zoomTo(flame.pathAt(event)));
    scroller.addEventListener("keydown", (event) => steerFlame(flame, event));
    for (const type of ["scroll", "focus", "blur"]) {
        scroller.addEventListener(type, () => flame.draw());
    }
    new ResizeObserver(() => flame.zoom(flame.zoomed)).observe(scroller);
    window.addEventListener("themechange", () => flame.draw());
    return flame;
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
    rememberPlace(`flame/${flame.zoomed.index}/${path.index}`);
}

/** @param {Path} path */
function pathFigures(path) {
    const calls = path.calls > 0 ? ` · calls ${callsText(path)}` : "";
    if (path.recursive) {
        return `recursive, so its time is counted in the outer call${calls}`;
    }
    return `total ${timeText(path.total)} (${percentText(path.total, rootPath.total)})` +
        ` · self ${timeText(path.self)}${calls}`;
}

/** @param {Path} path */
function describePath(path) {
    byId("flame-status").replaceChildren(
        path.parent ? taggedLink(path.func) : WHOLE_RUN,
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

/**
 * The search box is made once, so that it keeps the focus from match to match.
 * @param {FlameCanvas} flame
 */
function fillFlameToolbar(flame) {
    const toolbar = byId("flame-toolbar");
    const box = toolbar.querySelector("input") ||
        searchBox("flame.search", "Search functions", () => searchFlame(flame));
    if (!box.isConnected) {
        const kinds = new Set(functions.slice(1).map((func) => func.kind));
        toolbar.append(box, button("Reset zoom", () => zoomTo(rootPath)),
            el("span", { id: "flame-matches", class: "muted", role: "status" }),
            el("ul", { class: "legend" }, ...[...kinds].map((kind) => legendItem(kind))));
        box.addEventListener("keydown", ({ key }) => key === "Enter" && zoomToNextMatch(flame));
    }
    box.value = setting("flame.search");
    searchFlame(flame);
}

/** @param {FlameCanvas} flame */
function searchFlame(flame) {
    const text = setting("flame.search");
    const matches = new Set(text ? functions.slice(1).filter(searchFor(text)) : []);
    const time = outermostPaths(matches).reduce((sum, path) => sum + path.total, 0);
    const count = paths.filter((path) => matches.has(path.func)).length;
    byId("flame-matches").textContent =
        text && `${plural(count, "call path")}, ${percentText(time, rootPath.total)} of the time`;
    flame.matches = text ? matches : null;
    flame.draw();
}

/** @param {FlameCanvas} flame */
function zoomToNextMatch({ matches, zoomed }) {
    const found = paths.filter((path) => matches && matches.has(path.func))
        .sort((a, b) => b.total - a.total);
    zoomTo(found[found.indexOf(zoomed) + 1] || found[0]);
}
