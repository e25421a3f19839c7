//! Carries messages between a byte stream and tower-lsp's service. Its own transport stops at the first malformed
//! message, dies of a handler's panic, lets notifications overtake each other, and notices `exit` late.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::panic::AssertUnwindSafe;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use futures::{FutureExt, SinkExt, StreamExt};
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::task::JoinSet;
use tower::{Service, ServiceExt};
use tower_lsp::jsonrpc::{Error, Id, Request, Response};
use tower_lsp::lsp_types::notification::Notification;
use tower_lsp::{ClientSocket, LanguageServer, LspService};

const LONGEST_BODY: u64 = 256 << 20;
const LONGEST_HEADER: u64 = 1 << 20;
/// How long requests that are still running at the end of input get to answer.
const LAST_ANSWERS: Duration = Duration::from_secs(1);

/// Any thread may write, so that diagnostics go out from the thread that computed them.
#[derive(Clone)]
pub struct Output(Arc<Mutex<dyn Write + Send>>);

impl Output {
    pub fn new(writer: impl Write + Send + 'static) -> Self {
        Self(Arc::new(Mutex::new(writer)))
    }

    pub fn notify<N: Notification>(&self, params: N::Params) {
        self.send(&json!({"jsonrpc": "2.0", "method": N::METHOD, "params": params}));
    }

    fn send(&self, message: &impl Serialize) {
        let body = serde_json::to_string(message).expect("protocol types have only string keys");
        let framed = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        let mut writer = self.0.lock();
        // A failure means that the editor is gone, and the end of input follows.
        _ = writer.write_all(framed.as_bytes()).and_then(|()| writer.flush());
    }
}

enum Incoming {
    Request(Request),
    Response(Response),
    Malformed(Id, Error),
}

pub async fn run(
    mut service: LspService<impl LanguageServer>,
    socket: ClientSocket,
    input: impl Read + Send + 'static,
    output: Output,
) -> ExitCode {
    let (sender, mut incoming) = unbounded_channel();
    std::thread::spawn(move || read_messages(BufReader::new(input), &sender));
    let (to_client, mut from_client) = socket.split();
    let forwarded = output.clone();
    tokio::spawn(to_client.for_each(move |request| {
        forwarded.send(&request);
        std::future::ready(())
    }));

    let (mut running, mut code) = (JoinSet::new(), ExitCode::FAILURE);
    while let Some(message) = incoming.recv().await {
        match message {
            Incoming::Malformed(id, error) => output.send(&Response::from_error(id, error)),
            Incoming::Response(response) => drop(from_client.send(response).await),
            Incoming::Request(request) if request.method() == "exit" => return code,
            Incoming::Request(request) => {
                if request.method() == "shutdown" {
                    code = ExitCode::SUCCESS;
                }
                let Ok(service) = service.ready().await else { break };
                let mut answer = Box::pin(answer(request.id().cloned(), service.call(request), output.clone()));
                // Each handler runs up to its first await before the next message is looked at.
                if futures::poll!(&mut answer).is_pending() {
                    running.spawn(answer);
                }
            }
        }
        while running.try_join_next().is_some() {}
    }
    _ = tokio::time::timeout(LAST_ANSWERS, running.join_all()).await;
    code
}

async fn answer<E>(id: Option<Id>, handler: impl Future<Output = Result<Option<Response>, E>>, output: Output) {
    let outcome = AssertUnwindSafe(handler).catch_unwind().await;
    let Some(id) = id else { return };
    output.send(&match outcome {
        Ok(Ok(Some(response))) => response,
        Ok(Ok(None)) => Response::from_error(id, Error::method_not_found()),
        Ok(Err(_)) | Err(_) => Response::from_error(id, Error::internal_error()),
    });
}

fn read_messages(mut input: impl BufRead, sender: &UnboundedSender<Incoming>) -> io::Result<()> {
    loop {
        let mut body = Vec::new();
        if let Some(length) = read_header(&mut input)? {
            input.by_ref().take(length).read_to_end(&mut body)?;
        }
        sender.send(decode(&body)).map_err(io::Error::other)?;
    }
}

/// The length of the body, where the header gives a usable one. What comes before the field is skipped, which is how
/// the stream recovers from a wrong length.
fn read_header(input: &mut impl BufRead) -> io::Result<Option<u64>> {
    let (mut field, mut line) = (None, Vec::new());
    loop {
        line.clear();
        if input.take(LONGEST_HEADER).read_until(b'\n', &mut line)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let text = String::from_utf8_lossy(&line).to_ascii_lowercase();
        match (text.rsplit_once("content-length:"), field) {
            (Some((_, value)), _) => field = Some(value.trim().parse().ok().filter(|&it| it <= LONGEST_BODY)),
            (None, Some(length)) if text.trim().is_empty() => return Ok(length),
            (None, _) => {}
        }
    }
}

fn decode(body: &[u8]) -> Incoming {
    let mut message = match serde_json::from_str(&String::from_utf8_lossy(body)) {
        Ok(Value::Object(message)) => message,
        Ok(_) => return Incoming::Malformed(Id::Null, Error::invalid_request()),
        Err(error) => {
            return Incoming::Malformed(Id::Null, Error { message: error.to_string().into(), ..Error::parse_error() });
        }
    };
    let id = message.get("id").and_then(|id| serde_json::from_value(id.clone()).ok()).unwrap_or_default();
    match message.get("method").and_then(Value::as_str) {
        // Clients disagree on how to write "no parameters", and tower-lsp takes one way for each method.
        Some("shutdown") => drop(message.remove("params")),
        Some("initialized") => drop(message.insert("params".into(), json!({}))),
        Some("initialize") => message.get_mut("params").into_iter().for_each(super::capabilities::respell),
        _ => {}
    }
    let decoded = match message.contains_key("method") {
        true => serde_json::from_value(message.into()).map(Incoming::Request),
        false => serde_json::from_value(message.into()).map(Incoming::Response),
    };
    decoded.unwrap_or_else(|_| Incoming::Malformed(id, Error::invalid_request()))
}

#[cfg(test)]
mod tests {
    use tower_lsp::jsonrpc::Result;
    use tower_lsp::lsp_types::{InitializeParams, InitializeResult, InitializedParams};

    use super::*;

    struct Fragile;

    #[tower_lsp::async_trait]
    impl LanguageServer for Fragile {
        async fn initialize(&self, _: InitializeParams) -> Result<InitializeResult> {
            Ok(InitializeResult::default())
        }

        async fn initialized(&self, _: InitializedParams) {
            panic!("in a notification");
        }

        async fn shutdown(&self) -> Result<()> {
            Ok(())
        }
    }

    impl Fragile {
        async fn fail(&self) -> Result<()> {
            tokio::task::yield_now().await;
            panic!("in a request");
        }
    }

    #[tokio::test]
    async fn a_panic_in_a_handler_costs_one_message() {
        let requests = [
            json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"capabilities": {}}}),
            json!({"jsonrpc": "2.0", "method": "initialized"}),
            json!({"jsonrpc": "2.0", "id": 2, "method": "fail"}),
            json!({"jsonrpc": "2.0", "id": 3, "method": "shutdown"}),
        ];
        let (input, written) = (Arc::new(Mutex::new(Vec::new())), Arc::new(Mutex::new(Vec::new())));
        requests.iter().for_each(|request| Output(input.clone()).send(request));
        let input = io::Cursor::new(input.lock().clone());
        let (service, socket) = LspService::build(|_| Fragile).custom_method("fail", Fragile::fail).finish();

        assert_eq!(run(service, socket, input, Output(written.clone())).await, ExitCode::SUCCESS);
        let written = String::from_utf8(written.lock().clone()).unwrap();
        assert!(written.contains(r#""message":"Internal error"},"id":2"#), "{written}");
        assert!(written.contains(r#""result":null,"id":3"#), "{written}");
    }
}
