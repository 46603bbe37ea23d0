//! Signals.

use std::io;

/// Completes on Ctrl-C, or on SIGTERM where there is one. Call it within a runtime; signals count from the call.
#[cfg(unix)]
pub(crate) fn stop_requested() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

/// For a command without a runtime: calls `stop` on the first Ctrl-C or SIGTERM, and exits at once on the second.
pub(crate) fn on_stop_request(stop: impl FnOnce() + Send + 'static) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let first = {
        let _within = runtime.enter();
        stop_requested()?
    };
    let wait = async move {
        first.await;
        let second = stop_requested();
        stop();
        if let Ok(second) = second {
            second.await;
            std::process::exit(130);
        }
    };
    std::thread::Builder::new().spawn(move || runtime.block_on(wait)).map(drop)
}

/// Makes a write past the limit on file sizes (`ulimit -f`) fail as on a full disk, where it would end the process.
pub(crate) fn survive_full_files() -> io::Result<()> {
    #[cfg(unix)]
    drop(tokio::signal::unix::signal(libc::SIGXFSZ.into())?);
    Ok(())
}

/// Completes on Ctrl-C. Call it within a runtime; signals count from the call.
#[cfg(windows)]
pub(crate) fn stop_requested() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
