//! A stand-in for the browser of someone who marks. It writes requests as text, so that they can be wrong.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

pub struct Reply {
    pub status: u16,
    pub location: String,
    pub body: String,
}

/// Sends `request` as it is, and reads one answer that states its length.
pub fn exchange(host: &str, request: &str) -> io::Result<Reply> {
    let mut stream = TcpStream::connect(host)?;
    stream.write_all(request.as_bytes())?;
    let mut reader = BufReader::new(stream);
    let lines = (&mut reader).lines().map_while(Result::ok);
    let head = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
    let header = |wanted: &str| {
        let mut headers = head.iter().filter_map(|line| line.split_once(':'));
        let found = headers.find(|(name, _)| name.eq_ignore_ascii_case(wanted));
        found.map_or("", |(_, value)| value.trim())
    };
    let status = head
        .first()
        .and_then(|it| it.split(' ').nth(1)?.parse().ok());
    let mut body = vec![0; header("content-length").parse().unwrap_or(0)];
    reader.read_exact(&mut body)?;
    Ok(Reply {
        status: status.ok_or(io::ErrorKind::UnexpectedEof)?,
        location: header("location").into(),
        body: String::from_utf8(body).unwrap(),
    })
}

/// As a page of `host` would ask it.
pub fn ask(host: &str, method: &str, path: &str, body: &str) -> io::Result<Reply> {
    let head = format!(
        "Host: {host}\r\nOrigin: http://{host}\r\nContent-Length: {}",
        body.len()
    );
    exchange(
        host,
        &format!("{method} {path} HTTP/1.1\r\n{head}\r\n\r\n{body}"),
    )
}

#[derive(Clone)]
pub struct Marker {
    pub host: String,
    pub secret: String,
}

/// A code view as it was when it was loaded.
pub struct Page {
    marker: Marker,
    pub html: String,
}

impl Marker {
    /// From the address that `patience mark` prints.
    pub fn at(address: &str) -> Marker {
        let (host, secret) = address
            .trim_start_matches("http://")
            .split_once('/')
            .unwrap();
        Marker {
            host: host.into(),
            secret: secret.trim_end_matches('/').into(),
        }
    }

    pub fn get(&self, path: &str) -> Reply {
        ask(&self.host, "GET", &format!("/{}/{path}", self.secret), "").unwrap()
    }

    pub fn post(&self, path: &str, body: &str) -> io::Result<Reply> {
        ask(
            &self.host,
            "POST",
            &format!("/{}/{path}", self.secret),
            body,
        )
    }

    /// `address` is relative to the class page.
    #[track_caller]
    pub fn load(&self, address: &str) -> Page {
        let reply = self.get(address.split('#').next().unwrap());
        assert_eq!(reply.status, 200, "{}", reply.body);
        let html = reply.body.replace("&#x2f;", "/").replace("&#x27;", "'");
        Page {
            marker: self.clone(),
            html,
        }
    }

    #[track_caller]
    pub fn open(&self, student: &str) -> Page {
        self.load(&format!("code/{student}.html"))
    }
}

impl Page {
    /// What follows each `start`, up to a quote.
    pub fn values(&self, start: &str) -> Vec<&str> {
        let rests = self.html.split(start).skip(1);
        rests.map(|rest| rest.split('"').next().unwrap()).collect()
    }

    /// Where "Next that waits" leads.
    pub fn next(&self) -> String {
        self.marker
            .get(self.values("id=\"next\" href=\"../")[0])
            .location
    }

    pub fn send(&self, mut fields: Value) -> io::Result<Reply> {
        for name in ["student", "work", "replaces", "shown"] {
            fields[name] = json!(self.values(&format!(" data-{name}=\""))[0]);
        }
        self.marker.post("save", &fields.to_string())
    }

    /// It must be saved. Returns the page as it is then.
    #[track_caller]
    pub fn save(&self, fields: Value) -> Page {
        let reply = self.send(fields).unwrap();
        assert_eq!(reply.status, 200, "{}", reply.body);
        self.marker.open(self.values(" data-student=\"")[0])
    }

    /// It must be refused. Returns why.
    #[track_caller]
    pub fn refuse(&self, fields: Value) -> String {
        let reply = self.send(fields).unwrap();
        assert_eq!(reply.status, 409, "{}", reply.body);
        reply.body
    }

    #[track_caller]
    pub fn done(&self) -> Page {
        self.save(json!({"action": "done"}))
    }

    #[track_caller]
    pub fn type_mark(&self, criterion: &str, mark: &str) -> Page {
        self.save(json!({"action": "type", "criterion": criterion, "mark": mark}))
    }

    #[track_caller]
    pub fn decide(&self, how: &str, amount: &str, reason: &str) -> Page {
        self.save(json!({"action": "adjust", "how": how, "amount": amount, "reason": reason}))
    }

    /// Gives the shared comment with this key to a line of the first file.
    #[track_caller]
    pub fn give(&self, key: usize, line: usize) -> Page {
        let shared = self.values("name=\"shared\" value=\"")[key - 1];
        self.save(
            json!({"action": "give", "shared": shared, "file": "1", "line": line.to_string()}),
        )
    }

    /// Undoes the latest change that has `words` in the list of changes.
    #[track_caller]
    pub fn undo(&self, words: &str) -> Page {
        let history = self.html.split_once("id=\"history\"").unwrap().1;
        let entry = history.split_once(words).unwrap().1;
        let edit = entry
            .split("name=\"edit\" value=\"")
            .nth(1)
            .unwrap()
            .split('"')
            .next();
        self.save(json!({"action": "undo", "edit": edit}))
    }
}
