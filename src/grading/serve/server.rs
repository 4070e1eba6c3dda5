//! Starting and ending the server and its threads.

use std::net::{Ipv4Addr, TcpListener};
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
use super::session::{Host, Message, Request};
use crate::grading::run::Snapshot;
use crate::ui::Lines;

/// A marking page that is being served.
pub struct MarkingServer {
    gate: Arc<Gate>,
    /// Sending `None` ends the session.
    messages: mpsc::Sender<Option<Message>>,
    session: JoinHandle<()>,
    report_writer: Arc<ReportWriter>,
    /// Set when the marker presses Finish. A signal handler may set it too.
    pub should_end: Arc<AtomicBool>,
    /// What the marker should know at the start.
    pub remarks: Lines,
}

impl MarkingServer {
    pub fn start(request: Request) -> Result<MarkingServer> {
        let (out, port) = (&request.out, request.port.unwrap_or(0));
        ensure!(
            out.is_dir(),
            "{} is not a folder. Name the folder that `patience grade --out` wrote.",
            out.display()
        );
        let report_writer = ReportWriter::start(out, request.is_blind)?;
        let (snapshot, edit_reader) = Snapshot::of(out)?;
        let remarks = queue::remarks(&snapshot.typed.sheets, &request.marker);

        let in_use = || "cannot listen on that port. Choose another with --port, or leave that out";
        // The server does not tell which port it was given, so a free one is found first.
        let free = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).and_then(|it| it.local_addr());
        let address = free.with_context(in_use)?;
        let (gate, (messages, inbox)) = (Arc::new(Gate::new(address.port())?), mpsc::channel());
        let (own_gate, own_messages) = (Arc::clone(&gate), messages.clone());
        let server = Server::new(move |request| {
            let answer = own_gate.admit(request).map(|ask| {
                let (reply, answer) = mpsc::channel();
                let _ = own_messages.send(Some((ask, reply)));
                let why = "`patience mark` has ended. Start it again.";
                let ended = Answer::text(StatusCode::SERVICE_UNAVAILABLE, why);
                answer.recv().unwrap_or(ended)
            });
            answer.unwrap_or_else(|refusal| refusal).into()
        });
        server.bind(address).spawn().with_context(in_use)?;

        let should_end = Arc::new(AtomicBool::new(false));
        let host = Host {
            request,
            report_writer: Arc::clone(&report_writer),
            should_end: Arc::clone(&should_end),
        };
        let inbox = inbox.into_iter().map_while(|message| message);
        let session = thread::spawn(move || host.answer_all((snapshot, edit_reader), inbox));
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
        let _ = self.messages.send(None);
        let _ = self.session.join();
        self.report_writer.end()
    }
}
