//! One HTTP connection. `axum::serve` is not used, because it has no timeout for a request's head.

use std::{convert::Infallible, sync::Arc};

use axum::{
    Router,
    http::{HeaderValue, Method, Request, header},
    response::{IntoResponse, Response},
};
use gnumber_protocol::{ErrorCode, Refusal, limits::MESSAGE_BYTES, text};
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

use super::{ApiError, Lang, Parts, extract::Bearer, line_refusal};
use crate::{
    model::limits,
    net::{Metered, Slot},
};

pub(crate) struct HttpServer {
    pub(crate) router: Router,
    pub(crate) parts: Parts,
    /// Whether another transport's bots cannot play a round without this path.
    pub(crate) is_play_elsewhere: fn(&str) -> bool,
}

impl HttpServer {
    pub(crate) async fn serve(self: Arc<Self>, mut socket: TcpStream, slot: Arc<Slot>) {
        let mut start = [0; 512];
        let Ok(Ok(_)) = timeout(limits::STALL, socket.peek(&mut start[..1])).await else { return };
        if start[0] == b'{' {
            let message =
                text!("This is the HTTP port. Send JSON lines to {tcp_url}", tcp_url = self.parts.0.addresses.tcp_url);
            if socket.read(&mut start).await.is_ok() {
                socket.write_all(&line_refusal(Refusal::bad_request(message))).await.ok();
            }
            return;
        }
        let router = TowerToHyperService::new(self.router.clone());
        let service = service_fn(|mut request: Request<Incoming>| {
            request.extensions_mut().insert(Arc::clone(&slot));
            let is_chatter = self.is_chatter(&request);
            let language = Lang::of(request.headers());
            let server = &self;
            let slot = &slot;
            let response = router.call(request);
            let chatter = &self.parts.0.services.cpu.chatter;
            language.scope(async move {
                let response = if is_chatter { chatter.run(response).await } else { response.await };
                Ok::<_, Infallible>(server.finish(response?, slot).await)
            })
        });
        let mut builder = http1::Builder::new();
        builder.timer(TokioTimer::new()).header_read_timeout(limits::STALL).max_buf_size(MESSAGE_BYTES);
        let connection = builder.serve_connection(TokioIo::new(Metered::new(socket, &slot)), service);
        if let Err(error) = connection.with_upgrades().await {
            tracing::debug!(%error, peer = %slot.peer, "an HTTP connection ended badly");
        }
    }

    /// Whether a request only looks on. Those that play, and the organiser's and runners', never wait in line unless refused.
    fn is_chatter(&self, request: &Request<Incoming>) -> bool {
        let path = request.uri().path();
        let plays = if path.starts_with("/v1/") {
            path == "/v1/ws" || request.method() == Method::POST || path.ends_with("/next")
        } else {
            (self.is_play_elsewhere)(path)
        };
        let Bearer(token) = Bearer::of(request.headers());
        !plays && self.parts.0.organisers.find(token).is_none() && !self.parts.0.config.is_runner(token)
    }

    /// What is done to every answer.
    async fn finish(&self, mut response: Response, slot: &Slot) -> Response {
        slot.note_message();
        if let Some(refusal) = response.extensions_mut().remove::<Refusal>() {
            let refusal = self.parts.0.guard.charge_refusal(refusal, slot.peer).await;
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
}
