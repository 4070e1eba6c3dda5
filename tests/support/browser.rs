//! Chromium without a window, driven through `chromedriver`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::fixture::wait_until;
use crate::marker::ask;

pub const ENTER: &str = "\u{e007}";

pub struct Browser {
    driver: Child,
    host: String,
    session: String,
}

impl Browser {
    pub fn start() -> Browser {
        let mut driver = (Command::new("chromedriver").arg("--port=0"))
            .stdout(Stdio::piped())
            .spawn()
            .expect("this test needs Chromium and `chromedriver`, which .ci/run installs");
        let mut lines = BufReader::new(driver.stdout.as_mut().unwrap())
            .lines()
            .map(Result::unwrap);
        let port =
            lines.find_map(|it| Some(it.split_once("successfully on port ")?.1.replace('.', "")));
        let host = format!("127.0.0.1:{}", port.unwrap());
        let mut browser = Browser {
            driver,
            host,
            session: String::new(),
        };
        let mut flags = vec![
            "--headless",
            "--window-size=1300,900",
            "--disable-dev-shm-usage",
            "--disable-gpu",
            // It is to reach nothing but the test's own pages.
            "--disable-background-networking",
            "--disable-component-update",
            "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ];
        // Its sandbox does not start for root.
        flags.extend(
            rustix::process::geteuid()
                .is_root()
                .then_some("--no-sandbox"),
        );
        let wanted = json!({"goog:chromeOptions": {"args": flags}});
        let session = browser.post("", json!({"capabilities": {"alwaysMatch": wanted}}));
        browser.session = format!("/{}", session["sessionId"].as_str().unwrap());
        browser
    }

    fn attempt(&self, command: &str, body: Value) -> Result<Value, String> {
        let path = format!("/session{}{command}", self.session);
        let reply = ask(&self.host, "POST", &path, &body.to_string()).unwrap();
        match reply.status {
            200 => Ok(serde_json::from_str::<Value>(&reply.body).unwrap()["value"].take()),
            _ => Err(reply.body),
        }
    }

    #[track_caller]
    pub fn post(&self, command: &str, body: Value) -> Value {
        self.attempt(command, body).unwrap()
    }

    pub fn go(&self, address: &str) {
        self.post("/url", json!({"url": address}));
    }

    /// The value of a JavaScript expression, as text. It is empty if the page is just being left.
    pub fn value(&self, expression: &str) -> String {
        let script = json!({"script": format!("return String({expression})"), "args": []});
        let value = self.attempt("/execute/sync", script).unwrap_or_default();
        value.as_str().unwrap_or("").into()
    }

    /// Waits until the page has loaded and `selector` shows `text`.
    #[track_caller]
    pub fn expect(&self, selector: &str, text: &str) {
        let shown = format!(
            "document.readyState == 'complete' && document.querySelector({selector:?}).innerText"
        );
        wait_until(&format!("`{text}` in `{selector}`"), || {
            self.value(&shown).contains(text)
        });
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        let found = self.post(
            "/element",
            json!({"using": "css selector", "value": selector}),
        );
        let id = found
            .as_object()
            .unwrap()
            .values()
            .next()
            .unwrap()
            .as_str()
            .unwrap();
        self.post(&format!("/element/{id}/click"), json!({}));
    }

    pub fn press(&self, keys: &str) {
        let stroke =
            |key: char| ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key}));
        let actions = Vec::from_iter(keys.chars().flat_map(stroke));
        self.post(
            "/actions",
            json!({"actions": [{"type": "key", "id": "keys", "actions": actions}]}),
        );
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = ask(
            &self.host,
            "DELETE",
            &format!("/session{}", self.session),
            "",
        );
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}
