//! `judge listen`: receiving problems from the Competitive Companion browser extension.

mod http;
mod save;
mod sent_problem;

use std::net::{Ipv4Addr, Ipv6Addr, TcpListener, TcpStream};

use anyhow::{Context, Result, anyhow};

use crate::config::Settings;
use http::{HttpRefusal, HttpStatus};
pub use save::Received;
use sent_problem::SentProblem;

/// Listens on the loopback addresses alone. `localhost` may mean either.
pub fn bind(port: u16) -> Result<Vec<TcpListener>> {
    let ipv4 = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .with_context(|| format!("cannot listen on port {port}; --port names another"))?;
    // Port 0 has become a real port by now.
    let port = ipv4.local_addr()?.port();

    let mut listeners = vec![ipv4];
    if let Ok(ipv6) = TcpListener::bind((Ipv6Addr::LOCALHOST, port)) {
        listeners.push(ipv6);
    }
    Ok(listeners)
}

/// Answers one request.
pub fn serve(mut stream: TcpStream, settings: &Settings, language: Option<&str>) -> Result<Received> {
    match receive(&mut stream, settings, language) {
        Ok(received) => {
            http::reply(stream, HttpStatus::Ok);
            Ok(received)
        }
        Err(refusal) => {
            http::reply(stream, refusal.status);
            Err(refusal.cause.context("a request was refused"))
        }
    }
}

fn receive(
    stream: &mut TcpStream,
    settings: &Settings,
    language: Option<&str>,
) -> Result<Received, HttpRefusal> {
    let body = http::read_body(stream)?;

    // One of the extension's ports gets a line before the JSON.
    let json = body.strip_prefix(b"json").unwrap_or(&body);
    let problem: SentProblem = serde_json::from_slice(json)
        .map_err(|error| HttpStatus::BadRequest.because(anyhow!("it is no problem: {error}")))?;

    save::save(&problem, settings, language).map_err(|error| HttpStatus::Unprocessable.because(error))
}
