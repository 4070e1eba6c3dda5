//! The rules of `OverPile`.
//!
//! A pile is written from the bottom up, with `##` for each hidden card.

use pretty_assertions::assert_eq;
use rstest::rstest;
use subject::klondike::OverPile;

use super::calls::{Written, announce, check, check_state};
use super::cards::{card, cards, code, codes, list, some_or_none};
use super::outcomes::{made, outcome};
use super::positions::layout;
use super::refusals::move_error;

/// A pile that was dealt the cards before the `+`, and then had those after it added.
/// The text is how it must look, as in `## JD 10S`.
fn pile_of(codes: &str) -> (OverPile, String) {
    let (dealt, added) = codes.split_once(" + ").unwrap_or((codes, ""));
    announce("", &format!("OverPile::new(&{})", list(dealt)));
    let mut pile = made(OverPile::new(&cards(dealt)));
    let mut shown = match dealt.split_whitespace().last() {
        Some(top) => "## ".repeat(dealt.matches(' ').count()) + top,
        None => String::from("Empty"),
    };
    for code in added.split_whitespace() {
        announce(&shown, &format!("pile.add({code})"));
        made(pile.add(card(code)).map_err(move_error));
        shown = shown + " " + code;
    }
    (pile, shown)
}

/// `OverPile::new` takes any real cards, or none, but never the empty card.
#[rstest]
#[case::real_cards("2C 4D JD", "Ok(..)")]
#[case::empty_card_on_top("2C Empty", "Err(EmptyCard)")]
#[case::empty_card_hidden("2C Empty JD", "Err(EmptyCard)")]
#[case::empty_card_at_the_bottom("Empty JD", "Err(EmptyCard)")]
#[case::only_the_empty_card("Empty", "Err(EmptyCard)")]
fn a_pile_cannot_hold_the_empty_card(#[case] dealt: &str, #[case] expected: &str) {
    announce("", &format!("OverPile::new(&{})", list(dealt)));
    check(&outcome(OverPile::new(&cards(dealt))), expected);
}

/// `OverPile::new` exposes the last card, and `hidden_count` counts the others.
#[rstest]
#[case::three_cards("2C 4D JD", 2, "[JD]")]
#[case::one_card("JD", 0, "[JD]")]
#[case::no_cards("", 0, "[]")]
#[case::two_cards("2C JD", 1, "[JD]")]
fn only_the_last_card_is_exposed(
    #[case] dealt: &str,
    #[case] hidden: usize,
    #[case] exposed: &str,
) {
    let (pile, _) = pile_of(dealt);
    let before = format!("a pile from OverPile::new(&{})", list(dealt));
    announce(&before, "pile.hidden_count()");
    assert_eq!(pile.hidden_count(), hidden);
    announce(&before, "pile.exposed()");
    check(&list(&codes(pile.exposed())), exposed);
}

/// `top` shows the top card, and `is_vacant` is true only if there are no cards at all.
#[rstest]
#[case::three_cards("2C 4D JD", "Some(JD)", false)]
#[case::one_card("JD", "Some(JD)", false)]
#[case::no_cards("", "None", true)]
fn a_pile_has_a_top_card_unless_vacant(
    #[case] dealt: &str,
    #[case] top: &str,
    #[case] vacant: bool,
) {
    let (pile, before) = pile_of(dealt);
    announce(&before, "pile.top()");
    check(&some_or_none(pile.top()), top);
    announce(&before, "pile.is_vacant()");
    assert_eq!(pile.is_vacant(), vacant);
}

/// `check_add` allows a card of the opposite colour that is one less than the top card.
#[rstest]
#[case::black_on_red("2C JD", "10S", "Ok(())")]
#[case::red_on_black("2C 10S", "9H", "Ok(())")]
#[case::same_colour("2C JD", "10H", "Err(CannotGoOn { card: 10H, top: JD })")]
#[case::same_suit("2C JD", "10D", "Err(CannotGoOn { card: 10D, top: JD })")]
#[case::one_more("2C JD", "QS", "Err(CannotGoOn { card: QS, top: JD })")]
#[case::two_less("2C JD", "9S", "Err(CannotGoOn { card: 9S, top: JD })")]
#[case::a_king("2C JD", "KS", "Err(CannotGoOn { card: KS, top: JD })")]
#[case::the_empty_card("2C JD", "Empty", "Err(CannotGoOn { card: Empty, top: JD })")]
#[case::same_value("2C JD", "JS", "Err(CannotGoOn { card: JS, top: JD })")]
#[case::black_on_black("2C JS", "10C", "Err(CannotGoOn { card: 10C, top: JS })")]
#[case::a_king_on_an_ace("2C AD", "KS", "Err(CannotGoOn { card: KS, top: AD })")]
#[case::an_ace_on_a_two("2C 2S", "AH", "Ok(())")]
#[case::a_queen_on_a_king("2C KS", "QD", "Ok(())")]
fn a_card_fits_if_opposite_and_one_less(
    #[case] dealt: &str,
    #[case] code: &str,
    #[case] expected: &str,
) {
    let (pile, before) = pile_of(dealt);
    announce(&before, &format!("pile.check_add({code})"));
    let answer = pile.check_add(card(code));
    check(&outcome(answer.map_err(move_error)), expected);
}

/// On a vacant pile, `check_add` allows only a King.
#[rstest]
#[case::a_black_king("KS", "Ok(())")]
#[case::a_red_king("KH", "Ok(())")]
#[case::a_queen("QS", "Err(NeedsKing)")]
#[case::an_ace("AH", "Err(NeedsKing)")]
#[case::a_seven("7D", "Err(NeedsKing)")]
#[case::the_empty_card("Empty", "Err(NeedsKing)")]
fn only_a_king_fills_a_vacancy(#[case] code: &str, #[case] expected: &str) {
    let (pile, before) = pile_of("");
    announce(&before, &format!("pile.check_add({code})"));
    let answer = pile.check_add(card(code));
    check(&outcome(answer.map_err(move_error)), expected);
}

/// `add` puts a card that fits on top of the exposed ones, and a refused card changes nothing.
#[rstest]
#[case::onto_one_card("2C JD", "10S", "Ok(())", "## JD 10S")]
#[case::onto_a_stack("2C JD + 10S", "9H", "Ok(())", "## JD 10S 9H")]
#[case::onto_a_vacancy("", "KH", "Ok(())", "KH")]
#[case::refused("2C JD", "4H", "Err(CannotGoOn { card: 4H, top: JD })", "## JD")]
#[case::refused_by_a_vacancy("", "QS", "Err(NeedsKing)", "Empty")]
#[case::refused_by_a_stack("JD + 10S", "4H", "Err(CannotGoOn { card: 4H, top: 10S })", "JD 10S")]
fn an_added_card_lies_exposed_on_top(
    #[case] start: &str,
    #[case] code: &str,
    #[case] answer: &str,
    #[case] after: &str,
) {
    let (mut pile, _) = pile_of(start);
    announce(&layout(&pile), &format!("pile.add({code})"));
    check(&outcome(pile.add(card(code)).map_err(move_error)), answer);
    check_state("the pile afterwards", &layout(&pile), after);
    if after != "Empty" {
        announce(after, "pile.top()");
        let top = after.rsplit(' ').next().unwrap();
        check(&some_or_none(pile.top()), &format!("Some({top})"));
    }
}

/// `take_top` removes the top card, and turns a hidden card over only if no exposed one is left.
#[rstest]
#[case::from_a_stack("2C 4D JD + 10S", "Some(10S)", "## ## JD")]
#[case::the_last_exposed_card("2C 4D JD", "Some(JD)", "## 4D")]
#[case::the_only_card("JD", "Some(JD)", "Empty")]
#[case::vacant("", "None", "Empty")]
#[case::over_the_last_hidden_card("2C JD", "Some(JD)", "2C")]
#[case::from_a_stack_that_hides_nothing("JD + 10S", "Some(10S)", "JD")]
fn taking_the_last_exposed_card_turns_one_over(
    #[case] start: &str,
    #[case] taken: &str,
    #[case] after: &str,
) {
    let (mut pile, before) = pile_of(start);
    announce(&before, "pile.take_top()");
    check(&some_or_none(pile.take_top()), taken);
    check_state("the pile afterwards", &layout(&pile), after);
}

/// `take_exposed` removes the whole exposed stack, bottom card first, and turns a hidden card over.
#[rstest]
#[case::a_stack("2C 4D JD + 10S 9H", "[JD, 10S, 9H]", "## 4D")]
#[case::one_card("2C 4D JD", "[JD]", "## 4D")]
#[case::nothing_hidden("JD", "[JD]", "Empty")]
#[case::vacant("", "[]", "Empty")]
#[case::over_the_last_hidden_card("2C JD", "[JD]", "2C")]
#[case::a_stack_that_hides_nothing("JD + 10S", "[JD, 10S]", "Empty")]
fn the_exposed_stack_leaves_as_a_whole(
    #[case] start: &str,
    #[case] taken: &str,
    #[case] after: &str,
) {
    let (mut pile, before) = pile_of(start);
    announce(&before, "pile.take_exposed()");
    check(&list(&codes(&pile.take_exposed())), taken);
    check_state("the pile afterwards", &layout(&pile), after);
}

/// The card to add (or the way to take), what that call must answer, and the pile afterwards.
type Step = (&'static str, &'static str, &'static str);

const ADDING: &[Step] = &[("KS", "Ok(())", "KS"), ("QD", "Ok(())", "KS QD")];
const REFUSING: &[Step] = &[("4H", "Err(..)", "## JD"), ("10S", "Ok(())", "## JD 10S")];
const TAKING_CARDS: &[Step] = &[
    ("take_top", "Some(10S)", "## ## JD"),
    ("take_top", "Some(JD)", "## 4D"),
    ("take_top", "Some(4D)", "2C"),
    ("take_top", "Some(2C)", "Empty"),
    ("take_top", "None", "Empty"),
    ("KH", "Ok(())", "KH"),
];
const TAKING_STACKS: &[Step] = &[
    ("take_exposed", "[JD, 10S]", "## 4D"),
    ("take_exposed", "[4D]", "2C"),
    ("take_exposed", "[2C]", "Empty"),
    ("take_exposed", "[]", "Empty"),
    ("7D", "Err(..)", "Empty"),
    ("KH", "Ok(())", "KH"),
];
const IN_AND_OUT: &[Step] = &[
    ("take_top", "Some(JD)", "## ## QC"),
    ("JH", "Ok(())", "## ## QC JH"),
    ("4H", "Err(..)", "## ## QC JH"),
    ("take_exposed", "[QC, JH]", "## KS"),
    ("QD", "Ok(())", "## KS QD"),
    ("take_top", "Some(QD)", "## KS"),
];

/// Asks a pile everything. It should look like `shown`, after `call`.
fn check_answers(pile: &OverPile, shown: &str, call: &str) {
    let before = format!("{shown}, after {call}");
    let exposed = shown.replace("## ", "").replace("Empty", "");
    let top = cards(&exposed).pop();
    announce(&before, "pile.hidden_count()");
    assert_eq!(pile.hidden_count(), shown.matches("##").count());
    announce(&before, "pile.exposed()");
    check(&list(&codes(pile.exposed())), &list(&exposed));
    announce(&before, "pile.top()");
    check(&some_or_none(pile.top()), &some_or_none(top));
    announce(&before, "pile.is_vacant()");
    assert_eq!(pile.is_vacant(), top.is_none());
    announce(&before, "pile.to_string()");
    assert_eq!(pile.to_string(), shown);

    // No card goes on itself, and the refusal tells which card `check_add` takes for the top one.
    let (offered, answer) = match top.map(code) {
        Some(top) => {
            let refusal = format!("Err(CannotGoOn {{ card: {top}, top: {top} }})");
            (top, refusal)
        }
        None => (String::from("KS"), String::from("Ok(())")),
    };
    announce(&before, &format!("pile.check_add({offered})"));
    let actual = pile.check_add(card(&offered)).map_err(move_error);
    check(&outcome(actual), &answer);
}

/// `fmt` writes ## for each hidden card and the code of each exposed one, or Empty. All of a pile's
/// answers stay right as cards come and go.
#[rstest]
#[case::hidden_and_exposed("2C 4D JD + 10S", "## ## JD 10S", &[])]
#[case::nothing_hidden("JD", "JD", &[])]
#[case::vacant("", "Empty", &[])]
#[case::one_hidden("2C JD", "## JD", &[])]
#[case::only_a_stack("JD + 10S", "JD 10S", &[])]
#[case::after_filling_a_vacancy("", "Empty", ADDING)]
#[case::after_a_refusal("2C JD", "## JD", REFUSING)]
#[case::after_taking_cards("2C 4D JD + 10S", "## ## JD 10S", TAKING_CARDS)]
#[case::after_taking_stacks("2C 4D JD + 10S", "## ## JD 10S", TAKING_STACKS)]
#[case::as_cards_come_and_go("2C KS QC JD", "## ## ## JD", IN_AND_OUT)]
fn a_pile_prints_from_the_bottom_up(
    #[case] start: &str,
    #[case] expected: &str,
    #[case] steps: &[Step],
) {
    let (mut pile, mut before) = pile_of(start);
    announce(&before, "pile.to_string()");
    assert_eq!(pile.to_string(), expected);

    for &(step, answer, after) in steps {
        let call = match step {
            "take_top" | "take_exposed" => format!("pile.{step}()"),
            code => format!("pile.add({code})"),
        };
        announce(&before, &call);
        let actual = match step {
            "take_top" => some_or_none(pile.take_top()),
            "take_exposed" => list(&codes(&pile.take_exposed())),
            // Earlier rules check the reason for a refusal.
            code => outcome(pile.add(card(code)).map_err(|_| Written("..".into()))),
        };
        check(&actual, answer);
        check_answers(&pile, after, &call);
        before = String::from(after);
    }
}
