//! Listening sockets.

use std::{io, net::SocketAddr, sync::Arc, time::Duration};

use futures_util::{FutureExt, future::lazy};
use gnumber_protocol::{ErrorCode, Refusal, text};
use socket2::{SockRef, TcpKeepalive};
use tokio::{
    net::{TcpListener, TcpSocket, TcpStream},
    sync::Semaphore,
    time::sleep,
};
use tokio_util::task::TaskTracker;

use super::{Connections, Slot};
use crate::model::limits;

/// A whole class reconnects at once after a restart.
const BACKLOG: u32 = 4096;
/// Accepted sockets whose tasks have yet to run. Others wait in the backlog, so that a loop of connects cannot put
/// thousands of tasks ahead of the players'.
const UNSTARTED: usize = 16;
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(10);

pub(crate) fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows this would let two servers share a port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// Serves each connection in a task of its own. `refusal` writes the answer for when there is no room.
pub(crate) async fn accept_all<F: Future<Output = ()> + Send + 'static>(
    listener: TcpListener,
    tasks: &TaskTracker,
    connections: &Arc<Connections>,
    serve: impl Fn(TcpStream, Arc<Slot>) -> F,
    refusal: fn(Refusal) -> Vec<u8>,
) {
    let unstarted = Arc::new(Semaphore::new(UNSTARTED));
    loop {
        let place = Arc::clone(&unstarted).acquire_owned().await;
        let (stream, peer) = match listener.accept().await {
            Ok(accepted) => accepted,
            Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => continue,
            Err(error) => {
                // Most likely the process is out of file descriptors.
                tracing::debug!(%error, "cannot accept a connection");
                connections.make_room();
                sleep(PAUSE_AFTER_ERROR).await;
                continue;
            }
        };
        let Some(slot) = connections.admit(peer.ip()) else {
            let full = Refusal::new(
                ErrorCode::RateLimited,
                text!("The server has no room for another connection. Try again."),
            );
            SockRef::from(&stream).send(&refusal(full)).ok();
            continue;
        };
        // The options only improve a connection, so it is served without them too.
        tune(&stream).ok();
        let closing = slot.closing.clone();
        let serving = closing.run_until_cancelled_owned(serve(stream, slot));
        tasks.spawn(lazy(|_| drop(place)).then(|()| serving));
    }
}

fn tune(stream: &TcpStream) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let socket = SockRef::from(stream);
    // Ends a connection whose peer has vanished or stopped reading.
    #[cfg(target_os = "linux")]
    socket.set_tcp_user_timeout(Some(2 * limits::STALL))?;
    #[cfg(target_os = "linux")]
    socket.set_tcp_notsent_lowat(limits::UNSENT_BYTES)?;
    socket.set_tcp_keepalive(&TcpKeepalive::new().with_time(limits::STALL))
}
