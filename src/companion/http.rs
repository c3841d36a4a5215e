//! Just enough HTTP to take one POST from a browser extension, within bounds of size and time.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::anyhow;

use crate::units::{MIB, show_size};

const BODY_LIMIT: usize = 16 * MIB as usize;
const HEAD_LIMIT: usize = 16 * 1024;
const REQUEST_TIME: Duration = Duration::from_secs(5);
const CLOSING_TIME: Duration = Duration::from_millis(100);
const EXTENSION_SCHEMES: [&str; 3] = ["chrome-extension://", "moz-extension://", "safari-web-extension://"];

#[derive(Clone, Copy, PartialEq)]
pub enum HttpStatus {
    Ok = 200,
    BadRequest = 400,
    Forbidden = 403,
    MethodNotAllowed = 405,
    Timeout = 408,
    LengthRequired = 411,
    BodyTooLarge = 413,
    Unprocessable = 422,
    HeadersTooLarge = 431,
}

/// The status is for the sender, and the cause for the user.
pub struct HttpRefusal {
    pub status: HttpStatus,
    pub cause: anyhow::Error,
}

impl HttpStatus {
    pub fn because(self, cause: anyhow::Error) -> HttpRefusal {
        HttpRefusal { status: self, cause }
    }
}

pub fn read_body(stream: &mut TcpStream) -> Result<Vec<u8>, HttpRefusal> {
    let deadline = Instant::now() + REQUEST_TIME;
    let incomplete = |_| HttpStatus::Timeout.because(anyhow!("it did not arrive whole"));
    let mut bytes = Vec::new();

    let body = loop {
        read_more(stream, deadline, &mut bytes).map_err(incomplete)?;
        if let Some(body) = locate_body(&bytes)? {
            break body;
        }
        if bytes.len() > HEAD_LIMIT {
            return Err(HttpStatus::HeadersTooLarge.because(anyhow!("its headers are too long")));
        }
    };

    while bytes.len() < body.end {
        read_more(stream, deadline, &mut bytes).map_err(incomplete)?;
    }
    Ok(bytes[body].to_vec())
}

fn read_more(stream: &mut TcpStream, deadline: Instant, bytes: &mut Vec<u8>) -> io::Result<()> {
    // A timeout of zero is an error, so this also fails once the deadline has passed.
    stream.set_read_timeout(Some(deadline.saturating_duration_since(Instant::now())))?;

    let mut chunk = [0; HEAD_LIMIT];
    let count = stream.read(&mut chunk)?;
    if count == 0 {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    bytes.extend(&chunk[..count]);
    Ok(())
}

/// Checks the headers and says where the body lies; none until the headers are whole.
fn locate_body(bytes: &[u8]) -> Result<Option<Range<usize>>, HttpRefusal> {
    let mut headers = [httparse::EMPTY_HEADER; 64];
    let mut request = httparse::Request::new(&mut headers);
    let start = match request.parse(bytes) {
        Ok(httparse::Status::Complete(start)) => start,
        Ok(httparse::Status::Partial) => return Ok(None),
        Err(error) => return Err(HttpStatus::BadRequest.because(anyhow!("it is not HTTP: {error}"))),
    };

    // Any web page can post to localhost, but it cannot hide where it is from.
    for origin in header_values(&request, "origin") {
        if !EXTENSION_SCHEMES.iter().any(|scheme| origin.starts_with(scheme)) {
            return Err(HttpStatus::Forbidden.because(anyhow!("it comes from the web page {origin}")));
        }
    }
    if request.method != Some("POST") {
        return Err(HttpStatus::MethodNotAllowed.because(anyhow!("it is not a POST")));
    }

    Ok(Some(start..start + body_length(&request)?))
}

fn body_length(request: &httparse::Request) -> Result<usize, HttpRefusal> {
    let stated = header_values(request, "content-length");
    let Some(length) = stated.first().and_then(|length| length.trim().parse().ok()) else {
        return Err(HttpStatus::LengthRequired.because(anyhow!("it has no Content-Length")));
    };

    if length > BODY_LIMIT {
        let limit = show_size(BODY_LIMIT as u64);
        return Err(HttpStatus::BodyTooLarge.because(anyhow!("its body is over the limit of {limit}")));
    }
    Ok(length)
}

fn header_values(request: &httparse::Request, name: &str) -> Vec<String> {
    let named = request.headers.iter().filter(|header| header.name.eq_ignore_ascii_case(name));
    named.map(|header| String::from_utf8_lossy(header.value).into_owned()).collect()
}

/// Answers and closes. Errors are ignored, since the sender may have gone.
pub fn reply(mut stream: TcpStream, status: HttpStatus) {
    let code = status as u16;
    let reason = if status == HttpStatus::Ok { "OK" } else { "Refused" };
    _ = write!(stream, "HTTP/1.1 {code} {reason}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");

    // Closing with unread data would reset the connection, and could lose the reply.
    if stream.shutdown(Shutdown::Write).is_ok() {
        _ = stream.set_read_timeout(Some(CLOSING_TIME));
    }
    _ = stream.read(&mut [0; HEAD_LIMIT]);
}
