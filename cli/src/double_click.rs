//! On Windows, a double click on gnumber.exe starts a server and opens the organiser's page.

use std::{env, io, process::Command};

use crate::stderr::say;

/// A double click gives no arguments, and a console of its own in which nothing has been written. A typed command's
/// console has at least the prompt above the cursor.
#[cfg(windows)]
pub(crate) fn happened() -> bool {
    let console = winapi_util::console::screen_buffer_info(winapi_util::HandleRef::stdout());
    env::args_os().len() == 1 && console.is_ok_and(|console| console.cursor_position() == (0, 0))
}

#[cfg(not(windows))]
pub(crate) fn happened() -> bool {
    false
}

/// Students must be able to join, and a double click has no way to ask for `--lan`. Windows asks the teacher before it
/// lets anyone in.
pub(crate) fn command_line() -> impl Iterator<Item = &'static str> {
    ["gnumber", "serve", "--open-browser"].into_iter().chain(env::var_os("GNUMBER_LAN").is_none().then_some("--lan"))
}

/// Unlike `cmd /C start`, this passes the link through no shell.
pub(crate) fn browse(link: &str) {
    if let Err(error) = Command::new("rundll32").args(["url.dll,FileProtocolHandler", link]).spawn() {
        say!("No browser could be started ({error}). Open the organiser's link yourself.");
    }
}

/// The window closes with the program, before an error could be read.
pub(crate) fn keep_window_open() {
    say!("Press Enter to close this window.");
    io::stdin().read_line(&mut String::new()).ok();
}
