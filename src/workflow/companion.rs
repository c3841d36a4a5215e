//! `judge listen`: receiving problems from the Competitive Companion browser extension.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener, TcpStream};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use serde::Deserialize;

use super::scaffold::{self, Written};
use crate::config::Settings;
use crate::config::values::FileName;
use crate::files::{self, OnPath};
use crate::formats::format_of;
use crate::units::{MIB, show_size};

const BODY_LIMIT: usize = 16 * MIB as usize;
const HEAD_LIMIT: usize = 16 * 1024;
const TEST_LIMIT: usize = 1000;
const REQUEST_TIME: Duration = Duration::from_secs(5);
const EXTENSION_SCHEMES: [&str; 3] = ["chrome-extension://", "moz-extension://", "safari-web-extension://"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Task {
    name: String,
    #[serde(default)]
    group: String,
    #[serde(default)]
    url: String,
    interactive: Option<bool>,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    tests: Vec<Sample>,
    input: Option<Stream>,
    output: Option<Stream>,
}

#[derive(Deserialize)]
struct Sample {
    input: String,
    output: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    #[serde(rename = "type")]
    kind: String,
    file_name: Option<String>,
}

pub struct Received {
    pub id: String,
    pub title: String,
    /// None if the problem was there already.
    pub samples: Option<usize>,
    pub remarks: Vec<String>,
}

/// Listens on the loopback addresses alone. `localhost` may mean either.
pub fn bind(port: u16) -> Result<Vec<TcpListener>> {
    let first = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .with_context(|| format!("cannot listen on port {port}; --port names another"))?;
    let second = TcpListener::bind((Ipv6Addr::LOCALHOST, first.local_addr()?.port())).ok();
    Ok([first].into_iter().chain(second).collect())
}

/// Answers one request.
pub fn serve(mut stream: TcpStream, settings: &Settings, language: Option<&str>) -> Result<Received> {
    let parsed = read_body(&mut stream).and_then(|body| {
        // One of the extension's ports gets a line before the JSON.
        serde_json::from_slice(body.strip_prefix(b"json").unwrap_or(&body))
            .map_err(|error| (400, anyhow!("it is no problem: {error}")))
    });
    let saved = parsed.and_then(|task| save(&task, settings, language).map_err(|error| (422, error)));
    let status = saved.as_ref().map_or_else(|(status, _)| *status, |_| 200);
    _ = write!(
        stream,
        "HTTP/1.1 {status} {}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n",
        if status == 200 { "OK" } else { "Refused" }
    );
    // Closing with unread data would reset the connection, and could lose the reply.
    _ = stream
        .shutdown(std::net::Shutdown::Write)
        .and_then(|()| stream.set_read_timeout(Some(Duration::from_millis(100))));
    _ = stream.read(&mut [0; HEAD_LIMIT]);
    saved.map_err(|(_, error)| error.context("a request was refused"))
}

type Refusal = (u16, anyhow::Error);

fn read_body(stream: &mut TcpStream) -> Result<Vec<u8>, Refusal> {
    let deadline = Instant::now() + REQUEST_TIME;
    let mut bytes = Vec::new();
    let mut read_more = |bytes: &mut Vec<u8>| {
        let mut chunk = [0; HEAD_LIMIT];
        let count = stream
            .set_read_timeout(Some(deadline.saturating_duration_since(Instant::now())))
            .and_then(|()| stream.read(&mut chunk));
        let count = count
            .and_then(|count| if count == 0 { Err(io::ErrorKind::UnexpectedEof.into()) } else { Ok(count) });
        count
            .map(|count| bytes.extend(&chunk[..count]))
            .map_err(|_| (408, anyhow!("it did not arrive whole")))
    };
    let body = loop {
        read_more(&mut bytes)?;
        match body_place(&bytes)? {
            Some(body) => break body,
            None if bytes.len() > HEAD_LIMIT => return Err((431, anyhow!("its headers are too long"))),
            None => {}
        }
    };
    while bytes.len() < body.end {
        read_more(&mut bytes)?;
    }
    Ok(bytes[body].to_vec())
}

/// Checks the headers, once they are whole, and says where the body lies.
fn body_place(bytes: &[u8]) -> Result<Option<std::ops::Range<usize>>, Refusal> {
    let mut headers = [httparse::EMPTY_HEADER; 64];
    let mut request = httparse::Request::new(&mut headers);
    let httparse::Status::Complete(start) =
        request.parse(bytes).map_err(|error| (400, anyhow!("it is not HTTP: {error}")))?
    else {
        return Ok(None);
    };
    let values = |name: &'static str| {
        request
            .headers
            .iter()
            .filter(move |header| header.name.eq_ignore_ascii_case(name))
            .map(|header| String::from_utf8_lossy(header.value))
    };
    // Any web page can post to localhost, but it cannot hide where it is from.
    if let Some(origin) =
        values("origin").find(|origin| !EXTENSION_SCHEMES.iter().any(|scheme| origin.starts_with(scheme)))
    {
        return Err((403, anyhow!("it comes from the web page {origin}")));
    }
    if request.method != Some("POST") {
        return Err((405, anyhow!("it is not a POST")));
    }
    match values("content-length").next().and_then(|length| length.trim().parse::<usize>().ok()) {
        Some(length) if length <= BODY_LIMIT => Ok(Some(start..start + length)),
        Some(_) => Err((413, anyhow!("its body is over the limit of {}", show_size(BODY_LIMIT as u64)))),
        None => Err((411, anyhow!("it has no Content-Length"))),
    }
}

/// Letters and digits in lower case, joined by dashes: safe as a folder's name.
fn slug(name: &str) -> Option<String> {
    let words: Vec<_> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let slug: String = words.join("-").to_lowercase().chars().take(50).collect();
    let is_reserved = crate::model::test_names::TEST_FOLDERS.contains(&slug.as_str());
    (!slug.is_empty()).then(|| if is_reserved { slug + "-1" } else { slug.trim_end_matches('-').into() })
}

/// Short where the address gives the contest and the letter, as `abc300/a` or `cf1850/b`.
fn id_of(task: &Task) -> String {
    let parts: Vec<_> =
        task.url.split(['?', '#']).next().unwrap_or_default().trim_end_matches('/').split('/').collect();
    let (contest, problem) = match parts[..] {
        [_, _, "atcoder.jp", "contests", contest, "tasks", name] => {
            let letter = task.name.split_once(" - ").map_or(name, |(letter, _)| letter);
            (contest.to_owned(), letter)
        }
        [_, _, "codeforces.com", "contest" | "gym", round, "problem", letter]
        | [_, _, "codeforces.com", "problemset", "problem", round, letter] => (format!("cf{round}"), letter),
        _ => (task.group.clone(), task.name.as_str()),
    };
    slug(&contest).into_iter().chain(slug(problem).or(Some("problem".into()))).collect::<Vec<_>>().join("/")
}

fn settings_text(task: &Task, remarks: &mut Vec<String>) -> Result<String> {
    let mut table = toml_edit::DocumentMut::new();
    table["title"] = task.name.as_str().into();
    table["source"] = task.url.as_str().into();
    task.time_limit
        .filter(|limit| (1.0..=86e6).contains(limit))
        .inspect(|limit| table["time_limit"] = format!("{limit:.0}ms").into());
    task.memory_limit
        .filter(|limit| (1.0..=1e6).contains(limit))
        .inspect(|limit| table["memory_limit"] = format!("{limit:.0}MiB").into());
    for (key, stream) in [("input_file", &task.input), ("output_file", &task.output)] {
        match stream.as_ref().map(|stream| (stream.kind.as_str(), &stream.file_name)) {
            Some(("file", Some(name))) => {
                table[key] = name.parse::<FileName>().map_err(|cause| anyhow!(cause))?.0.into()
            }
            Some(("regex", _)) => remarks.push(
                "input files chosen by a pattern are not supported, so the solution reads stdin".into(),
            ),
            _ => {}
        }
    }
    if task.interactive == Some(true) {
        table["interactive"] = true.into();
        remarks.push("it is interactive, and can be judged once it has an interactor".into());
    }
    Ok(table.to_string())
}

fn save(task: &Task, settings: &Settings, language: Option<&str>) -> Result<Received> {
    if task.tests.len() > TEST_LIMIT {
        bail!("it has more than {TEST_LIMIT} samples");
    }
    let workspace = scaffold::workspace(settings)?;
    let mut received =
        Received { id: id_of(task), title: task.name.clone(), samples: None, remarks: Vec::new() };
    let (text, (file, starter)) =
        (settings_text(task, &mut received.remarks)?, scaffold::starter(settings, language, false)?);
    if received
        .id
        .split_once('/')
        .is_some_and(|(contest, _)| format_of(&workspace.problems.join(contest)).is_some())
    {
        received.id = received.id.replace('/', "-");
    }
    let wanted = received.id.clone();
    for number in 2.. {
        let folder = workspace.problems.join(&received.id);
        if !folder.exists() {
            break;
        }
        let known = files::read_text(&folder.join("problem.toml"))
            .ok()
            .and_then(|text| text.parse::<toml::Table>().ok());
        let says =
            |key, value: &str| known.as_ref().and_then(|table| table.get(key)?.as_str()) == Some(value);
        if says("title", &task.name) && says("source", &task.url) {
            return Ok(received);
        }
        received.id = format!("{wanted}-{number}");
    }
    // Made aside and then moved, so that a problem is never half there.
    let folder = workspace.problems.join(&received.id);
    files::make_folder(files::parent(&folder))?;
    let aside = tempfile::Builder::new()
        .prefix(".judge-")
        .tempdir_in(files::parent(&folder))
        .on("create", &folder)?;
    let (draft, mut written) = (aside.path().join("problem"), Written::default());
    written.create(draft.join("problem.toml"), text)?;
    for (number, sample) in (1..).zip(&task.tests) {
        written.create(draft.join(format!("tests/sample/{number}.in")), &sample.input)?;
        written.create(draft.join(format!("tests/sample/{number}.out")), &sample.output)?;
    }
    std::fs::rename(&draft, &folder).on("create", &folder)?;
    written.create(workspace.solutions.join(&received.id).join(file), starter)?;
    Ok(Received { samples: Some(task.tests.len()), ..received })
}
