// Small pieces of the page. Text reaches the document only as text nodes, never as markup.
"use strict";

/** @typedef {Node | string} Child */

/** @param {string} id */
function byId(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tagName
 * @param {Record<string, string>} attributes
 * @param {Child[]} children
 */
function el(tagName, attributes = {}, ...children) {
    const element = document.createElement(tagName);
    for (const [name, value] of Object.entries(attributes)) {
        element.setAttribute(name, value);
    }
    element.append(...children);
    return element;
}

/**
 * @param {string} label
 * @param {() => void} action
 */
function button(label, action) {
    const element = el("button", { type: "button" }, label);
    element.addEventListener("click", action);
    return element;
}

/**
 * @param {string} title
 * @param {Child[]} children
 */
function card(title, ...children) {
    return el("div", { class: "card" }, el("h2", {}, title), ...children);
}

/** @param {Child[]} children */
function help(...children) {
    return el("p", { class: "help" }, ...children);
}

/**
 * One entry of a <dl>.
 * @param {string} label
 * @param {string} value
 */
function figure(label, value) {
    return el("div", {}, el("dt", {}, label), el("dd", {}, value));
}

/** @type {Record<Kind, string>} */
const KIND_LABELS = {
    compute: "Compute",
    region: "Region",
    library: "Libraries",
    kernel: "Kernel",
    mpi: "MPI",
    io: "I/O",
    wait: "Waiting",
    outside: "Outside functions",
};

/**
 * @param {Kind} kind
 * @param {Child[]} children
 */
function legendItem(kind, ...children) {
    return el("li", { class: kind }, KIND_LABELS[kind], ...children);
}

/**
 * @param {number} percent of the run's time
 * @param {Kind} kind
 */
function shareBar(percent, kind, mark = "") {
    return el("div", { class: `bar ${kind}` },
        el("span", {}, mark + percentText(percent, 100)),
        el("i", { style: `--share: ${percent}%` }));
}

/**
 * Text that loses its start where there is no room for it, as a path or a scoped name should.
 * @param {string} text
 */
function keepingEnd(text) {
    return el("span", { class: "keeps-end" }, el("bdi", {}, text));
}

/** @param {{index: number, name: string, short: string}} func */
function functionLink({ index, name, short }, view = "functions") {
    return el("a", { class: "function", href: `#${view}/${index}`, title: name },
        /::|[<[(]/.test(short) ? keepingEnd(short) : short);
}

/**
 * @param {number} levels
 * @param {Child[]} children
 */
function indented(levels, ...children) {
    return el("div", { class: "indented", style: `padding-left: ${levels * 12}px` }, ...children);
}

/**
 * A word after a name that says what kind of thing it is.
 * @param {string} word
 */
function tag(word) {
    return el("span", { class: "tag" }, ` ${word}`);
}

/**
 * A function's link, with a tag unless it is an ordinary function of the program.
 * @param {Func} func
 */
function taggedLink(func) {
    const word = func.inlined ? "inlined" : ["library", "kernel"].find((is) => is === func.kind);
    return el("span", { class: "tagged" }, functionLink(func), word ? tag(word) : "");
}

/**
 * Marks the link to this address as the chosen one among a container's links.
 * @param {HTMLElement} container
 * @param {string} href
 */
function markCurrent(container, href) {
    for (const link of container.querySelectorAll("a")) {
        link.setAttribute("aria-current", String(link.getAttribute("href") === href));
    }
}
