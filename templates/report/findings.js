// Why the run is slow. Each finding leads to its evidence and to its source.
"use strict";

const EXCERPT_LINES = 2;

/** Where the page has what a view of prof-report shows, if not under that view's name. */
const PLACE_OF_VIEW = new Map([["tree", "flame"], ["threads", "parallel"], ["ranks", "parallel"]]);

function findingsCard() {
    const { list, verdict } = profile.findings;
    return el("div", { id: "findings", class: "card" },
        el("h2", {}, "Findings"),
        verdict || list.length === 0 ? el("p", {}, verdict || "None.", ...hottestLineLink()) : "",
        el("ol", {}, ...list.map(findingItem)));
}

/** Without a finding, the way on is to the source. */
function hottestLineLink() {
    const isDue = profile.findings.list.length === 0 && listings.some(({ time }) => time > 0);
    return isDue ? [" ", el("a", { href: "#source/0" }, "Show the hottest source")] : [];
}

/** @param {Finding} finding */
function findingItem(finding) {
    const { gain, evidence, remedy, command } = finding;
    const saving = gain === null ? ["Gain unknown:"] : [el("b", {}, gain), " could be saved:"];
    return el("li", {},
        el("div", { class: "gain" }, ...saving),
        el("div", {},
            el("p", { class: "evidence" }, evidence),
            el("p", { class: "remedy" }, ...withCode(remedy)),
            ...excerpt(finding),
            el("p", { class: "links" }, ...findingLinks(finding), el("code", {}, command))));
}

/** @param {string} text in which `this` is code */
function withCode(text) {
    return text.split("`").map((part, i) => i % 2 ? el("code", {}, part) : part);
}

/** @param {Finding} finding */
function findingLinks(finding) {
    const links = [];
    const [, view = ""] = finding.command.match(/--view (\w+)/) || [];
    const place = PLACE_OF_VIEW.get(view) || view;
    if (view !== "source" && viewFor(place)) {
        links.push(el("a", { href: `#${place}` }, "Evidence"));
    }
    const func = functionsByName.get(finding.name);
    if (func) {
        links.push(el("a", { href: `#functions/${func.index}` }, "Callers and callees"));
    }
    const source = lineAddress(finding) || (func && hottestLineAddress(func));
    if (source) {
        links.push(el("a", { href: source }, "Source"));
    }
    return links;
}

/**
 * The lines around a finding's, if the page has their text.
 * @param {Finding} finding
 */
function excerpt(finding) {
    const listing = listings[listingWithLine(finding)];
    const rows = (listing ? listing.rows : []).filter(({ cells }) =>
        cells.text && Math.abs(Number(cells.line) - finding.line) <= EXCERPT_LINES);
    return rows.length > 0 ? [listingTable(rows, finding.line, ["percent"])] : [];
}
