//! Headless Chromium, driven through its debugging protocol over a pair of pipes.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

/// Chromium reads commands from descriptor 3 and answers on 4. As root it cannot start its sandbox.
const LAUNCH: &str = r#"
    [ "$(id -u)" -ne 0 ] || sandbox=--no-sandbox
    exec chromium $sandbox --headless --remote-debugging-pipe --user-data-dir="$1" --window-size=1100,700 \
        --disable-gpu --disable-quic --no-first-run --disable-background-networking \
        --disable-component-update --disable-sync 3<&0 4>&1 </dev/null >/dev/null 2>&1
"#;

/// A browser with one tab. An uncaught error in the page fails the test.
pub struct Chromium {
    process: Child,
    answers: BufReader<ChildStdout>,
    tab: Option<Value>,
    _profile: TempDir,
}

impl Chromium {
    pub fn open(page: &Path) -> Self {
        let profile = tempfile::tempdir().unwrap();
        let mut launch = Command::new("sh");
        launch.args(["-c", LAUNCH, "sh"]).arg(profile.path()).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = launch.spawn().unwrap();
        let answers = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Self { process, answers, tab: None, _profile: profile };

        let target = browser.call("Target.createTarget", json!({ "url": "about:blank" }))["targetId"].take();
        let mut session =
            browser.call("Target.attachToTarget", json!({ "targetId": target, "flatten": true }));
        browser.tab = Some(session["sessionId"].take());
        browser.call("Runtime.enable", json!({}));
        browser.call("Page.navigate", json!({ "url": format!("file://{}", page.display()) }));
        browser.wait_until("document.readyState === 'complete' && location.protocol === 'file:'");
        browser
    }

    /// The value of a JavaScript expression, once any promise in it has settled.
    pub fn eval(&mut self, expression: &str) -> Value {
        let request = json!({ "expression": expression, "returnByValue": true, "awaitPromise": true });
        let mut answer = self.call("Runtime.evaluate", request);
        assert!(answer["exceptionDetails"].is_null(), "{expression}: {answer}");
        answer["result"]["value"].take()
    }

    pub fn number(&mut self, expression: &str) -> f64 {
        self.eval(expression).as_f64().expect(expression)
    }

    pub fn text(&mut self, selector: &str) -> String {
        self.eval(&format!("document.querySelector({selector:?}).textContent")).as_str().unwrap().into()
    }

    /// Waits for up to a minute.
    pub fn wait_until(&mut self, condition: &str) {
        let later = format!("new Promise((answer) => setTimeout(() => answer({condition}), 20))");
        assert!((0..3000).any(|_| self.eval(&later) == true), "never true: {condition}");
    }

    /// The pixel at `share` of an element's width, half way down it.
    pub fn pixel_in(&mut self, selector: &str, share: f64) -> [f64; 2] {
        let area = format!("document.querySelector({selector:?}).getBoundingClientRect()");
        [
            self.number(&format!("{area}.x + {share} * {area}.width")),
            self.number(&format!("{area}.y + {area}.height / 2")),
        ]
    }

    pub fn click(&mut self, selector: &str, share: f64) {
        let pixel = self.pixel_in(selector, share);
        self.drag(pixel, pixel);
    }

    pub fn drag(&mut self, from: [f64; 2], to: [f64; 2]) {
        for (action, [x, y]) in [("mousePressed", from), ("mouseMoved", to), ("mouseReleased", to)] {
            let event = json!({ "type": action, "x": x, "y": y, "button": "left", "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    pub fn scroll(&mut self, [x, y]: [f64; 2], down: f64) {
        let event = json!({ "type": "mouseWheel", "x": x, "y": y, "deltaX": 0, "deltaY": down });
        self.call("Input.dispatchMouseEvent", event);
    }

    /// Presses and releases a key, which is named as in a `KeyboardEvent`.
    pub fn press(&mut self, key: &str) {
        let text = Some(key).filter(|key| key.len() == 1).unwrap_or_default();
        self.call("Input.dispatchKeyEvent", json!({ "type": "keyDown", "key": key, "text": text }));
        self.call("Input.dispatchKeyEvent", json!({ "type": "keyUp", "key": key }));
    }

    pub fn press_each(&mut self, keys: &str) {
        keys.chars().for_each(|key| self.press(&key.to_string()));
    }

    /// Runs a statement that leaves the page, and waits for the next one.
    pub fn navigate(&mut self, statement: &str) {
        self.call("Page.enable", json!({}));
        self.send("Runtime.evaluate", json!({ "expression": format!("setTimeout(() => {statement})") }));
        while self.receive()["method"] != "Page.frameNavigated" {}
        self.wait_until("document.readyState === 'complete'");
    }

    pub fn resize(&mut self, [width, height]: [u32; 2]) {
        let screen = json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": true });
        self.call("Emulation.setDeviceMetricsOverride", screen);
        self.wait_until(&format!("innerWidth === {width}"));
    }

    /// Makes the window a phone's, with a touch screen.
    pub fn become_phone(&mut self) {
        let screen = json!({ "width": 390, "height": 700, "deviceScaleFactor": 2, "mobile": true });
        self.call("Emulation.setDeviceMetricsOverride", screen);
        self.call("Emulation.setTouchEmulationEnabled", json!({ "enabled": true, "maxTouchPoints": 2 }));
        self.wait_until("player.camera.size[0] === 390");
    }

    /// Puts fingers down, each at its first pixel, slides them to their second, and lifts them.
    pub fn swipe(&mut self, fingers: &[[[f64; 2]; 2]]) {
        for (action, share) in [("touchStart", 0.0), ("touchMove", 0.5), ("touchMove", 1.0)] {
            let points = fingers.iter().enumerate().map(|(id, [from, to])| {
                let [x, y] = [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]));
                json!({ "id": id, "x": x, "y": y })
            });
            self.call(
                "Input.dispatchTouchEvent",
                json!({ "type": action, "touchPoints": Vec::from_iter(points) }),
            );
        }
        self.call("Input.dispatchTouchEvent", json!({ "type": "touchEnd", "touchPoints": [] }));
    }

    fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.send(method, parameters);
        loop {
            let mut message = self.receive();
            if message["id"] == 1 {
                return message["result"].take();
            }
        }
    }

    fn send(&mut self, method: &str, parameters: Value) {
        let mut request = json!({ "id": 1, "method": method, "params": parameters });
        if let Some(tab) = &self.tab {
            request["sessionId"] = tab.clone();
        }
        write!(self.process.stdin.as_ref().unwrap(), "{request}\0").expect("chromium is on PATH, and starts");
    }

    fn receive(&mut self) -> Value {
        let mut bytes = Vec::new();
        self.answers.read_until(0, &mut bytes).unwrap();
        assert_eq!(bytes.pop(), Some(0), "chromium is not on PATH, or has stopped");
        let message: Value = serde_json::from_slice(&bytes).unwrap();
        assert!(message["error"].is_null() && message["method"] != "Runtime.exceptionThrown", "{message}");
        message
    }
}

impl Drop for Chromium {
    /// Waiting closes the pipe of commands, at which Chromium quits.
    fn drop(&mut self) {
        self.process.wait().ok();
    }
}
