//! Random Clear Cell games, on which a student's code is compared with the reference.

const GAMES: usize = 60;
const MOVES: usize = 8;

/// `random(n)` is a number below `n`.
pub fn generate(random: &mut dyn FnMut(usize) -> usize) -> Vec<Vec<String>> {
    (0..GAMES).map(|_| game(random)).collect()
}

/// Few colours and narrow boards are common, as they make rows collapse.
fn game(random: &mut dyn FnMut(usize) -> usize) -> Vec<String> {
    let (height, width) = match random(10) {
        0 => (12, 9),
        _ => (random(7) + 1, random(5) + 1),
    };
    let letters = &['R', 'G', '.', 'B', 'Y'][..random(4) + 2];
    let mut rows: Vec<String> = Vec::new();
    for _ in 0..height {
        let letters = if random(4) == 0 { &['.'] } else { letters };
        rows.push((0..width).map(|_| letters[random(letters.len())]).collect());
    }
    let start = format!("clear-cell board {} seed {}", rows.join("/"), random(100));
    let mut script = vec![start, "show".into()];
    for _ in 0..MOVES {
        let (row, col) = (index(random, height), index(random, width));
        script.push(match random(8) {
            0 | 1 => "step".into(),
            2 => format!("set {row} {col} {}", letters[random(letters.len())]),
            _ => format!("click {row} {col}"),
        });
        script.push("show".into());
    }
    script
}

/// An index below `bound`, and now and then one just outside.
fn index(random: &mut dyn FnMut(usize) -> usize, bound: usize) -> i64 {
    match random(30) {
        0 => -1,
        1 => bound as i64,
        _ => random(bound) as i64,
    }
}
