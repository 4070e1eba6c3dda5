//! Reading a replay script. `docs/replay.md` has the format.

use std::str::FromStr;

use anyhow::{Result, anyhow, bail, ensure};

use super::{Command, Deal, Source};
use crate::course::Game;
use crate::text;

/// The most rows, and the most columns, of a Clear Cell board.
pub const MAX_SIDE: usize = 100;
const HOUSE_RULE: &str = "waste-to-position";

/// Each command's first word and its forms.
const FORMS: [(&str, &str); 9] = [
    (
        "klondike",
        "`klondike seed N` or `klondike deck` and 52 cards, then perhaps `waste-to-position`",
    ),
    ("draw", "`draw` alone"),
    ("score", "`score waste` or `score N`"),
    ("move", "`move A B` or `move waste B`"),
    (
        "clear-cell",
        "`clear-cell ROWS COLS` or `clear-cell board RRG/..Y`, then perhaps `seed N`",
    ),
    ("click", "`click ROW COL`"),
    ("set", "`set ROW COL LETTER`"),
    ("step", "`step` alone"),
    ("show", "`show` alone"),
];

pub struct Script {
    /// Those before the fault, if there is one.
    pub lines: Vec<ScriptLine>,
    /// The first line that cannot be read.
    pub fault: Option<anyhow::Error>,
}

pub struct ScriptLine {
    pub number: usize,
    pub game: Game,
    pub command: Command,
}

impl Script {
    /// Reads `source`. `name` is what to call it in a message.
    pub fn read(name: &str, source: &str) -> Script {
        let mut lines: Vec<ScriptLine> = Vec::new();
        for (number, line) in (1..).zip(source.lines()) {
            let code = line.split('#').next().unwrap_or("").trim();
            if code.is_empty() {
                continue;
            }
            let playing = lines.last().map(|line| line.game);
            match code
                .parse()
                .and_then(|command| Ok((game_of(&command, playing)?, command)))
            {
                Ok((game, command)) => lines.push(ScriptLine {
                    number,
                    game,
                    command,
                }),
                Err(error) => {
                    let (error, code) =
                        (text::excerpt(&error.to_string(), 1), text::excerpt(code, 1));
                    let fault = Some(anyhow!("{name}:{number}: {error}\n  {number} | {code}"));
                    return Script { lines, fault };
                }
            }
        }
        Script { lines, fault: None }
    }
}

fn game_of(command: &Command, playing: Option<Game>) -> Result<Game> {
    match (command.game(), playing) {
        (Some(game), _) if command.is_start() => Ok(game),
        (_, None) => bail!("no game has started. Put a `klondike` or `clear-cell` line first."),
        (Some(Game::Klondike), Some(Game::ClearCell)) => {
            bail!(
                "this is a move of Klondike, but the game is Clear Cell. Start a `klondike` game first."
            )
        }
        (Some(Game::ClearCell), Some(Game::Klondike)) => {
            bail!(
                "this is a move of Clear Cell, but the game is Klondike. Start a `clear-cell` game first."
            )
        }
        (_, Some(game)) => Ok(game),
    }
}

impl FromStr for Command {
    type Err = anyhow::Error;

    fn from_str(line: &str) -> Result<Command> {
        let line = line.to_ascii_lowercase();
        let words: Vec<&str> = line.split_whitespace().collect();
        let (words, house_rule, seed) = match words[..] {
            ["klondike", .., HOUSE_RULE] => (&words[..words.len() - 1], true, 0),
            ["clear-cell", _, _, "seed", number] => (&words[..3], false, seed(number)?),
            _ => (&words[..], false, 0),
        };
        Ok(match *words {
            ["klondike", "seed", number] => Command::Klondike {
                deal: Deal::Seed(self::seed(number)?),
                house_rule,
            },
            ["klondike", "deck", ref codes @ ..] => Command::Klondike {
                deal: deck(codes)?,
                house_rule,
            },
            ["draw"] => Command::Draw,
            ["score", from] => Command::Score(source(from)?),
            ["move", from, to] => Command::Move(source(from)?, index(to)?),
            ["clear-cell", "board", rows] => Command::Board {
                rows: board(rows)?,
                seed,
            },
            ["clear-cell", rows, cols] => Command::EmptyBoard {
                rows: side(index(rows)?, "rows")?,
                cols: side(index(cols)?, "columns")?,
                seed,
            },
            ["click", row, col] => Command::Click(index(row)?, index(col)?),
            ["set", row, col, cell] => Command::Set(index(row)?, index(col)?, letter(cell)?),
            ["step"] => Command::Step,
            ["show"] => Command::Show,
            _ => return Err(misfit(words.first().unwrap_or(&""))),
        })
    }
}

fn misfit(first_word: &str) -> anyhow::Error {
    match FORMS.iter().find(|(word, _)| *word == first_word) {
        Some((word, forms)) => anyhow!("wrong arguments for `{word}`. Write {forms}."),
        None => {
            let advice = text::did_you_mean(first_word, FORMS.map(|(word, _)| word));
            anyhow!("unknown command `{first_word}`. {advice}")
        }
    }
}

fn index(word: &str) -> Result<i64> {
    word.parse()
        .map_err(|_| anyhow!("`{word}` is not a whole number of at most 18 digits."))
}

fn seed(word: &str) -> Result<u64> {
    word.parse().map_err(|_| {
        anyhow!(
            "`{word}` is no seed. Use a whole number from 0 to {}.",
            u64::MAX
        )
    })
}

fn source(word: &str) -> Result<Source> {
    if word == "waste" {
        return Ok(Source::Waste);
    }
    let number = word
        .parse()
        .map_err(|_| anyhow!("`{word}` is neither `waste` nor a position's number."))?;
    Ok(Source::Position(number))
}

fn deck(words: &[&str]) -> Result<Deal> {
    const VALUES: [&str; 13] = [
        "A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K",
    ];
    let mut codes: Vec<String> = Vec::new();
    for code in words.iter().map(|word| word.to_ascii_uppercase()) {
        let value = code.strip_suffix(['C', 'D', 'H', 'S']);
        ensure!(
            value.is_some_and(|value| VALUES.contains(&value)),
            "unknown card `{code}`. Write cards like AS, 10H or QC."
        );
        ensure!(
            !codes.contains(&code),
            "the card {code} is repeated. A deck has each card once."
        );
        codes.push(code);
    }
    ensure!(
        codes.len() == 52,
        "a deck needs 52 cards, and this one has {}.",
        codes.len()
    );
    Ok(Deal::Deck(codes))
}

fn side(count: i64, what: &str) -> Result<usize> {
    let fitting = usize::try_from(count)
        .ok()
        .filter(|count| (1..=MAX_SIDE).contains(count));
    fitting.ok_or_else(|| anyhow!("a board must have from 1 to {MAX_SIDE} {what}, not {count}."))
}

fn letter(word: &str) -> Result<char> {
    match word.to_ascii_uppercase().parse() {
        Ok('*') => Ok('.'),
        Ok(letter @ ('R' | 'G' | 'B' | 'Y' | '.')) => Ok(letter),
        _ => bail!("unknown letter `{word}`. A cell is R, G, B, Y, or . for an empty one."),
    }
}

fn board(word: &str) -> Result<Vec<String>> {
    let cells = |row: &str| row.chars().map(|cell| letter(&cell.to_string())).collect();
    let rows: Vec<String> = word.split('/').map(cells).collect::<Result<_>>()?;
    if let Some(ragged) = rows.iter().position(|row| row.len() != rows[0].len()) {
        let (first, other) = (text::count(rows[0].len(), "cell"), rows[ragged].len());
        bail!(
            "the board is ragged: row 0 has {first}, and row {ragged} has {other}. Make them equal."
        );
    }
    side(rows.len() as i64, "rows")?;
    side(rows[0].len() as i64, "columns")?;
    Ok(rows)
}

#[cfg(test)]
mod tests {
    use super::*;
    use pretty_assertions::assert_eq;
    use proptest::prelude::*;
    use rstest::rstest;

    #[rstest]
    #[case(
        "KLONDIKE Seed 7 Waste-To-Position",
        "klondike seed 7 waste-to-position"
    )]
    #[case("move\twaste  -1", "move waste -1")]
    #[case("clear-cell board rg*/..y seed 3", "clear-cell board RG./..Y seed 3")]
    #[case("clear-cell 100 1 seed 0", "clear-cell 100 1")]
    #[case("set 0 1 g", "set 0 1 G")]
    fn a_command_prints_in_its_plain_form(#[case] typed: &str, #[case] plain: &str) {
        assert_eq!(typed.parse::<Command>().unwrap().to_string(), plain);
    }

    #[rstest]
    #[case(
        "\n# a comment\ndarw",
        "s:3: unknown command `darw`. Did you mean `draw`?"
    )]
    #[case("show", "s:1: no game has started")]
    #[case("klondike seed 1\nmoves", "s:2: unknown command `moves`")]
    #[case("klondike seed 1\nstep", "s:2: this is a move of Clear Cell")]
    #[case("clear-cell 1 1\ndraw", "s:2: this is a move of Klondike")]
    #[case("klondike seed -1", "s:1: `-1` is no seed")]
    #[case("klondike seed 1\nmove 1", "s:2: wrong arguments for `move`")]
    #[case("klondike seed 1\nmove 1 waste", "s:2: `waste` is not a whole number")]
    #[case("klondike deck AS 1S", "s:1: unknown card `1S`")]
    #[case("klondike deck AS as", "s:1: the card AS is repeated")]
    #[case(
        "klondike deck AS 2S",
        "s:1: a deck needs 52 cards, and this one has 2"
    )]
    #[case("clear-cell board RR/R", "s:1: the board is ragged")]
    #[case("clear-cell board RÉ", "s:1: unknown letter `É`")]
    #[case(
        "clear-cell board /",
        "s:1: a board must have from 1 to 100 columns, not 0"
    )]
    #[case(
        "clear-cell 101 2",
        "s:1: a board must have from 1 to 100 rows, not 101"
    )]
    fn a_fault_names_its_line_and_cause(#[case] source: &str, #[case] start: &str) {
        let fault = Script::read("s", source).fault.unwrap().to_string();
        assert!(fault.starts_with(start), "{fault}");
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn whatever_is_read_can_be_printed_and_read_again(
            line in "(klondike seed|clear-cell|clear-cell board|move|score|set|click)( (-?[0-9]{1,2}|waste|seed 4|[rG*é/]{1,3})){1,3}"
        ) {
            if let Ok(command) = line.parse::<Command>() {
                prop_assert_eq!(command.to_string().parse::<Command>().unwrap(), command);
            }
        }
    }
}
