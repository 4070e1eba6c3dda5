//! `scorebook FILE` keeps the scores of games. The stub's first comment gives its behaviour.

mod book;
mod command;

use std::error::Error;
use std::process::ExitCode;
use std::{env, fs, io};

use book::Book;
use command::Command;

fn main() -> ExitCode {
    let words: Vec<String> = env::args().skip(1).collect();
    let [path] = &words[..] else {
        eprintln!("Usage: scorebook FILE");
        return ExitCode::from(2);
    };
    match keep_scores(path) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn keep_scores(path: &str) -> Result<(), Box<dyn Error>> {
    let mut book = load(path)?;
    for line in io::stdin().lines() {
        match line?.parse() {
            Ok(Command::Add(game)) => {
                book.add(game.clone());
                fs::write(path, book.to_string())?;
                println!("Added {game}");
            }
            Ok(Command::Undo) => match book.undo() {
                Some(game) => {
                    fs::write(path, book.to_string())?;
                    println!("Removed {game}");
                }
                None => println!("No games"),
            },
            Ok(Command::Top) => print_top(&book),
            Ok(Command::Quit) => break,
            Ok(Command::Nothing) => {}
            Err(advice) => println!("{advice}"),
        }
    }
    Ok(())
}

fn load(path: &str) -> Result<Book, Box<dyn Error>> {
    match fs::read_to_string(path) {
        Ok(text) => Ok(text.parse::<Book>()?),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Book::default()),
        Err(error) => Err(format!("Cannot read {path}: {error}").into()),
    }
}

fn print_top(book: &Book) {
    let best = book.best_games();
    if best.is_empty() {
        println!("No games");
    }
    for (index, game) in best.iter().enumerate() {
        println!("{}. {game}", index + 1);
    }
}
