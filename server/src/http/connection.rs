//! One HTTP connection. `axum::serve` is not used, because it has no timeout for a request's head.

use std::{convert::Infallible, sync::Arc};

use axum::{
    Router,
    http::{HeaderValue, Method, Request, header},
    response::{IntoResponse, Response},
};
use gnumber_protocol::{ErrorCode, Refusal, limits::MESSAGE_BYTES};
use hyper::{
    body::Incoming,
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
    time::{sleep, timeout},
};

use super::{ApiError, extract::Bearer};
use crate::{buffers::Weighed, classic, connections::Slot, hub::Hub, limits, stream};

pub(crate) async fn serve(mut socket: TcpStream, router: Router, hub: Arc<Hub>, slot: Arc<Slot>) {
    let mut start = [0; 512];
    let Ok(Ok(_)) = timeout(limits::STALL, socket.peek(&mut start[..1])).await else { return };
    if start[0] == b'{' {
        let message = format!("This is the HTTP port. Send JSON lines to {}", hub.addresses.tcp_url);
        if socket.read(&mut start).await.is_ok() {
            socket.write_all(&stream::raw_refusal(Refusal::bad_request(message))).await.ok();
        }
        return;
    }
    let router = TowerToHyperService::new(router);
    let service = service_fn(|mut request: Request<Incoming>| {
        request.extensions_mut().insert(Arc::clone(&slot));
        let (is_chatter, hub, slot) = (is_chatter(&request, &hub), &hub, &slot);
        let response = router.call(request);
        async move {
            let response = if is_chatter { hub.services.shares.chatter.run(response).await } else { response.await };
            Ok::<_, Infallible>(finish(response?, hub, slot).await)
        }
    });
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(limits::STALL).max_buf_size(MESSAGE_BYTES);
    if let Err(error) =
        builder.serve_connection(TokioIo::new(Weighed::new(socket, &slot)), service).with_upgrades().await
    {
        tracing::debug!(%error, peer = %slot.peer, "an HTTP connection ended badly");
    }
}

/// Whether a request only looks on. Those that play, and the organiser's, never wait in line unless they are refused.
fn is_chatter(request: &Request<Incoming>, hub: &Hub) -> bool {
    let path = request.uri().path();
    let plays = if path.starts_with("/v1/") {
        path == "/v1/ws" || request.method() == Method::POST || path.ends_with("/next")
    } else {
        hub.classic.get().is_some() && classic::Path::parse(path).is_some_and(|path| path.is_play())
    };
    !plays && !Bearer::of(request.headers()).0.is_some_and(|token| hub.is_organiser(token))
}

/// Counts a refusal and waits in line for it. Returns the one to give, which differs after too many wrong guesses.
pub(crate) async fn charge_refusal(refusal: Refusal, hub: &Hub, slot: &Slot) -> Refusal {
    let refusal = hub.guesses.note(slot.peer, refusal);
    hub.services.metrics.count_refusal(refusal.code);
    // Being late is part of play, and the seat's own allowance covers it.
    if refusal.code != ErrorCode::Late {
        hub.services.shares.chatter.pay_for(0).await;
    }
    refusal
}

/// What is done to every answer.
async fn finish(mut response: Response, hub: &Hub, slot: &Slot) -> Response {
    slot.note_message();
    if let Some(refusal) = response.extensions_mut().remove::<Refusal>() {
        let refusal = charge_refusal(refusal, hub, slot).await;
        if refusal.code == ErrorCode::RateLimited {
            sleep(limits::PENALTY).await;
            response = ApiError::from(refusal).into_response();
        }
    }
    let headers = response.headers_mut();
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    response
}
