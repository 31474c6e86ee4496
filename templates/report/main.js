// The header, and the address: "#VIEW/ITEM/LINE" says what is shown.
"use strict";

/**
 * Shows an item. Numbers that the address does not give are NaN.
 * @typedef {(item: number, line: number) => void} View
 */

/**
 * A view is built when it is first opened, and offered only if the run has something for it.
 * @typedef {{offered: boolean, build: () => View | void, show?: View | void}} Tab
 */

/** @type {Map<string, Tab>} */
const views = new Map([
    ["summary", { offered: true, build: summaryView }],
    ["flame", { offered: true, build: flameView }],
    ["functions", { offered: true, build: functionsView }],
    ["source", { offered: listings.length > 0, build: sourceView }],
    ["parallel", { offered: profile.heatMaps.length > 0, build: parallelView }],
]);

/** A view that the page has no drawing of its own for gets a tab with its tables. */
function addTableTabs() {
    for (const [name, { title }] of Object.entries(profile.views)) {
        if (!views.has(name)) {
            views.set(name, { offered: true, build: () => tablesView(name) });
            byId("tabs").append(el("a", { href: `#${name}` }, title));
            byId("views").append(
                el("section", { id: `${name}-view`, "aria-label": title, class: "cards" }));
        }
    }
}

/** @param {string} name */
function tabOf(name) {
    return /** @type {HTMLElement} */ (document.querySelector(`nav a[href="#${name}"]`));
}

function showAddress() {
    const [asked, item, line] = location.hash.slice(1).split("/");
    const known = views.get(asked);
    const shown = known && known.offered ? asked : "summary";
    for (const [name, view] of views) {
        byId(`${name}-view`).hidden = name !== shown;
        tabOf(name).hidden = !view.offered;
        tabOf(name).setAttribute("aria-current", name === shown ? "page" : "false");
        if (name === shown) {
            view.show = view.show || view.build() || (() => {});
            view.show(Number(item), Number(line));
        }
    }
}

/**
 * Goes to an address, also when it is the present one.
 * @param {string} hash
 */
function go(hash) {
    if (hash === location.hash) {
        showAddress();
    } else {
        location.hash = hash;
    }
}

function fillHeader() {
    const { program, host, hosts, started, name } = profile.run;
    const when = new Date(started).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const where = hosts > 1 ? `${host} and ${plural(hosts - 1, "other host")}` : host;
    document.title = `${program} – profwrap`;
    byId("program").textContent = program;
    byId("about").textContent = `${when} · ${where} · run ${name}`;
}

function followTheme() {
    const system = matchMedia("(prefers-color-scheme: dark)");
    const root = document.documentElement;
    /** @param {boolean} dark */
    const apply = (dark) => {
        root.classList.toggle("dark", dark);
        window.dispatchEvent(new Event("themechange"));
    };
    apply(system.matches);
    system.addEventListener("change", () => apply(system.matches));
    byId("theme").addEventListener("click", () => apply(!root.classList.contains("dark")));
}

/** @param {KeyboardEvent} event */
function focusSearch(event) {
    const box = document.querySelector("section:not([hidden]) input[type=search]");
    if (event.key === "/" && box instanceof HTMLInputElement && event.target !== box) {
        event.preventDefault();
        box.select();
    }
}

addTableTabs();
fillHeader();
followTheme();
showAddress();
window.addEventListener("hashchange", showAddress);
window.addEventListener("keydown", focusSearch);
