# Drives headless Chromium through ChromeDriver's WebDriver interface, on loopback.
# A suite calls browser_start in setup_file and browser_stop in teardown_file.

browser_start() {
    local log=$BATS_FILE_TMPDIR/chromedriver.log port='' options
    HOME=$BATS_FILE_TMPDIR chromedriver --port=0 >"$log" 2>&1 3>&- &
    export DRIVER_PID=$!
    until [[ $port ]]; do
        kill -0 "$DRIVER_PID" || fail "chromedriver did not start: $(<"$log")" || return
        sleep 0.05
        port=$(sed -n 's/.*started successfully on port \([0-9]*\).*/\1/p' "$log")
    done

    local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-sync
        --disable-background-networking --disable-component-update --disable-dev-shm-usage
        '--window-size=1280,900' "--user-data-dir=$BATS_FILE_TMPDIR/chromium")
    ((EUID != 0)) || flags+=(--no-sandbox)
    options=$(jq -n '{capabilities: {alwaysMatch: {
        "goog:chromeOptions": {args: $ARGS.positional},
        "goog:loggingPrefs": {browser: "ALL"}}}}' --args -- "${flags[@]}")
    export SESSION=http://127.0.0.1:$port/session
    SESSION+=/$(webdriver '' "$options" .sessionId)
}

browser_stop() {
    curl --silent --noproxy '*' --request DELETE "$SESSION" >/dev/null
    kill "$DRIVER_PID"
}

# webdriver PATH JSON [FILTER]: sends one command, and prints what jq's FILTER makes of its value.
webdriver() {
    local reply
    reply=$(curl --silent --show-error --noproxy '*' --fail-with-body --json "$2" "$SESSION$1") ||
        fail "$1 $2: $reply" || return
    [[ -z ${3:-} ]] || jq -r ".value | $3" <<<"$reply"
}

# Prints a JSON string. jq would do it, but takes longer to start than the browser to answer.
quoted() {
    local text=${1//\\/\\\\}
    text=${text//\"/\\\"}
    printf '"%s"' "${text//$'\n'/\\n}"
}

# in_page SCRIPT [ARGUMENT]: prints what a function body returns, once pending events have run.
in_page() {
    local script="return new Promise((go) => setTimeout(go)).then(() => { $1 });"
    webdriver /execute/sync "{\"script\": $(quoted "$script"), \"args\": [$(quoted "${2:-}")]}" .
}

# visit FILE[#ADDRESS]
visit() {
    webdriver /url '{"url": "about:blank"}'
    webdriver /url "{\"url\": $(quoted "file://$1")}"
}

# text_of SELECTOR: a line for each visible element, with single spaces between its parts.
text_of() {
    in_page 'return [...document.querySelectorAll(arguments[0])]
        .filter((element) => element.checkVisibility())
        .map((element) => element.innerText.trim().replace(/\s+/g, " ")).join("\n");' "$1"
}

element() {
    webdriver /element "{\"using\": \"css selector\", \"value\": $(quoted "$1")}" '.[]'
}

click() {
    webdriver "/element/$(element "$1")/click" '{}'
}

# drag SELECTOR X Y TO_X: pixels from the element's top left corner.
drag() {
    local box
    box=$(in_page 'return document.querySelector(arguments[0]).getBoundingClientRect();' "$1")
    webdriver /actions "$(jq --argjson x "$2" --argjson y "$3" --argjson to "$4" '
        def move($by): {type: "pointerMove", duration: 0, x: (.x + $by | floor), y: (.y + $y | floor)};
        {actions: [{type: "pointer", id: "mouse", actions: [
            move($x), {type: "pointerDown", button: 0}, move($to), {type: "pointerUp", button: 0}]}]}
        ' <<<"$box")"
}

# click_at SELECTOR X Y
click_at() {
    drag "$@" "$2"
}

# press KEY...: types into whatever has the focus. A KEY is a name from this table, or plain text.
press() {
    webdriver /actions "$(jq -n '{Tab: "\ue004", Enter: "\ue007", Esc: "\ue00c", Left: "\ue012",
            Up: "\ue013", Right: "\ue014", Down: "\ue015"} as $keys
        | [$ARGS.positional[] | ($keys[.] // .) | split("")[]
            | {type: ("keyDown", "keyUp"), value: .}]
        | {actions: [{type: "key", id: "keyboard", actions: .}]}' --args -- "$@")"
}

# Fails if the page has logged anything, such as an exception or a refused request.
assert_quiet_console() {
    assert_equal "$(webdriver /se/log '{"type": "browser"}' '.[].message')" ''
}

# emulate METHOD JSON: a command of the DevTools protocol's Emulation domain.
emulate() {
    webdriver /goog/cdp/execute "{\"cmd\": \"Emulation.$1\", \"params\": $2}"
}

# Opens the present address afresh, as whoever is sent the link does.
reopen() {
    visit "$(in_page 'return decodeURI(location.pathname) + location.hash;')"
}
