//! Messages between the judge and a launcher: length-prefixed, with streams passed as descriptors.

use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::io::Errno;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage,
    SendFlags,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::confinement::Confinement;
use super::seccomp::Filter;
use crate::exec::{Partners, RunOutcome, RunSpec};

/// The first message to a launcher, which says how it is to confine all its programs.
#[derive(Serialize, Deserialize)]
pub struct Kind {
    pub confinement: Confinement,
    pub filter: Filter,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Request {
    /// This request comes with two descriptors: stdin and stdout.
    Run {
        spec: Box<RunSpec>,
        /// This asks for [`LauncherReply::Started`].
        in_dialogue: bool,
    },
    Partners(Partners),
    GrantExtension,
    Cancel,
}

#[derive(Serialize, Deserialize)]
pub enum LauncherReply {
    Started(u32),
    Finished(Result<RunOutcome, String>),
}

const HEADER: usize = size_of::<u32>();

pub struct Channel {
    socket: UnixStream,
    received: Vec<u8>,
    descriptors: Vec<OwnedFd>,
}

impl Channel {
    pub fn new(socket: UnixStream) -> Self {
        Self { socket, received: Vec::new(), descriptors: Vec::new() }
    }

    pub fn send(&self, message: &impl Serialize, mut descriptors: &[BorrowedFd]) -> io::Result<()> {
        let frame = encode_frame(message)?;
        let mut unsent = &frame[..];
        while !unsent.is_empty() {
            let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))];
            let mut control = SendAncillaryBuffer::new(&mut space);
            if !descriptors.is_empty() {
                control.push(SendAncillaryMessage::ScmRights(descriptors));
            }

            let buffers = [IoSlice::new(unsent)];
            match rustix::net::sendmsg(&self.socket, &buffers, &mut control, SendFlags::NOSIGNAL) {
                Ok(count) => {
                    unsent = &unsent[count..];
                    // The descriptors went with the first part.
                    descriptors = &[];
                }
                Err(Errno::INTR) => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(())
    }

    pub fn receive<T: DeserializeOwned>(&mut self) -> io::Result<T> {
        loop {
            if let Some((header, rest)) = self.received.split_first_chunk()
                && let Some(body) = rest.get(..u32::from_ne_bytes(*header) as usize)
            {
                let message = postcard::from_bytes(body);
                let used = HEADER + body.len();
                self.received.drain(..used);
                return message.map_err(io::Error::other);
            }
            self.read_more()?;
        }
    }

    /// Returns whether there is something to receive, after waiting at most this long.
    ///
    /// A thread that waits in `receive` is also woken, for nothing, when the other side takes what it has sent.
    pub fn wait(&self, most: Option<Duration>) -> bool {
        if self.has_more() {
            return true;
        }
        let timeout = most.and_then(|most| Timespec::try_from(most).ok());
        let mut watched = [PollFd::new(&self.socket, PollFlags::IN)];
        !matches!(rustix::event::poll(&mut watched, timeout.as_ref()), Ok(0) | Err(Errno::INTR))
    }

    fn read_more(&mut self) -> io::Result<()> {
        let mut chunk = [0; 8192];
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        let buffers = &mut [IoSliceMut::new(&mut chunk)];
        let receive = || rustix::net::recvmsg(&self.socket, buffers, &mut control, RecvFlags::CMSG_CLOEXEC);
        let count = rustix::io::retry_on_intr(receive)?.bytes;
        if count == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }

        for message in control.drain() {
            if let RecvAncillaryMessage::ScmRights(descriptors) = message {
                self.descriptors.extend(descriptors);
            }
        }
        self.received.extend_from_slice(&chunk[..count]);
        Ok(())
    }

    /// Whether a further message has already been read from the socket.
    pub fn has_more(&self) -> bool {
        !self.received.is_empty()
    }

    pub fn take_streams(&mut self) -> io::Result<[OwnedFd; 2]> {
        std::mem::take(&mut self.descriptors).try_into().map_err(|_| io::Error::other("too many open files"))
    }

    pub fn hang_up(&self) {
        _ = self.socket.shutdown(std::net::Shutdown::Both);
    }
}

fn encode_frame(message: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut frame = Vec::with_capacity(2048);
    frame.resize(HEADER, 0);
    let mut frame = postcard::to_extend(message, frame).map_err(io::Error::other)?;

    let length = (frame.len() - HEADER) as u32;
    frame[..HEADER].copy_from_slice(&length.to_ne_bytes());
    Ok(frame)
}

impl AsFd for Channel {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}
