//! Whatever an archive holds, its files stay in their folder and within the limits, and its refusal is plain text.
#![no_main]

use std::path::{Component, Path};

use gnumber_runner::{Download, HandIn, Limits, Problem};
use gnumber_protocol::steers_text;

fn accepted<T>(outcome: Result<T, Problem>) -> Option<T> {
    outcome.inspect_err(|problem| assert!(!problem.message.contains(steers_text), "{problem:?}")).ok()
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    accepted(HandIn::unpack("bot.zip", input, None));
    let Some(download) = accepted(Download::from_zip(input)) else { return };
    let limits = Limits { bytes: 1 << 20, ..Limits::UPLOAD };
    for files in download.submissions().iter().filter_map(|submission| accepted(download.files(submission, limits))) {
        let stays_inside = |path| Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
        assert!(files.paths().all(stays_inside), "{files:?}");
        assert!(files.paths().filter_map(|path| files.get(path)).map(<[u8]>::len).sum::<usize>() <= 1 << 20);
        accepted(HandIn::unpack("again.zip", &files.zip(), None));
    }
});
