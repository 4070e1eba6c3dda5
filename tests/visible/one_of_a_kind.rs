//! The rules of the warm-up `one_of_a_kind`.

use pretty_assertions::assert_eq;
use rstest::rstest;
use subject::warm_ups::one_of_a_kind::ticket::{Ticket, stamp};
use subject::warm_ups::one_of_a_kind::{draw_winner, enter, stamp_twice};

fn drum_with(numbers: &[i32]) -> Vec<Ticket> {
    numbers.iter().copied().map(Ticket::print).collect()
}

fn numbers_in(drum: &[Ticket]) -> Vec<i32> {
    drum.iter().map(Ticket::number).collect()
}

/// `stamp_twice` gives the same ticket, with two more stamps.
#[rstest]
#[case::a_new_ticket(Ticket::print(7), (7, 2))]
#[case::a_stamped_one(stamp(Ticket::print(12)), (12, 3))]
fn a_ticket_gets_two_stamps(#[case] ticket: Ticket, #[case] expected: (i32, i32)) {
    let call = format!("the number and the stamps of stamp_twice({ticket:?})");
    let ticket = stamp_twice(ticket);
    assert_eq!((ticket.number(), ticket.stamps()), expected, "{call}");
}

/// `enter` puts the ticket last, and tells its number.
#[rstest]
#[case::the_first(&[], 7, vec![7])]
#[case::the_third(&[4, 9], 2, vec![4, 9, 2])]
fn a_ticket_is_entered(#[case] before: &[i32], #[case] number: i32, #[case] after: Vec<i32>) {
    let (drum, told) = enter(drum_with(before), Ticket::print(number));
    let call = format!("enter(tickets {before:?}, ticket {number})");
    assert_eq!((numbers_in(&drum), told), (after, number), "{call}");
}

/// `draw_winner` takes the first ticket out, and leaves the others in their order.
#[rstest]
#[case::one_ticket(&[7], (7, vec![]))]
#[case::three_tickets(&[4, 9, 2], (4, vec![9, 2]))]
fn the_first_ticket_wins(#[case] before: &[i32], #[case] expected: (i32, Vec<i32>)) {
    let (winner, drum) = draw_winner(drum_with(before));
    let call = format!("draw_winner(tickets {before:?})");
    assert_eq!((winner.number(), numbers_in(&drum)), expected, "{call}");
}
