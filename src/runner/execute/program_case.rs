//! Running a student's program on one case of plain files.

use std::io::{Read, Seek, Write};
use std::time::Duration;

use anyhow::{Context, Result};

use super::launch::{command_for, fail_if_killed_from_outside};
use super::mismatch::mismatch;
use super::output::Output;
use super::panics::panic_in;
use super::refusal::recognise;
use crate::course::package::ProgramCase;
use crate::runner::compile::Program;
use crate::runner::{Cause, Failure, Outcome};
use crate::sandbox::{Allowance, Event, Process, Redirection};

/// Runs `program` with the case's arguments and input. Its standard output and its exit status are compared with the
/// case's. Its standard error is only shown.
pub fn run_case(program: &Program, case: &ProgramCase) -> Result<Outcome> {
    let arguments: Vec<&str> = case.arguments.iter().map(String::as_str).collect();
    let command = command_for(program, &arguments)?;
    let file = || tempfile::tempfile_in(program.scratch()).context("cannot make a temporary file");
    let (mut input, mut errors) = (file()?, file()?);
    input.write_all(&case.input)?;
    input.rewind()?;
    let allowance = Allowance {
        time: Duration::from_secs_f64(program.limits.test_seconds),
        tasks: 1,
        memory_mb: program.limits.test_memory_mb,
    };
    let redirection = Some(Redirection {
        input,
        errors: errors.try_clone()?,
    });
    let (policy, cancel) = (&program.policy, &program.cancel);
    let mut process = Process::start_redirected(command, redirection, policy, allowance, cancel)?;
    let (limit, mut printed) = (program.limits.test_output_kb as usize * 1024, Vec::new());
    let ending = loop {
        match process.next()? {
            Event::Output(_) if printed.len() > limit => break Err(Cause::Flood),
            Event::Output(bytes) => printed.extend(bytes),
            Event::OutOfTime => break Err(Cause::TimedOut),
            Event::OutOfMemory => break Err(Cause::OutOfMemory),
            Event::Ended(status) => break Ok(status),
        }
    };
    let (refusal, may_cause_signals) = (process.refusal(), process.may_cause_signals());
    drop(process);
    errors.rewind()?;
    let mut complaints = Vec::new();
    errors.take(limit as u64).read_to_end(&mut complaints)?;
    let mut shown = Output::default();
    complaints
        .split_inclusive(|&byte| byte == b'\n')
        .for_each(|line| shown.add(line));

    let call = format!("the program, with the arguments {arguments:?}");
    let call = if arguments.is_empty() {
        "the program"
    } else {
        &call
    };
    let printed = String::from_utf8_lossy(&printed).replace("\r\n", "\n");
    let panic = panic_in(program, &String::from_utf8_lossy(&complaints));
    let (cause, place) = match ending {
        Err(cause) => (cause, None),
        Ok(status) => {
            fail_if_killed_from_outside(status, may_cause_signals)?;
            let wanted = case.output.as_ref().unwrap_or(&printed);
            let is_right = status.code() == Some(case.status) && printed == *wanted;
            match (panic, status.code().filter(|&code| code >= 0)) {
                (Some(panic @ (Cause::NotWritten { .. }, _)), _) => panic,
                _ if is_right => return Ok(Outcome::Passed),
                (_, None) => (shown.cause_of_exit(status), None),
                (Some(panic), Some(code)) if code != case.status => panic,
                _ if printed != *wanted => {
                    let [expected, actual] = [wanted, &printed].map(|text| format!("{text:?}"));
                    let question = format!("the output of {call}");
                    (mismatch(&question, &expected, &actual), None)
                }
                (_, Some(code)) => {
                    let [expected, actual] = [case.status, code].map(|it| it.to_string());
                    let question = format!("the exit status of {call}");
                    (mismatch(&question, &expected, &actual), None)
                }
            }
        }
    };
    let failure = Failure {
        output: shown.excerpt_before_abort(),
        refusal,
        ..Failure::new(cause, place)
    };
    Ok(Outcome::Failed(recognise(failure, policy)))
}
