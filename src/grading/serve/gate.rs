//! Which requests are let in. Any web page and any user of this machine can reach the port.

use std::io::Read;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};
use oxhttp::model::{Body, Method, Request, StatusCode, header};

use super::answer::{Answer, Ask};

const MAX_BODY_BYTES: u64 = 64 << 10;

pub struct Gate {
    /// The only host that a request may name, with the port.
    host: String,
    /// The first part of every page's path.
    secret: String,
    /// A stand-in for the secret, which redirects to it once. The browser is started with the ticket, as other users
    /// can read its command line.
    ticket: String,
    is_ticket_used: AtomicBool,
}

pub fn random_id() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).context("this system gives no random numbers")?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

impl Gate {
    pub fn new(port: u16) -> Result<Gate> {
        Ok(Gate {
            host: format!("127.0.0.1:{port}"),
            secret: random_id()?,
            ticket: random_id()?,
            is_ticket_used: AtomicBool::new(false),
        })
    }

    pub fn address(&self) -> String {
        format!("http://{}/{}/", self.host, self.secret)
    }

    /// An address with the ticket, which works only once.
    pub fn address_for_once(&self) -> String {
        format!("http://{}/{}/", self.host, self.ticket)
    }

    /// Checks a request's host, origin, secret, method and size. The error is the answer to send in its place.
    pub fn admit(&self, request: &mut Request<Body>) -> Result<Ask, Answer> {
        let is_post = request.method() == Method::POST;
        self.check_sender(request, is_post)?;
        let path = request.uri().path().trim_start_matches('/');
        let (first, path) = path.split_once('/').unwrap_or_default();
        // Comparing two of blake3's hashes takes constant time, so timing gives nothing of the secret away.
        let first_part_is =
            |wanted: &str| blake3::hash(first.as_bytes()) == blake3::hash(wanted.as_bytes());
        if first_part_is(&self.ticket) && !self.is_ticket_used.swap(true, Ordering::Relaxed) {
            return Err(Answer::GoTo(self.address()));
        } else if !first_part_is(&self.secret) {
            return Err(Answer::not_found());
        } else if !is_post && request.method() != Method::GET {
            let why = "Only GET and POST are answered.";
            return Err(Answer::text(StatusCode::METHOD_NOT_ALLOWED, why));
        }
        Ok(Ask {
            path: path.into(),
            query: request.uri().query().unwrap_or("").into(),
            body: Some(read_body(request.body_mut())?).filter(|_| is_post),
        })
    }

    fn check_sender(&self, request: &Request<Body>, is_post: bool) -> Result<(), Answer> {
        // Refuse any other name for this machine. A hostile site could point its own name here, to read the pages.
        let (headers, host) = (request.headers(), request.uri().authority());
        let is_own_host = host.is_some_and(|it| it.as_str() == self.host)
            && headers
                .get_all(header::HOST)
                .iter()
                .all(|it| *it == self.host);
        let origin = headers.get(header::ORIGIN);
        let is_own_origin = origin.map_or(!is_post, |it| *it == format!("http://{}", self.host));
        let why = match (is_own_host, is_own_origin) {
            (false, _) => "Use the address that `patience mark` has printed.",
            (true, false) => "Only the marking page itself may ask this.",
            (true, true) => return Ok(()),
        };
        Err(Answer::text(StatusCode::FORBIDDEN, why))
    }
}

fn read_body(body: &mut Body) -> Result<String, Answer> {
    let mut text = String::new();
    let is_declared_large = body.len().is_some_and(|it| it > MAX_BODY_BYTES);
    let mut body = body.take(MAX_BODY_BYTES + 1);
    let is_read = !is_declared_large && body.read_to_string(&mut text).is_ok();
    if is_declared_large || text.len() as u64 > MAX_BODY_BYTES {
        let why = "That is more than 64 KiB. Shorten it.";
        return Err(Answer::text(StatusCode::PAYLOAD_TOO_LARGE, why));
    } else if !is_read {
        let why = "The request is cut short, or is no UTF-8.";
        return Err(Answer::text(StatusCode::BAD_REQUEST, why));
    }
    Ok(text)
}
