// The header, and which view is shown: on the screen the one that the address names, on paper all.
"use strict";

/**
 * A view is drawn anew from the address each time, and offered only if the run has something for
 * it. Numbers that the address does not give are NaN. An element that `draw` returns is what the
 * reader asked for: it is brought into sight and gets the focus.
 * @typedef {object} View
 * @property {boolean} offered
 * @property {(item: number, detail: number) => HTMLElement | void} draw
 * @property {string[]} [parts] views of prof-report that are cards in it, each with an address
 */

/** @type {Map<string, View>} */
const views = new Map([
    ["summary", { offered: true, draw: summaryView }],
    ["flame", { offered: true, draw: flameView }],
    ["functions", { offered: true, draw: functionsView }],
    ["loops", { offered: "loops" in profile.views, draw: loopsView }],
    ["timeline", { offered: "timeline" in profile.views, draw: timelineView }],
    ["parallel", {
        offered: profile.heatMaps.length + parallelParts.length > 0,
        draw: parallelView,
        parts: parallelParts,
    }],
    ["source", { offered: listings.length > 0, draw: sourceView }],
]);

/** The views of prof-report that have no other place. */
const resourceParts = Object.keys(profile.views)
    .filter((name) => !views.has(name) && !parallelParts.includes(name));
views.set("resources", {
    offered: resourceParts.length > 0,
    draw: () => byId("resources-view").replaceChildren(...resourceParts.flatMap(viewCards)),
    parts: resourceParts,
});

/**
 * The view that has this name or this part, if the page offers it.
 * @param {string} wanted
 */
function viewFor(wanted) {
    const found = [...views].find(([name, { offered, parts = [] }]) =>
        offered && (name === wanted || parts.includes(wanted)));
    return found && found[0];
}

/** @param {string} name */
function tabOf(name) {
    return /** @type {HTMLElement} */ (document.querySelector(`nav a[href="#${name}"]`));
}

/** Returns the element that the address asks for, if it names one. */
function drawAddress() {
    const [asked, item, detail] = readAddress().place.split("/");
    const shown = viewFor(asked) || "summary";
    for (const [name, { offered }] of views) {
        byId(`${name}-view`).hidden = name !== shown;
        tabOf(name).hidden = !offered;
        tabOf(name).setAttribute("aria-current", name === shown ? "page" : "false");
    }
    const { draw, parts = [] } = /** @type {View} */ (views.get(shown));
    const wanted = draw(Number(item), Number(detail));
    return parts.includes(asked) ? byId(`${asked}-part`) : wanted;
}

/**
 * A part has further cards below it, so it goes to the top.
 * @param {HTMLElement} element
 */
function bringIntoSight(element) {
    const block = element.id.endsWith("-part") ? "start" : "nearest";
    (element.closest(".card") || element).scrollIntoView({ block });
}

/** Shows the address as it was left. */
function showAddress() {
    applyTheme();
    const wanted = drawAddress();
    scrollTo(0, 0);
    if (wanted) {
        bringIntoSight(wanted);
    }
    restoreScrolls();
}

/**
 * Goes to a place, such as "#functions/3", and keeps the settings.
 * @param {string} href
 */
function go(href) {
    const before = document.querySelector("section:not([hidden])");
    pushPlace(href.slice(1));
    const wanted = drawAddress();
    const section = /** @type {HTMLElement} */ (document.querySelector("section:not([hidden])"));
    if (section === before) {
        restoreScrolls();
    } else {
        scrollTo(0, 0);
    }
    const focused = document.activeElement;
    if (wanted) {
        bringIntoSight(wanted);
        wanted.focus({ preventScroll: true });
    } else if (!focused || focused === document.body || focused.closest("[hidden]")) {
        section.focus({ preventScroll: true });
    }
}

/** @param {MouseEvent} event */
function followLink(event) {
    const link = event.target instanceof Element && event.target.closest("a[href^='#']");
    if (link && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
        event.preventDefault();
        go(link.getAttribute("href") || "");
    }
}

function drawForPaper() {
    setDark(false);
    for (const [name, { offered, draw }] of views) {
        if (offered && byId(`${name}-view`).hidden) {
            byId(`${name}-view`).hidden = false;
            draw(NaN, NaN);
        }
    }
    document.querySelectorAll("details").forEach((details) => details.setAttribute("open", ""));
}

function fillHeader() {
    const { program, host, hosts, started, name, isOneWholeRun } = profile.run;
    const when = new Date(started).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const where = hosts > 1 ? `${host} and ${plural(hosts - 1, "other host")}` : host;
    document.title = `${program} – profwrap`;
    byId("program").textContent = program;
    byId("about").textContent = `${when} · ${where} · run ${name}`;
    byId("scope").textContent = isOneWholeRun ? "" : profile.summary[0];
}

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

/** @param {boolean} dark */
function setDark(dark) {
    document.documentElement.classList.toggle("dark", dark);
    window.dispatchEvent(new Event("themechange"));
}

function applyTheme() {
    const chosen = setting("theme");
    setDark(chosen ? chosen === "dark" : systemIsDark.matches);
}

function switchTheme() {
    remember("theme", document.documentElement.classList.contains("dark") ? "light" : "dark");
    applyTheme();
}

/** @param {KeyboardEvent} event */
function focusSearch(event) {
    const box = document.querySelector("section:not([hidden]) input[type=search]");
    if (event.key === "/" && box instanceof HTMLInputElement && event.target !== box) {
        event.preventDefault();
        box.select();
    }
}

fillHeader();
showAddress();
followScrolls();
byId("theme").addEventListener("click", switchTheme);
systemIsDark.addEventListener("change", () => matchMedia("print").matches || applyTheme());
window.addEventListener("hashchange", showAddress);
window.addEventListener("click", followLink);
window.addEventListener("keydown", focusSearch);
window.addEventListener("beforeprint", drawForPaper);
window.addEventListener("afterprint", showAddress);
