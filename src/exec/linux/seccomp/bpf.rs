//! The pieces of classic BPF that the filter is made of.

use libc::sock_filter;

pub type Bpf = Vec<sock_filter>;

// Offsets in the kernel's `seccomp_data`.
const CALL_NUMBER: u32 = 0;
const ARCHITECTURE: u32 = 4;
const ARGUMENTS: u32 = 16;

fn statement(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

fn finish_with(action: u32) -> Bpf {
    vec![statement(libc::BPF_RET, action)]
}

pub fn allow() -> Bpf {
    finish_with(libc::SECCOMP_RET_ALLOW)
}

pub fn fail(errno: i32) -> Bpf {
    finish_with(libc::SECCOMP_RET_ERRNO | errno as u32)
}

/// Leaves the decision to the launcher.
pub fn refer() -> Bpf {
    finish_with(libc::SECCOMP_RET_USER_NOTIF)
}

fn load(offset: u32) -> Bpf {
    vec![statement(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, offset)]
}

pub fn load_call_number() -> Bpf {
    load(CALL_NUMBER)
}

pub fn load_architecture() -> Bpf {
    load(ARCHITECTURE)
}

/// The low half of an argument comes first on the little-endian machines that are supported.
fn load_low_half(argument: u32) -> Bpf {
    load(ARGUMENTS + 8 * argument)
}

pub fn load_high_half(argument: u32) -> Bpf {
    load(ARGUMENTS + 8 * argument + 4)
}

/// Runs `body` if the loaded word passes `test` against `value`.
pub fn when(test: u32, value: u32, body: Bpf) -> Bpf {
    let skip_if_false = sock_filter { jf: body.len() as u8, ..statement(libc::BPF_JMP | test, value) };
    [vec![skip_if_false], body].concat()
}

/// Runs `body` if the loaded word fails `test` against `value`.
pub fn unless(test: u32, value: u32, body: Bpf) -> Bpf {
    let skip_if_true = sock_filter { jt: body.len() as u8, ..statement(libc::BPF_JMP | test, value) };
    [vec![skip_if_true], body].concat()
}

/// Runs `body` if the low half of an argument, masked, is one of `values`.
pub fn when_argument(index: u32, mask: u32, values: &[u32], body: &Bpf) -> Bpf {
    let mut code = load_low_half(index);
    code.push(statement(libc::BPF_ALU | libc::BPF_AND, mask));
    for &value in values {
        code.extend(when(libc::BPF_JEQ, value, body.clone()));
    }
    code
}
