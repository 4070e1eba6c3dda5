//! Starting and ending the server and its threads.

use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, ensure};
use oxhttp::Server;
use oxhttp::model::StatusCode;

use super::answer::Answer;
use super::gate::Gate;
use super::queue;
use super::report_writer::ReportWriter;
use super::session::{self, Message, Settings};
use crate::grading::run::Snapshot;
use crate::ui::Lines;

/// The arguments of `patience mark`.
pub struct Request {
    pub out: PathBuf,
    pub marker: String,
    pub is_blind: bool,
    /// The port to listen on. With `None`, any free port is used.
    pub port: Option<u16>,
}

/// A marking page that is being served.
pub struct MarkingServer {
    gate: Arc<Gate>,
    messages: mpsc::Sender<Message>,
    session: JoinHandle<()>,
    report_writer: Arc<ReportWriter>,
    /// Set when the marker presses Finish. A signal handler may set it too.
    pub should_end: Arc<AtomicBool>,
    /// What the marker should know at the start.
    pub remarks: Lines,
}

impl MarkingServer {
    pub fn start(request: Request) -> Result<MarkingServer> {
        let Request {
            out,
            marker,
            is_blind,
            port,
        } = request;
        ensure!(
            out.is_dir(),
            "{} is not a folder. Name the folder that `patience grade --out` wrote.",
            out.display()
        );
        let report_writer = ReportWriter::start(&out, is_blind)?;
        let remarks = Snapshot::of(&out)
            .map(|(snapshot, _)| queue::remarks(&snapshot.typed.sheets, &marker))?;

        let in_use = || "cannot listen on that port. Choose another with --port, or leave that out";
        // The server does not tell which port it was given, so a free one is found first.
        let free = TcpListener::bind((Ipv4Addr::LOCALHOST, port.unwrap_or(0)))
            .and_then(|it| it.local_addr());
        let address = free.with_context(in_use)?;
        let (gate, (messages, inbox)) = (Arc::new(Gate::new(address.port())?), mpsc::channel());
        let (own_gate, own_messages) = (Arc::clone(&gate), messages.clone());
        let server = Server::new(move |request| {
            let answer = own_gate.admit(request).map(|ask| {
                let (reply, answer) = mpsc::channel();
                let _ = own_messages.send(Message::Ask(ask, reply));
                let ended = |_| {
                    Answer::text(
                        StatusCode::SERVICE_UNAVAILABLE,
                        "`patience mark` has ended. Start it again.",
                    )
                };
                answer.recv().unwrap_or_else(ended)
            });
            answer.unwrap_or_else(|refusal| refusal).into()
        });
        server.bind(address).spawn().with_context(in_use)?;

        let should_end = Arc::new(AtomicBool::new(false));
        let settings = Settings {
            out,
            marker,
            is_blind,
            report_writer: Arc::clone(&report_writer),
            should_end: Arc::clone(&should_end),
        };
        let session = thread::spawn(move || session::answer_all(&settings, &inbox));
        Ok(MarkingServer {
            gate,
            messages,
            session,
            report_writer,
            should_end,
            remarks,
        })
    }

    pub fn address(&self) -> String {
        self.gate.address()
    }

    /// An address that works only once, for starting a browser.
    pub fn address_for_once(&self) -> String {
        self.gate.address_for_once()
    }

    pub fn is_over(&self) -> bool {
        self.should_end.load(Ordering::Relaxed) || self.session.is_finished()
    }

    /// Stops saving changes, and brings the reports up to date. Returns their summary.
    pub fn end(self) -> Result<Lines> {
        let _ = self.messages.send(Message::End);
        let _ = self.session.join();
        self.report_writer.end()
    }
}
