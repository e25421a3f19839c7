//! Carries messages between a byte stream and tower-lsp's service. Its own transport stops at the
//! first malformed message, dies of a handler's panic, lets notifications overtake each other, and
//! notices `exit` late.

use std::io::{BufReader, Read, Write};
use std::panic::AssertUnwindSafe;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use futures::{FutureExt, SinkExt, StreamExt};
use parking_lot::Mutex;
use serde::Serialize;
use tokio::sync::mpsc::unbounded_channel;
use tokio::task::JoinSet;
use tower::{Service, ServiceExt};
use tower_lsp::jsonrpc::{Error, Id, Response};
use tower_lsp::lsp_types::notification::Notification;
use tower_lsp::{ClientSocket, LanguageServer, LspService};

use super::message::{self, Incoming};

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
        #[derive(Serialize)]
        struct Message<Params> {
            jsonrpc: &'static str,
            method: &'static str,
            params: Params,
        }
        self.send(&Message { jsonrpc: "2.0", method: N::METHOD, params });
    }

    fn send(&self, message: &impl Serialize) {
        let body = serde_json::to_string(message).expect("protocol types have only string keys");
        let framed = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        let mut writer = self.0.lock();
        // A failure means that the editor is gone, and the end of input follows.
        _ = writer.write_all(framed.as_bytes()).and_then(|()| writer.flush());
    }
}

pub async fn run(
    mut service: LspService<impl LanguageServer>,
    socket: ClientSocket,
    input: impl Read + Send + 'static,
    output: Output,
) -> ExitCode {
    let (sender, mut incoming) = unbounded_channel();
    let mut input = BufReader::new(input);
    std::thread::spawn(move || {
        std::iter::from_fn(|| message::read(&mut input).ok()).all(|it| sender.send(it).is_ok())
    });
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
                let mut answer =
                    Box::pin(answer(request.id().cloned(), service.call(request), output.clone()));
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

async fn answer<E>(
    id: Option<Id>,
    handler: impl Future<Output = Result<Option<Response>, E>>,
    output: Output,
) {
    let outcome = AssertUnwindSafe(handler).catch_unwind().await;
    let Some(id) = id else { return };
    output.send(&match outcome {
        Ok(Ok(Some(response))) => with_type_hierarchy(response),
        Ok(Ok(None)) => Response::from_error(id, Error::method_not_found()),
        Ok(Err(_)) | Err(_) => Response::from_error(id, Error::internal_error()),
    });
}

/// tower-lsp routes these requests, but its types cannot announce them.
fn with_type_hierarchy(response: Response) -> Response {
    let (id, mut outcome) = response.into_parts();
    if let Some(offered) = outcome.as_mut().ok().and_then(|result| result.get_mut("capabilities")) {
        offered["typeHierarchyProvider"] = true.into();
    }
    Response::from_parts(id, outcome)
}

#[cfg(test)]
mod tests {
    use serde_json::json;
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
            json!({"jsonrpc": "2.0", "id": 1, "method": "initialize",
                "params": {"capabilities": {}}}),
            json!({"jsonrpc": "2.0", "method": "initialized"}),
            json!({"jsonrpc": "2.0", "id": 2, "method": "fail"}),
            json!({"jsonrpc": "2.0", "id": 3, "method": "shutdown"}),
        ];
        let (input, written) = (Arc::new(Mutex::new(Vec::new())), Arc::new(Mutex::new(Vec::new())));
        requests.iter().for_each(|request| Output(input.clone()).send(request));
        let input = std::io::Cursor::new(input.lock().clone());
        let (service, socket) =
            LspService::build(|_| Fragile).custom_method("fail", Fragile::fail).finish();

        assert_eq!(run(service, socket, input, Output(written.clone())).await, ExitCode::SUCCESS);
        let written = String::from_utf8(written.lock().clone()).unwrap();
        assert!(written.contains(r#""message":"Internal error"},"id":2"#), "{written}");
        assert!(written.contains(r#""result":null,"id":3"#), "{written}");
    }
}
