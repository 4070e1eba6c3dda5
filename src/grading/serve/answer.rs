//! What the browser asks for, and what it gets.

use oxhttp::model::header::{self, HeaderValue};
use oxhttp::model::{Body, Response, StatusCode};

/// A request that has come through the gate.
pub struct Ask {
    /// What follows the secret in its address.
    pub path: String,
    pub query: String,
    /// The body of a POST. A GET has none.
    pub body: Option<String>,
}

pub enum Answer {
    Page(String),
    /// A media type, and the file's text.
    File(&'static str, &'static str),
    Text(StatusCode, String),
    /// A redirect. Its address may be relative to the one that was asked for.
    GoTo(String),
}

impl Answer {
    pub fn text(status: StatusCode, words: impl ToString) -> Answer {
        Answer::Text(status, words.to_string())
    }

    pub fn not_found() -> Answer {
        Answer::text(
            StatusCode::NOT_FOUND,
            "There is no such page. Use the address that `patience mark` has printed.",
        )
    }

    pub fn failure(error: &anyhow::Error) -> Answer {
        Answer::text(StatusCode::INTERNAL_SERVER_ERROR, format!("{error:#}"))
    }
}

impl From<Answer> for Response<Body> {
    fn from(answer: Answer) -> Response<Body> {
        const PLAIN: &str = "text/plain; charset=utf-8";
        let (status, kind, body, location) = match answer {
            Answer::Page(html) => (StatusCode::OK, "text/html; charset=utf-8", html, None),
            Answer::File(kind, text) => (StatusCode::OK, kind, text.into(), None),
            Answer::Text(status, words) => (status, PLAIN, words, None),
            Answer::GoTo(address) => (StatusCode::SEE_OTHER, PLAIN, String::new(), Some(address)),
        };
        let mut response = Response::new(Body::from(body));
        *response.status_mut() = status;
        let headers = response.headers_mut();
        for (name, value) in [
            (header::CONTENT_TYPE, kind),
            (header::CACHE_CONTROL, "no-store"),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (header::X_FRAME_OPTIONS, "DENY"),
            // The page's address has the secret in it, so other sites must not be told it.
            (header::REFERRER_POLICY, "same-origin"),
        ] {
            headers.insert(name, HeaderValue::from_static(value));
        }
        let location = location.and_then(|it| HeaderValue::try_from(it).ok());
        headers.extend(location.map(|it| (header::LOCATION, it)));
        response
    }
}
