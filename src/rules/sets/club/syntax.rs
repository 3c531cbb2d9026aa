//! Sums, conditions and tables, as a club types them.

use super::formula::{By, Comparison, Condition, Figure, Formula, Operator, Test};
use super::scope::{Meaning, Scope, Sort};
use crate::files::{Body, Mistakes, Node, whole_number};
use crate::rules::engine::shorthand::{Role, faces, one_figure, or_rolled, plain_signs, score};
use crate::rules::engine::*;
use std::sync::Arc;

const MOST_LETTERS: usize = 200;
const MOST_SUMMED: u32 = 10;
const MOST_TABLE_FACTS: usize = 3;
const RANGE: Fact = Fact::Measured(Key::Range);
/// Each with whether it is the opposite of that comparison. Longer signs come first.
const SIGNS: [(&str, Comparison, bool); 7] = [
    ("<=", Comparison::AtMost, false),
    (">=", Comparison::Under, true),
    ("!=", Comparison::Equal, true),
    ("==", Comparison::Equal, false),
    ("<", Comparison::Under, false),
    (">", Comparison::AtMost, true),
    ("=", Comparison::Equal, false),
];

type Typed = (Arc<Formula>, Sort);

fn plain(text: &str) -> Result<String, String> {
    if text.chars().count() > MOST_LETTERS {
        return Err(format!("this is over the limit of {MOST_LETTERS} characters; shorten it"));
    }
    Ok(plain_signs(text))
}

/// `2d6` or `d3`. `None` if it is not written as dice.
pub fn dice_of(word: &str) -> Option<Result<Sum, String>> {
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let (count, sides) =
        word.split_once('d').filter(|(count, sides)| is_digits(count) && is_digits(sides) && !sides.is_empty())?;
    let count = if count.is_empty() { Ok(1) } else { whole_number(count, 1, MOST_SUMMED) };
    Some(count.and_then(|count| Ok(Sum { count, sides: whole_number(sides, *SIDES.start(), *SIDES.end())? as u16 })))
}

struct Parser<'a> {
    rest: &'a str,
    /// What a pip of any dice is long, where a length is wanted.
    pip: Option<Length>,
    scope: &'a mut Scope,
}

impl Parser<'_> {
    fn takes(&mut self, sign: char) -> bool {
        self.rest.trim_start().strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, sign: char) -> Result<(), String> {
        if self.takes(sign) { Ok(()) } else { Err(format!("a `{sign}` is missing; add it")) }
    }

    fn chain(
        &mut self,
        signs: [(char, Operator); 2],
        part: fn(&mut Self) -> Result<Typed, String>,
    ) -> Result<Typed, String> {
        let mut left = part(self)?;
        while let Some((_, operator)) = signs.into_iter().find(|(sign, _)| self.takes(*sign)) {
            let right = part(self)?;
            self.scope.query(worth_working(&left.0, operator, &right.0))?;
            left = joined(left, operator, right)?;
        }
        Ok(left)
    }

    fn sum(&mut self) -> Result<Typed, String> {
        let product = |parser: &mut Self| parser.chain([('*', Operator::Times), ('/', Operator::Over)], Self::term);
        self.chain([('+', Operator::Plus), ('-', Operator::Minus)], product)
    }

    fn term(&mut self) -> Result<Typed, String> {
        if self.takes('-') {
            return joined((Arc::new(Formula::Fixed(Figure::Number(0))), Sort::Number), Operator::Minus, self.term()?);
        } else if self.takes('+') {
            return self.term();
        } else if self.takes('(') {
            let inner = self.sum()?;
            return self.expect(')').map(|()| inner);
        }
        let text = self.rest.trim_start();
        let (word, rest) = text.split_at(text.find(['+', '-', '*', '/', '(', ')', ',']).unwrap_or(text.len()));
        self.rest = rest;
        let (bare, unit) = word.trim().split_at(word.trim().trim_end_matches(|it: char| !it.is_ascii_digit()).len());
        if let Some(throw) =
            dice_of(bare).filter(|_| self.scope.may_roll && self.scope.clone().meaning(word.trim()).is_err())
        {
            let pip = if unit.is_empty() {
                self.pip
            } else {
                Some(format!("1{unit}").parse::<Length>().map_err(|it| it.to_string())?)
            };
            self.scope.has_rolled = true;
            return Ok((Arc::new(Formula::Dice(throw?, pip)), if pip.is_some() { Sort::Length } else { Sort::Number }));
        }
        match word.trim() {
            "" => Err("a number or a name is missing; write a sum such as `weapon.range / 2`".into()),
            name @ ("min" | "max") if self.takes('(') => {
                let first = self.sum()?;
                self.expect(',')?;
                let both = joined(first, if name == "min" { Operator::Least } else { Operator::Most }, self.sum()?)?;
                self.expect(')').map(|()| both)
            }
            number if number.bytes().all(|byte| byte.is_ascii_digit()) => {
                Ok((Arc::new(Formula::Fixed(Figure::Number(whole_number(number, 0, 10_000)?.into()))), Sort::Number))
            }
            length if length.starts_with(|letter: char| letter.is_ascii_digit() || letter == '.') => {
                let length = length.parse::<Length>().map_err(|fault| match self.scope.role {
                    Some(Role::Need(_)) => format!("`{length}` is not a score; give the least face, as in 4+"),
                    _ => fault.to_string(),
                })?;
                Ok((Arc::new(Formula::Fixed(Figure::Length(length))), Sort::Length))
            }
            name => match self.scope.meaning(name)? {
                Meaning::Fact(RANGE, _) => {
                    Err("`range` goes by itself before a comparison, as in `range <= 6in`".into())
                }
                Meaning::Fact(fact, Input::Count { .. }) => Ok((Arc::new(Formula::Fact(fact)), Sort::Number)),
                Meaning::Fact(fact, Input::Length) => Ok((Arc::new(Formula::Fact(fact)), Sort::Length)),
                Meaning::Figure(formula, sort) => Ok((formula, sort)),
                _ => Err(format!("`{name}` is not a number; use it in a `when`, or make a table `by` it")),
            },
        }
    }
}

/// Refuses a part of a longer sum that is a span or a fraction to whoever wrote it.
fn worth_working(left: &Formula, operator: Operator, right: &Formula) -> Result<(), String> {
    let (Formula::Fixed(Figure::Number(a @ 1..)), Formula::Fixed(Figure::Number(b))) = (left, right) else {
        return Ok(());
    };
    match operator {
        Operator::Minus if a < b => Err(format!("`{a}-{b}` in a sum comes to {}; for a score, write {a}", a - b)),
        Operator::Over if a < b => {
            Err(format!("`{a}/{b}` comes to 0, since division rounds down; divide last, as in `figures * {a} / {b}`"))
        }
        _ => Ok(()),
    }
}

fn joined((left, first): Typed, operator: Operator, (right, second): Typed) -> Result<Typed, String> {
    let sort = match (first, operator, second) {
        (Sort::Number, _, Sort::Number) => Sort::Number,
        (Sort::Length, Operator::Times | Operator::Over, Sort::Number)
        | (Sort::Number, Operator::Times, Sort::Length) => Sort::Length,
        (Sort::Length, operator, Sort::Length) if !matches!(operator, Operator::Times | Operator::Over) => Sort::Length,
        _ => return Err("lengths are added to lengths, and multiplied or divided by numbers; check the units".into()),
    };
    Ok((Arc::new(Formula::Sum(left, operator, right)), sort))
}

impl Scope {
    /// Where a length is wanted, a bare number is one in the ruleset's unit. A score may be written `4+`, and
    /// a step's `4-6`.
    fn sum(&mut self, typed: &str, wanted: Option<Sort>) -> Result<Typed, String> {
        let text = plain(typed)?;
        let role = self.role.unwrap_or(if wanted == Some(Sort::Length) { Role::Length } else { Role::Number });
        if let Role::Need(sides) = role
            && let Some(faces) = faces(&text, sides).filter(|faces| *faces.end() == sides)
        {
            return Ok((Arc::new(Formula::Fixed(Figure::Number((*faces.start()).into()))), Sort::Number));
        }
        self.query(one_figure(typed, role))?;
        if let (Some(Sort::Length), Ok(length)) = (wanted, Length::parse(&text, self.unit)) {
            return Ok((Arc::new(Formula::Fixed(Figure::Length(length))), Sort::Length));
        }
        let (pip, may_roll) = ((wanted == Some(Sort::Length)).then(|| Length::whole(1, self.unit)), self.may_roll);
        let mut parser = Parser { rest: score(&text).unwrap_or(&text), pip, scope: self };
        let (formula, sort) = parser.sum().map_err(|fault| if may_roll { fault } else { or_rolled(typed, fault) })?;
        match wanted {
            _ if !parser.rest.trim().is_empty() => {
                Err(format!("`{}` is left over; check the brackets and signs", parser.rest.trim()))
            }
            Some(wanted) if wanted != sort => Err(format!("`{text}` will not do here; give {}", wanted.name())),
            _ => Ok((formula, sort)),
        }
    }

    fn condition(&mut self, typed: &str) -> Result<Condition, String> {
        let text = plain(typed)?;
        let (is_not, claim) = text.strip_prefix("not ").map_or((false, text.as_str()), |claim| (true, claim));
        let sign = SIGNS
            .into_iter()
            .find_map(|(sign, comparison, is_opposite)| Some((claim.split_once(sign)?, comparison, is_opposite)));
        let Some(((left, right), comparison, is_opposite)) = sign else {
            let test = match self.meaning(claim)? {
                Meaning::Fact(fact, Input::Flag) => Test::Among(fact, vec![true.into()]),
                Meaning::WeaponFlag(weapons) => Test::Among(Fact::Attacker(Key::Weapon), weapons),
                _ => {
                    return Err(format!(
                        "`{claim}` is not a yes or no; compare it, as in `cover = hard` or `range <= 6in`"
                    ));
                }
            };
            return Ok(Condition { test, is_negated: is_not, text: typed.trim().into() });
        };
        let test = match self.meaning(left.trim()) {
            Ok(Meaning::Fact(RANGE, _)) => Test::Range(comparison, self.sum(right, Some(Sort::Length))?.0),
            Ok(Meaning::Fact(fact, input @ (Input::Flag | Input::Choice(_)))) if comparison == Comparison::Equal => {
                Test::Among(
                    fact,
                    right.split(" or ").map(|word| input.parse(word, self.unit)).collect::<Result<_, _>>()?,
                )
            }
            _ => {
                if let Some(least) = score(right).filter(|_| comparison == Comparison::Equal) {
                    let cure = format!("write `>= {least}` for that or more, or `= {least}` for just that");
                    self.query(Err(format!("`= {least}+` can be read in two ways; {cure}")))?;
                }
                let (left, sort) = self.sum(left, None)?;
                Test::Compare(left, comparison, self.sum(right, Some(sort))?.0)
            }
        };
        Ok(Condition { test, is_negated: is_not != is_opposite, text: typed.trim().into() })
    }

    /// One, or a list that must all hold.
    pub fn conditions(&mut self, node: Option<&Node>, mistakes: &mut Mistakes) -> Vec<Condition> {
        node.into_iter()
            .flat_map(Node::items)
            .filter_map(|item| mistakes.check(item, |text| self.condition(text)))
            .collect()
    }

    /// A sum, or a table of sums. `sort` is what it must come to, and is set by the first sum if it is not known.
    pub fn formula(&mut self, node: &Node, sort: &mut Option<Sort>, mistakes: &mut Mistakes) -> Arc<Formula> {
        let Body::Table(entries) = &node.body else { return self.cell(node, &[], sort, mistakes) };
        let by = entries.iter().find(|(key, _)| key.eq_ignore_ascii_case("by")).map_or(&[][..], |(_, by)| by.items());
        if !(1..=MOST_TABLE_FACTS).contains(&by.len()) {
            mistakes
                .add(node, format!("a table goes by 1 to {MOST_TABLE_FACTS} facts; name them, as in by = \"cover\""));
            return Arc::new(Formula::Never);
        }
        let (role, may_roll) = (self.role.take(), std::mem::take(&mut self.may_roll));
        let mut fact = |name: &str| match self.meaning(&plain(name)?) {
            Ok(Meaning::Fact(fact, input)) => Ok((By::Fact(fact), input)),
            _ => self.sum(name, None).map(|(sum, sort)| {
                let input =
                    if sort == Sort::Length { Input::Length } else { Input::Count { least: 0, most: MOST_DICE } };
                (By::Sum(sum, name.trim().into()), input)
            }),
        };
        let facts: Vec<_> = by.iter().map(|name| mistakes.check(name, &mut fact)).collect();
        (self.role, self.may_roll) = (role, may_roll);
        let facts: Option<Vec<_>> = facts.into_iter().collect();
        facts.map_or(Arc::new(Formula::Never), |facts| self.cell(node, &facts, sort, mistakes))
    }

    /// A table's key: a word, or the far edge of a band.
    fn row(&self, input: &Input, key: &str) -> Result<Value, String> {
        let is_band = matches!(input, Input::Length | Input::Count { .. });
        if is_band && (key.trim().ends_with('+') || plain_signs(key).contains('-')) {
            let cure = "give only that, as in 12 for 6-12, and `other` for all beyond the last";
            return Err(format!("`{key}` will not do, since each key is the far edge of a band; {cure}"));
        }
        self.value(input, key)
    }

    /// The entry of a table that has `by` still to go by. A sum in place of a row holds for the whole of it.
    fn cell(
        &mut self,
        node: &Node,
        by: &[(By, Input)],
        sort: &mut Option<Sort>,
        mistakes: &mut Mistakes,
    ) -> Arc<Formula> {
        let (Body::Table(entries), Some(((fact, input), deeper))) = (&node.body, by.split_first()) else {
            let read = |text: &str| {
                if plain_signs(text) == "-" { Ok(None) } else { self.sum(text, *sort).map(Some) }
            };
            let Some((formula, own)) = mistakes.check(node, read).flatten() else { return Arc::new(Formula::Never) };
            *sort = Some(own);
            return formula;
        };
        let (mut rows, mut other) = (Vec::new(), None);
        for (key, child) in entries.iter().filter(|(key, _)| !key.eq_ignore_ascii_case("by")) {
            let entry = self.cell(child, deeper, sort, mistakes);
            match self.row(input, key) {
                Ok(value) if rows.iter().any(|(known, _)| *known == value) => {
                    mistakes.add(child, "it is given twice; keep one")
                }
                Ok(value) => rows.push((value, entry)),
                Err(_) if key.eq_ignore_ascii_case("other") => other = Some(entry),
                Err(fault) => mistakes.add(child, fault),
            }
        }
        if let (Input::Choice(words), None) = (input, &other)
            && let Some(word) = words.iter().find(|word| rows.iter().all(|(value, _)| *value != Value::Word(**word)))
        {
            mistakes.add(
                node,
                format!("there is no row for `{word}`; add one, or `other`, with \"-\" for what is not allowed"),
            );
        }
        rows.sort_by_key(|(value, _)| match *value {
            Value::Length(length) => (0, length),
            Value::Count(count) => (count, Length::ZERO),
            _ => (0, Length::ZERO),
        });
        Arc::new(Formula::Table { by: fact.clone(), rows, other })
    }
}
