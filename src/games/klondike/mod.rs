//! Klondike: what the keys and the mouse do.

mod cards;
mod drawing;

use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{KeyCode, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::{Position as Point, Rect};

use super::command::{Command, Source};
use super::session::{Result, Session};
use super::table::Table;
use cards::{Cards, POSITIONS};
use drawing::Pile;

const WINNING_SCORE: u64 = 52;
const LAST_POSITION: u16 = POSITIONS as u16;

const HELP: &str = "\
Build each suit from Ace to King. Every scored card is a point, and 52 win.
A position's whole exposed stack can go on a card that is one higher and of
the other colour. Only a King's stack can fill a vacant position. The waste
is never turned over.

d or Space    draw a card                    click the deck
1-7, w, ← →   pick a position or the waste   click it
then 1-7      move it to that position       click there, or drag it there
same key, ↑   score its top card             click it again, or click a suit
Enter         score it, or else move it      right-click it
Esc           put it down

h  hint (again for another)   r  this deal again   s  save as a script
u  undo                       n  a new deal        q  quit
";

#[derive(Default)]
pub struct Klondike {
    house_rule: bool,
    cards: Cards,
    picked: Option<Source>,
    /// Why the last move was refused, or a hint.
    remark: Option<String>,
    hints_given: usize,
}

impl Klondike {
    pub fn new(house_rule: bool) -> Klondike {
        Klondike {
            house_rule,
            ..Klondike::default()
        }
    }

    /// Handles a key or a click on `pile`: draws a card, picks the pile up, or plays what was picked before.
    fn choose(&mut self, pile: Pile, session: &mut Session) -> Result<()> {
        let command = match (self.picked, pile) {
            (_, Pile::Deck) => Command::Draw,
            (None, Pile::Suits) => return Ok(()),
            (Some(from), Pile::Suits) => Command::Score(from),
            (Some(from), Pile::Source(again)) if again == from => Command::Score(from),
            (Some(from), Pile::Source(Source::Position(to))) => Command::Move(from, to),
            (_, Pile::Source(source)) => {
                self.pick(Some(source));
                return Ok(());
            }
        };
        self.play(command, session)
    }

    fn pick(&mut self, source: Option<Source>) {
        self.picked = source;
        self.remark = None;
    }

    /// Picks the pile after the picked one in `piles`. After the last, or if none is picked, that is the first.
    fn pick_next(&mut self, piles: impl Iterator<Item = Source> + Clone) {
        let mut onwards = piles.clone().skip_while(|&it| Some(it) != self.picked);
        let next = onwards.nth(1).or(piles.clone().next());
        self.pick(next);
    }

    fn play(&mut self, command: Command, session: &mut Session) -> Result<()> {
        self.picked = None;
        self.hints_given = 0;
        self.remark = session.play(command)?;
        Ok(())
    }

    /// Plays the first move that the game lists for `from`. If there is none, it tries to score, so that the game
    /// says what is wrong.
    fn play_best(&mut self, from: Source, session: &mut Session) -> Result<()> {
        let mut moves = moves_left(session)?.into_iter();
        let best = moves.find(|command| source_of(command) == Some(from));
        self.play(best.unwrap_or(Command::Score(from)), session)
    }

    fn hint(&mut self, session: &mut Session) -> Result<()> {
        let moves = moves_left(session)?;
        let hint = moves.iter().cycle().nth(self.hints_given);
        self.hints_given += 1;
        self.picked = hint.and_then(source_of);
        self.remark = Some(match hint {
            Some(Command::Score(from)) => format!("Hint: score {}. Press Enter.", name(*from)),
            Some(Command::Move(from, to)) => {
                format!("Hint: move {} to position {to}. Press {to}.", name(*from))
            }
            Some(_) => String::from("Hint: draw a card. Press d."),
            None => String::from("No move is left."),
        });
        Ok(())
    }

    fn undo(&mut self, session: &mut Session) -> Result<()> {
        self.picked = None;
        self.hints_given = 0;
        self.remark = (!session.undo()?).then(|| String::from("There is no move to undo."));
        Ok(())
    }
}

impl Table for Klondike {
    fn name(&self) -> &'static str {
        "klondike"
    }

    fn start(&mut self, seed: u64) -> Command {
        let house_rule = self.house_rule;
        *self = Klondike::new(house_rule);
        Command::Klondike { seed, house_rule }
    }

    fn read(&mut self, printout: &str) -> Option<()> {
        self.cards = Cards::read(printout)?;
        Some(())
    }

    fn on_key(&mut self, key: KeyCode, session: &mut Session) -> Result<()> {
        match (key, self.picked) {
            (KeyCode::Char('d' | ' '), _) => self.choose(Pile::Deck, session)?,
            (KeyCode::Char('w'), _) => self.choose(Pile::Source(Source::Waste), session)?,
            (KeyCode::Char(digit @ '1'..='7'), _) => {
                let position = Source::Position(digit as u16 - '0' as u16);
                self.choose(Pile::Source(position), session)?;
            }
            (KeyCode::Up, _) => self.choose(Pile::Suits, session)?,
            (KeyCode::Enter, Some(from)) => self.play_best(from, session)?,
            (KeyCode::Left, _) => self.pick_next(sources().rev()),
            (KeyCode::Right, _) => self.pick_next(sources()),
            (KeyCode::Esc, _) => self.pick(None),
            (KeyCode::Char('h'), _) => self.hint(session)?,
            (KeyCode::Char('u') | KeyCode::Backspace, _) => self.undo(session)?,
            _ => {}
        }
        Ok(())
    }

    fn on_mouse(&mut self, mouse: MouseEvent, area: Rect, session: &mut Session) -> Result<()> {
        let pile = drawing::pile_at(area, Point::new(mouse.column, mouse.row));
        match (mouse.kind, pile) {
            (MouseEventKind::Down(MouseButton::Right), Some(Pile::Source(from))) => {
                self.play_best(from, session)?;
            }
            (MouseEventKind::Down(MouseButton::Left), Some(pile)) => self.choose(pile, session)?,
            (MouseEventKind::Down(_), _) => self.pick(None),
            // The end of a drag.
            (MouseEventKind::Up(MouseButton::Left), Some(pile))
                if pile != Pile::Deck
                    && self.picked.is_some_and(|from| pile != Pile::Source(from)) =>
            {
                self.choose(pile, session)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn draw(&self, area: Rect, buffer: &mut Buffer) {
        drawing::draw(&self.cards, self.picked, area, buffer);
    }

    fn message(&self, session: &Session) -> String {
        let score = session.score;
        let message = match self.picked {
            _ if score == WINNING_SCORE => "♣ ♦ ♥ ♠  You have won! Press n for a new deal.",
            _ if session.is_over => &format!(
                "Game over, with {score} of {WINNING_SCORE}. Press n for a new deal, or u to undo."
            ),
            _ if let Some(remark) = &self.remark => remark,
            Some(Source::Waste) if !self.house_rule => {
                "Press w again to score it, or Esc to put it down."
            }
            Some(from) => &format!(
                "Move {} to which position? Pick it again to score.",
                name(from)
            ),
            None if session.moves_made() > 0 => "",
            None if self.house_rule => {
                "House rule: the waste card may go on a position. Pick with 1-7, w or a click."
            }
            None => "Play for the score: few deals are won without house rule --waste-to-position.",
        };
        message.to_string()
    }

    fn keys(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("d", "draw"),
            ("1-7 w", "pick"),
            ("h", "hint"),
            ("u", "undo"),
        ]
    }

    fn help(&self) -> String {
        let rule = if self.house_rule {
            "The house rule is on: the waste card may go on a position too."
        } else {
            "A waste card can only be scored, so hardly any deal can be won: play for\n\
             the score. With the house rule, `--waste-to-position`, it may also go on a\n\
             position."
        };
        format!("{HELP}\n{rule}")
    }
}

/// The piles that can be picked, from left to right.
fn sources() -> impl DoubleEndedIterator<Item = Source> + Clone {
    std::iter::once(Source::Waste).chain((1..=LAST_POSITION).map(Source::Position))
}

/// The moves that the game itself lists: scoring first, and drawing last.
fn moves_left(session: &mut Session) -> Result<Vec<Command>> {
    let listed = session.ask(Command::ListMoves)?;
    let mut moves: Vec<Command> = sources().rev().map(Command::Score).collect();
    for from in sources().rev() {
        moves.extend((1..=LAST_POSITION).map(|to| Command::Move(from, to)));
    }
    moves.push(Command::Draw);
    moves.retain(|command| listed.lines().any(|line| line == command.to_string()));
    Ok(moves)
}

fn source_of(command: &Command) -> Option<Source> {
    match command {
        Command::Score(from) | Command::Move(from, _) => Some(*from),
        _ => None,
    }
}

fn name(source: Source) -> String {
    match source {
        Source::Waste => String::from("the waste card"),
        Source::Position(number) => format!("position {number}"),
    }
}
