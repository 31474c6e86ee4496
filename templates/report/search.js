// Finding functions and loops by what the page shows of them.
"use strict";

/** @param {string} text */
function squeezed(text) {
    return text.replace(/\s/g, "").toLowerCase();
}

/**
 * Whether the text may be a part of a file's name, such as "solver.c".
 * @param {string} text
 */
function namesFile(text) {
    return text.includes(".");
}

/**
 * A test for a function or loop, in which spaces and letter case do not count. It looks at the
 * short name, which is the one shown; at the whole name only for text with template arguments or
 * parameters; and at the place only for a file's name.
 * @param {string} text
 * @returns {(item: {name: string, short: string, file: string, line: number}) => boolean}
 */
function searchFor(text) {
    const wanted = squeezed(text);
    const isWholeName = /[<(]/.test(text);
    return (item) => squeezed(item.short).includes(wanted) ||
        (isWholeName && squeezed(item.name).includes(wanted)) ||
        (namesFile(text) && squeezed(placeText(item)).includes(wanted));
}

/**
 * A box whose text is a setting in the address.
 * @param {string} name of the setting
 * @param {string} label
 * @param {() => void} changed
 */
function searchBox(name, label, changed) {
    const placeholder = `${label}  ( / )`;
    const box = el("input", { type: "search", placeholder, "aria-label": label });
    box.value = setting(name);
    box.addEventListener("input", () => {
        remember(name, box.value.trim());
        changed();
    });
    return box;
}

/**
 * The same for a setting that is on or off.
 * @param {string} name
 * @param {string} label
 * @param {() => void} changed
 */
function checkBox(name, label, changed) {
    const box = el("input", { type: "checkbox", id: name });
    box.checked = setting(name) !== "";
    box.addEventListener("change", () => {
        remember(name, box.checked ? "1" : "");
        changed();
    });
    return el("label", {}, box, ` ${label}`);
}
