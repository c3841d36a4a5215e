//! Tasks whose solutions are folders or zips of outputs.

use std::io::Write;

use crate::space::{Space, sum};

fn started() -> Space {
    let space = Space::new().with_cold_cache();
    space.run("new p --output-only").exits(0);
    space
}

#[test]
fn a_missing_output_is_named_and_costs_only_its_test() {
    let space = started();
    space.json("run p").exits(0).has("/runs", "score", "100.0");
    space.remove("solutions/p/outputs/1.out");
    space.json("run p").exits(1).tests("WA AC").has("/runs", "score", "50.0").says("main/1.out is missing");
    space.file("solutions/p/outputs/expect.txt", "judge: expect WA\n");
    space.run("run solutions/p/outputs").exits(0);
}

#[test]
fn a_zip_a_folder_elsewhere_and_a_program_are_solutions_too() {
    let space = started();
    let mut zip = zip::ZipWriter::new(std::fs::File::create(space.path("mine.zip")).unwrap());
    for (name, text) in [("mine/output_1.txt", "\u{feff}5\r\n"), ("mine/2.OUT", "-4\n")] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    space
        .file("elsewhere/1.out", "5")
        .file("elsewhere/2.out", "-3")
        .file("elsewhere/2.ans", "0")
        .file("a.rs", sum());
    for flag in ["", "--untrusted"] {
        let done = space.json(&format!("run p mine.zip elsewhere a.rs {flag}")).has(
            "/runs",
            "score",
            "50.0 50.0 100.0",
        );
        done.says("2.ans and 2.out could each be this test's output");
    }

    space.file("problems/p/problem.toml", "");
    space.run("run p mine.zip").exits(2).says("only a problem with `task = \"output-only\"` takes");
}

#[test]
fn a_link_to_the_answer_is_no_output() {
    let space = started();
    space.remove("solutions/p/outputs/1.out");
    space.link(space.path("problems/p/tests/main/1.out"), "solutions/p/outputs/1.out");
    space.json("run p").tests("WA AC");
}

#[test]
fn a_damaged_zip_fails_alone_also_when_a_sound_copy_has_been_unpacked() {
    let space = started();
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, text) in [("top/1.out", "5\n"), ("top/02.out", "wrong\n"), ("top/expect.txt", "expect WA\n")] {
        zip.start_file(name, options).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    let mut bytes = zip.finish().unwrap().into_inner();
    space.file("solutions/p/a.zip", &bytes);
    space.json("run p").exits(0).says("named for no test: top/02.out");

    let at = bytes.windows(5).position(|part| part == b"wrong").unwrap();
    bytes[at] = b'x';
    space.file("solutions/p/b.zip", bytes);
    space.json("run p").exits(2).runs("WA JE AC").says("cannot unpack");
}
