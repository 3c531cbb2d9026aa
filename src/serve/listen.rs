//! Takes connections, within limits that keep a slow or greedy client from holding up the rest.

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};

/// Under the 256 open files that macOS allows.
const MOST_CONNECTIONS: usize = 200;
/// A browser opens up to six, and the phones on a hotspot may share an address.
pub const MOST_FROM_ONE_ADDRESS: usize = 48;
const HEADER_TIME: Duration = Duration::from_secs(10);
/// After this a connection is closed as soon as its request is done, and after as long again whatever it is doing.
const LIFETIME: Duration = Duration::from_secs(150);
const TOO_MANY: &[u8] =
    b"HTTP/1.1 503 Service Unavailable\r\nconnection: close\r\ncontent-type: application/json\r\n\r\n\
    {\"error\":\"Too many connections are open; close this page's other tabs, and try again.\"}";

pub async fn accept(listener: TcpListener, routes: Router) {
    // Each connection holds a clone of its address's token.
    let mut open = HashMap::<IpAddr, Arc<()>>::new();
    loop {
        let Ok((stream, peer)) = listener.accept().await else {
            sleep(Duration::from_millis(100)).await;
            continue;
        };
        open.retain(|_, token| Arc::strong_count(token) > 1);
        let in_all: usize = open.values().map(|token| Arc::strong_count(token) - 1).sum();
        let token = open.entry(peer.ip()).or_default();
        if in_all < MOST_CONNECTIONS && Arc::strong_count(token) <= MOST_FROM_ONE_ADDRESS {
            tokio::spawn(converse(stream, routes.clone(), token.clone()));
        } else if let Ok(mut stream) = stream.into_std() {
            let _ = std::io::Write::write(&mut stream, TOO_MANY);
        }
    }
}

async fn converse(stream: TcpStream, routes: Router, _token: Arc<()>) {
    let _ = stream.set_nodelay(true);
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEADER_TIME);
    let mut connection = std::pin::pin!(http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(routes)));
    if timeout(LIFETIME, connection.as_mut()).await.is_err() {
        connection.as_mut().graceful_shutdown();
        let _ = timeout(LIFETIME, connection).await;
    }
}
