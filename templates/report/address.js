// The address says all that is shown, so that Back, a reload and a copied link give the same view:
// "#VIEW/ITEM/DETAIL?SETTING=VALUE&...". Settings, such as a search or a table's order, follow the
// reader from view to view.
"use strict";

const SCROLL_SETTING = "scroll.";
const SCROLL_PAUSE_MS = 150;
const LISTS_TO_CHOOSE_FROM = ["page", "function-table", "source-index"];

/** @type {Map<string, number>} By an element's id: positions that are not in the address yet. */
const pendingScrolls = new Map();

function readAddress() {
    const [place, query] = location.hash.slice(1).split("?");
    return { place, settings: new URLSearchParams(query) };
}

/** @param {{place: string, settings: URLSearchParams}} address */
function addressText({ place, settings }) {
    return `#${place}${String(settings) && "?"}${settings}`;
}

/** @param {string} name */
function setting(name) {
    return readAddress().settings.get(name) || "";
}

/**
 * Changes a setting without a step in the history. An empty value removes it.
 * @param {string} name
 * @param {string} value
 */
function remember(name, value) {
    const address = readAddress();
    if (value) {
        address.settings.set(name, value);
    } else {
        address.settings.delete(name);
    }
    history.replaceState(null, "", addressText(address));
}

/**
 * The same for the place, such as "flame/0/7".
 * @param {string} place
 */
function rememberPlace(place) {
    history.replaceState(null, "", addressText({ ...readAddress(), place }));
}

/**
 * Adds a step to the history. Another view starts at its top, and so does a box that is not a list
 * to choose from, since it will have other content.
 * @param {string} place
 */
function pushPlace(place) {
    // The event for the latest scrolling may be yet to come.
    pendingScrolls.set(document.documentElement.id, Math.round(scrollY));
    rememberScrolls();
    const { place: from, settings } = readAddress();
    const kept = from.split("/")[0] === place.split("/")[0] ? LISTS_TO_CHOOSE_FROM : [];
    for (const name of [...settings.keys()]) {
        if (name.startsWith(SCROLL_SETTING) && !kept.includes(name.slice(SCROLL_SETTING.length))) {
            settings.delete(name);
        }
    }
    history[from === place ? "replaceState" : "pushState"](
        null, "", addressText({ place, settings }));
}

function rememberScrolls() {
    for (const [id, top] of pendingScrolls) {
        remember(SCROLL_SETTING + id, top ? String(top) : "");
    }
    pendingScrolls.clear();
}

/** Browsers limit how often the address may change, so a position is written after a pause. */
function followScrolls() {
    let timer = 0;
    history.scrollRestoration = "manual";
    document.addEventListener("scroll", ({ target }) => {
        const scroller = target instanceof Element ? target : document.documentElement;
        if (scroller.id) {
            pendingScrolls.set(scroller.id, Math.round(scroller.scrollTop));
            clearTimeout(timer);
            timer = setTimeout(rememberScrolls, SCROLL_PAUSE_MS);
        }
    }, true);
}

function restoreScrolls() {
    pendingScrolls.clear();
    for (const [name, top] of readAddress().settings) {
        const scroller = name.startsWith(SCROLL_SETTING) && byId(name.slice(SCROLL_SETTING.length));
        if (scroller) {
            scroller.scrollTop = Number(top);
        }
    }
}
