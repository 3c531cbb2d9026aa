//! Scale against known truth: rims made up under a known camera, and the sample snapshot.

mod doubts;
mod made_up;
mod sample;

use crate::table::{BaseSpec, parse_base_list};

fn sizes(list: &str) -> Vec<BaseSpec> {
    parse_base_list(list).unwrap()
}

#[track_caller]
fn assert_refused<T>(outcome: Result<T, super::ScaleError>, cause: &str) {
    let message = outcome.err().expect("it should be refused").to_string();
    assert!(message.contains(cause) && message.contains("; "), "{message:?} lacks {cause:?} or a cure");
}
