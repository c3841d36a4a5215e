//! Receives problems from the Competitive Companion browser extension, for `judge listen`.
//!
//! `http` reads a request, `sent_problem` is its body, and `save` writes the problem and a solution to start from.

mod http;
mod save;
mod sent_problem;

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver};

use anyhow::{Context, Result, anyhow};

use crate::config::Settings;
use crate::model::events::Status;
use http::{HttpRefusal, HttpStatus};
use sent_problem::SentProblem;

/// Listens on the two loopback addresses that `localhost` may mean, and returns the first with the connections.
pub fn listen(port: u16) -> Result<(SocketAddr, Receiver<TcpStream>)> {
    let ipv4 = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .with_context(|| format!("cannot listen on port {port}; --port names another"))?;
    // Port 0 has become a real port by now.
    let address = ipv4.local_addr()?;
    let (arrived, connections) = mpsc::sync_channel(0);
    for listener in [ipv4].into_iter().chain(TcpListener::bind((Ipv6Addr::LOCALHOST, address.port()))) {
        let arrived = arrived.clone();
        std::thread::spawn(move || listener.incoming().flatten().try_for_each(|stream| arrived.send(stream)));
    }
    Ok((address, connections))
}

/// Answers one request, and returns what the user is to be told of it.
pub fn serve(mut stream: TcpStream, settings: &Settings, language: Option<&str>) -> Status {
    let received = receive(&mut stream).and_then(|problem| {
        save::save(&problem, settings, language).map_err(|error| HttpStatus::Unprocessable.because(error))
    });
    http::reply(stream, received.as_ref().map_or_else(|refusal| refusal.status, |_| HttpStatus::Ok));
    let message = |refusal: HttpRefusal| format!("a request was refused: {:#}", refusal.cause);
    received.unwrap_or_else(|refusal| Status::RequestRefused { message: message(refusal) })
}

fn receive(stream: &mut TcpStream) -> Result<SentProblem, HttpRefusal> {
    let body = http::read_body(stream)?;

    // One of the extension's ports gets a line before the JSON.
    let json = body.strip_prefix(b"json").unwrap_or(&body);
    serde_json::from_slice(json)
        .map_err(|error| HttpStatus::BadRequest.because(anyhow!("it is no problem: {error}")))
}
