//! The sums, tables and conditions of a club's file, and their values for one shot or move.

use crate::rules::engine::*;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Far beyond any sum that dice are rolled on, and far short of overflow.
const LARGEST: i64 = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Figure {
    Number(i64),
    Length(Length),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Plus,
    Minus,
    Times,
    Over,
    Least,
    Most,
}

pub enum Formula {
    Fixed(Figure),
    Fact(Fact),
    /// What is in a tally once the dice are down.
    Kept(usize),
    /// The total of some dice, with what each pip is long if it is a length.
    Dice(Sum, Option<Length>),
    Sum(Arc<Formula>, Operator, Arc<Formula>),
    /// Rows of numbers and lengths are the far edges of bands, nearest first.
    Table {
        by: By,
        rows: Vec<(Value, Arc<Formula>)>,
        other: Option<Arc<Formula>>,
    },
    /// A dash in a table.
    Never,
}

/// What a table goes by.
#[derive(Clone)]
pub enum By {
    Fact(Fact),
    /// A number, with how it was written.
    Sum(Arc<Formula>, String),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Comparison {
    Under,
    AtMost,
    Equal,
}

pub enum Test {
    Among(Fact, Vec<Value>),
    Range(Comparison, Arc<Formula>),
    Compare(Arc<Formula>, Comparison, Arc<Formula>),
}

pub struct Condition {
    pub test: Test,
    pub is_negated: bool,
    /// As the club wrote it.
    pub text: String,
}

/// The facts that formulas are read against.
#[derive(Clone, Default)]
pub struct Bindings {
    pub facts: BTreeMap<Fact, Value>,
    /// Reading G2.
    pub edge_is_beyond: bool,
    /// Each length that the range was compared with.
    pub limits: Vec<Length>,
    pub kept: BTreeMap<usize, u32>,
    /// The total that dice are taken to show, and the dice that the formula in hand has met.
    pub(super) total: u32,
    pub(super) met: Vec<Sum>,
    /// The rows of tables that were taken, for a refusal to name.
    pub(super) rows: Vec<String>,
}

/// The error says why the rules have no answer.
type Worked<T> = Result<T, String>;

impl Bindings {
    pub fn new(facts: impl IntoIterator<Item = (Fact, Value)>) -> Self {
        Self { facts: facts.into_iter().collect(), ..Self::default() }
    }

    pub fn number(&mut self, formula: &Formula) -> Worked<i32> {
        self.rows.clear();
        Ok(if let Figure::Number(number) = self.figure(formula)? { number as i32 } else { 0 })
    }

    pub fn length(&mut self, formula: &Formula) -> Worked<Length> {
        self.rows.clear();
        Ok(if let Figure::Length(length) = self.figure(formula)? { length } else { Length::ZERO })
    }

    pub fn rolled_number(&mut self, formula: &Formula) -> Worked<Rolled<i32>> {
        self.rolled(|known| known.number(formula))
    }

    pub fn rolled_length(&mut self, formula: &Formula) -> Worked<Rolled<Length>> {
        self.rolled(|known| known.length(formula))
    }

    fn rolled<T: Copy>(&mut self, value: impl Fn(&mut Self) -> Worked<T>) -> Worked<Rolled<T>> {
        (self.total, self.met) = (1, Vec::new());
        let (first, met) = (value(self)?, std::mem::take(&mut self.met));
        match met[..] {
            [] => Ok(Rolled::fixed(first)),
            [throw] => {
                let of = |total| value(&mut Self { total, ..self.clone() });
                Ok(Rolled { throw, values: throw.range().map(of).collect::<Worked<_>>()? })
            }
            _ => Err("a sum in the rules has more than one roll of dice; write them as one, such as 2D6".into()),
        }
    }

    pub fn weapon(&self) -> String {
        self.facts.get(&Fact::Attacker(Key::Weapon)).map_or("weapon".into(), Value::to_string)
    }

    pub fn all_hold(&mut self, conditions: &[Condition]) -> Worked<bool> {
        for condition in conditions {
            if !self.holds(condition)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn holds(&mut self, condition: &Condition) -> Worked<bool> {
        let compare = |left, comparison, right| match comparison {
            Comparison::Under => left < right,
            Comparison::AtMost => left <= right,
            Comparison::Equal => left == right,
        };
        let holds = match &condition.test {
            Test::Among(fact, values) => values.contains(&self.value(*fact)?),
            Test::Compare(left, comparison, right) => compare(self.figure(left)?, *comparison, self.figure(right)?),
            Test::Range(comparison, limit) => {
                let limit = self.length(limit)?;
                let range = self.figure(&Formula::Fact(Fact::Measured(Key::Range)))?;
                compare(range, self.at_limit(*comparison, limit), Figure::Length(limit))
            }
        };
        Ok(holds != condition.is_negated)
    }

    fn at_limit(&mut self, comparison: Comparison, limit: Length) -> Comparison {
        self.limits.push(limit);
        let is_beyond = self.edge_is_beyond && comparison == Comparison::AtMost && limit > Length::ZERO;
        if is_beyond { Comparison::Under } else { comparison }
    }

    fn value(&self, fact: Fact) -> Worked<Value> {
        self.facts.get(&fact).copied().ok_or_else(|| format!("{} is not known; declare it", fact.short_name()))
    }

    fn figure(&mut self, formula: &Formula) -> Worked<Figure> {
        match formula {
            Formula::Fixed(figure) => Ok(*figure),
            Formula::Fact(fact) => self.value(*fact).map(figure_of),
            Formula::Kept(tally) => Ok(Figure::Number(self.kept.get(tally).copied().unwrap_or(0).into())),
            Formula::Dice(throw, pip) => {
                self.met.push(*throw);
                Ok(pip.map_or(Figure::Number(self.total.into()), |pip| Figure::Length(pip.scaled(self.total, 1))))
            }
            Formula::Sum(left, operator, right) => sum(self.figure(left)?, *operator, self.figure(right)?),
            Formula::Table { by, rows, other } => {
                let (value, name) = match by {
                    By::Fact(fact) => (self.value(*fact)?, fact.short_name()),
                    By::Sum(sum, text) => match self.figure(sum)? {
                        Figure::Number(number) => (Value::Count(number.max(0) as u32), text.clone()),
                        Figure::Length(length) => (length.into(), text.clone()),
                    },
                };
                let is_range = matches!(by, By::Fact(Fact::Measured(Key::Range)));
                self.rows.push(format!("{name} {value}"));
                let row = rows.iter().find(|(edge, _)| match (value, *edge) {
                    (Value::Length(length), Value::Length(edge)) if is_range => {
                        length < edge
                            || (self.at_limit(Comparison::AtMost, edge) == Comparison::AtMost && length == edge)
                    }
                    (Value::Length(_) | Value::Count(_), edge) => figure_of(value) <= figure_of(edge),
                    (value, word) => value == word,
                });
                if let (true, Some((Value::Length(edge), _))) = (is_range, row) {
                    self.limits.push(*edge);
                }
                self.figure(row.map(|(_, entry)| entry).or(other.as_ref()).map_or(&Formula::Never, |entry| entry))
            }
            Formula::Never => Err(format!("the table gives nothing for {}", self.rows.join(", "))),
        }
    }
}

fn figure_of(value: Value) -> Figure {
    match value {
        Value::Length(length) => Figure::Length(length),
        Value::Count(count) => Figure::Number(count.into()),
        Value::Flag(_) | Value::Word(_) => Figure::Number(0),
    }
}

/// A division rounds down, and a length stops at zero.
fn sum(left: Figure, operator: Operator, right: Figure) -> Worked<Figure> {
    use Figure::{Length as Long, Number};
    let whole = |number: i64| number.clamp(0, LARGEST) as u32;
    Ok(match (left, operator, right) {
        (_, Operator::Over, Number(..=0)) => return Err("a sum in the rules divides by less than 1".into()),
        (_, Operator::Least, _) => left.min(right),
        (_, Operator::Most, _) => left.max(right),
        (Long(a), Operator::Plus, Long(b)) => Long(a.plus(b)),
        (Long(a), Operator::Minus, Long(b)) => Long(a.less(b)),
        (Long(a), Operator::Over, Number(b)) => Long(a.scaled(1, whole(b))),
        (Long(a), _, Number(b)) | (Number(b), _, Long(a)) => {
            Long(a.scaled(whole(b), 1).min(Length::from_inches(f64::MAX)))
        }
        (Long(_), _, Long(_)) => left,
        (Number(a), _, Number(b)) => Number(
            match operator {
                Operator::Plus => a + b,
                Operator::Minus => a - b,
                Operator::Times => a * b,
                _ => a.div_euclid(b),
            }
            .clamp(-LARGEST, LARGEST),
        ),
    })
}
