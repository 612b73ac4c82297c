//! The editor's HTTP server.
//!
//! It can write the user's files, and any web page that they visit can send it requests. So it listens
//! on loopback alone, every path starts with a random token, and the `Host` and `Origin` must be its own.

use std::io::Read;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Mutex;
use std::time::Duration;

use oxhttp::ListeningServer;
use oxhttp::model::header::{CACHE_CONTROL, CONTENT_TYPE, HOST, ORIGIN};
use oxhttp::model::{Body, Request, Response, StatusCode};
use serde_json::json;

use super::session::Session;
use crate::cache::locked;
use crate::edits::EditList;
use crate::error::{Error, Result};
use crate::files::text;

/// A browser keeps unsaved edits by port, so the same one is used when it is free.
const USUAL_PORT: u16 = 7410;
/// It is room for a polygon on each of the 5,000 frames that a page can have, several times over.
const MAX_REQUEST_BYTES: u64 = 16 << 20;
const MAX_CONNECTIONS: usize = 64;
/// How long a connection may stay silent.
const TIMEOUT: Duration = Duration::from_secs(600);

const HTML: &str = "text/html; charset=utf-8";
const JSON: &str = "application/json";
const TEXT: &str = "text/plain; charset=utf-8";

pub(super) struct Server {
    pub(super) link: String,
    listening: ListeningServer,
}

struct Site {
    /// As `127.0.0.1:PORT`.
    host: String,
    token: String,
    session: Mutex<Session>,
}

pub(super) fn start(session: Session, port: Option<u16>) -> Result<Server> {
    let cannot_listen = |cause: std::io::Error| {
        Error::invalid(format!("the editor cannot listen ({cause})"))
            .with_fix("give another --port")
    };
    let ports = port.map_or(vec![USUAL_PORT, 0], |port| vec![port]);
    let local = |port: u16| SocketAddr::from((Ipv4Addr::LOCALHOST, port));
    let choices = Vec::from_iter(ports.into_iter().map(local));
    // The server does not tell which port it was given, so one is found first.
    let address = TcpListener::bind(&choices[..])
        .and_then(|listener| listener.local_addr())
        .map_err(cannot_listen)?;
    let mut token = [0; 16];
    getrandom::fill(&mut token)
        .map_err(|cause| Error::invalid(format!("the system gives no random numbers ({cause})")))?;

    let site = Site {
        host: address.to_string(),
        token: format!("{:032x}", u128::from_le_bytes(token)),
        session: Mutex::new(session),
    };
    let link = format!("http://{}/{}/", site.host, site.token);
    let listening = oxhttp::Server::new(move |request| site.answer(request))
        .bind(address)
        .with_global_timeout(TIMEOUT)
        .with_max_concurrent_connections(MAX_CONNECTIONS)
        .spawn()
        .map_err(cannot_listen)?;
    Ok(Server { link, listening })
}

impl Server {
    /// Serves until the process is stopped.
    pub(super) fn wait(self) -> Result<()> {
        let stopped = |cause| Error::invalid(format!("the editor has stopped ({cause})"));
        self.listening.join().map_err(stopped)
    }
}

impl Site {
    fn answer(&self, request: &mut Request<Body>) -> Response<Body> {
        let Some(route) = self.route_of(request) else {
            let advice = "Use the link that spritebounds edit printed.";
            return response(StatusCode::FORBIDDEN, TEXT, advice.into());
        };
        let session = || locked(&self.session);
        match (request.method().as_str(), route.as_str()) {
            ("GET", "") => match session().report(&|_| {}) {
                Ok(report) => response(StatusCode::OK, HTML, report.html.clone()),
                Err(error) => retrying(&error),
            },
            ("GET", "stamp") => response(StatusCode::OK, TEXT, session().stamp()),
            ("POST", "save") => match read_list(request) {
                Ok(list) => {
                    let saved = session().save(&list);
                    let answer = saved.unwrap_or_else(|error| json!({"error": error.to_string()}));
                    response(StatusCode::OK, JSON, answer.to_string())
                }
                Err((status, error)) => response(status, TEXT, error.to_string()),
            },
            _ => response(StatusCode::NOT_FOUND, TEXT, "There is no such page.".into()),
        }
    }

    /// What follows the token in the path. `None` if the request is not from our own page or link.
    fn route_of(&self, request: &Request<Body>) -> Option<String> {
        let (token, route) = request.uri().path().strip_prefix('/')?.split_once('/')?;
        // Every byte is compared, so that the time taken tells nothing of the token.
        let pairs = token.bytes().zip(self.token.bytes());
        let difference = pairs.fold(0, |difference, (a, b)| difference | (a ^ b));
        let has_token = token.len() == self.token.len() && difference == 0;

        let headers = request.headers();
        let has_our_host = headers.get(HOST).is_some_and(|host| *host == self.host);
        let our_origin = format!("http://{}", self.host);
        let has_our_origin = headers
            .get_all(ORIGIN)
            .iter()
            .all(|each| *each == our_origin);
        (has_token && has_our_host && has_our_origin).then(|| route.into())
    }
}

fn read_list(request: &mut Request<Body>) -> Result<EditList, (StatusCode, Error)> {
    let mut bytes = Vec::new();
    let mut body = request.body_mut().take(MAX_REQUEST_BYTES + 1);
    body.read_to_end(&mut bytes)
        .map_err(|cause| (StatusCode::BAD_REQUEST, Error::invalid(cause.to_string())))?;
    if bytes.len() as u64 > MAX_REQUEST_BYTES {
        let cause = format!("the edits take more than {} MB", MAX_REQUEST_BYTES >> 20);
        let error = Error::limit(cause).with_fix("download them, and run update --edits");
        return Err((StatusCode::PAYLOAD_TOO_LARGE, error));
    }
    EditList::parse(&text::decode(&bytes)).map_err(|error| (StatusCode::BAD_REQUEST, error))
}

/// A page that says what is wrong, and that the browser asks for again until it has been mended.
fn retrying(error: &Error) -> Response<Body> {
    let text = format!("{error}\n\nYour unsaved edits are kept. This page will try again.");
    let mut response = response(StatusCode::SERVICE_UNAVAILABLE, TEXT, text);
    response.headers_mut().insert("refresh", 2.into());
    response
}

fn response(status: StatusCode, content_type: &str, text: String) -> Response<Body> {
    let head = Response::builder()
        .status(status)
        .header(CONTENT_TYPE, content_type)
        .header(CACHE_CONTROL, "no-store")
        .header("referrer-policy", "same-origin")
        .header("x-content-type-options", "nosniff")
        .header("x-frame-options", "DENY");
    head.body(text.into()).unwrap_or_default()
}
