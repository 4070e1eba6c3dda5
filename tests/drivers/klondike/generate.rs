//! Random Klondike games, on which a student's code is compared with the reference.

use super::answer::{answer, start};

const GAMES: usize = 12;
const MAX_MOVES: usize = 120;

/// `random(n)` is a number below `n`. Two games in three have the house rule.
pub fn generate(random: &mut dyn FnMut(usize) -> usize) -> Vec<Vec<String>> {
    let rules = ["", " waste-to-position", " waste-to-position"];
    (0..GAMES)
        .map(|number| game(random, rules[number % 3]))
        .collect()
}

/// Mostly legal moves, so that the game gets somewhere, with blind tries between them.
fn game(random: &mut dyn FnMut(usize) -> usize, rule: &str) -> Vec<String> {
    let mut script = vec![
        format!("klondike seed {}{rule}", random(1_000_000)),
        "show".into(),
    ];
    let mut game = start(&script[0]);
    for _ in 0..MAX_MOVES {
        let listed = answer(&mut game, "moves");
        // Sorted, as the reference may list them in any order.
        let mut legal: Vec<&str> = listed.lines().collect();
        legal.sort_unstable();
        if legal.is_empty() {
            script.extend(["draw".into(), "show".into()]);
            break;
        }
        if legal.len() > 1 && random(6) != 0 {
            legal.retain(|line| *line != "draw");
        }
        let mut moves = Vec::new();
        if random(2) == 0 {
            moves.push(blind_try(random));
        }
        moves.push(legal[random(legal.len())].to_string());
        for line in moves {
            answer(&mut game, &line);
            script.push(line);
        }
        script.push("show".into());
    }
    script
}

fn blind_try(random: &mut dyn FnMut(usize) -> usize) -> String {
    let from = match random(5) {
        0 => String::from("waste"),
        _ => position(random).to_string(),
    };
    match random(3) {
        0 => format!("score {from}"),
        _ => format!("move {from} {}", position(random)),
    }
}

/// From 1 to 7, and now and then just outside.
fn position(random: &mut dyn FnMut(usize) -> usize) -> usize {
    match random(30) {
        0 => 0,
        1 => 8,
        _ => random(7) + 1,
    }
}
