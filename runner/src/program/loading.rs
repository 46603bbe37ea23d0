//! Seeing when a program has loaded, which is when it begins to read its stdin.
//!
//! Every question begins with `{`. So that one byte is put into the pipe before the program starts, and the program has
//! loaded once the byte is gone. What it reads is the same as ever.

use std::io::{self, PipeReader, PipeWriter, Write};

pub(super) struct FirstByte(#[cfg(unix)] PipeReader, #[cfg(windows)] std::thread::JoinHandle<io::Result<()>>);

impl FirstByte {
    #[cfg(unix)]
    pub(super) fn send(reader: &PipeReader, mut writer: &PipeWriter) -> io::Result<Self> {
        writer.write_all(b"{")?;
        reader.try_clone().map(Self)
    }

    #[cfg(unix)]
    pub(super) fn is_read(&self) -> bool {
        !rustix::io::ioctl_fionread(&self.0).is_ok_and(|unread| unread > 0)
    }

    /// On Windows, flushing a pipe waits until all that is in it has been read.
    #[cfg(windows)]
    pub(super) fn send(_reader: &PipeReader, mut writer: &PipeWriter) -> io::Result<Self> {
        writer.write_all(b"{")?;
        let pipe = std::fs::File::from(std::os::windows::io::OwnedHandle::from(writer.try_clone()?));
        std::thread::Builder::new().spawn(move || pipe.sync_all()).map(Self)
    }

    #[cfg(windows)]
    pub(super) fn is_read(&self) -> bool {
        self.0.is_finished()
    }
}
