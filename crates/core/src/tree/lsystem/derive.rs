//! Rewrites every module of a word at once, step after step.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::LSystem;
use super::arithmetic::evaluate;
use super::syntax::{self, Formula, Rule, Template};
use crate::param::{ANY, Within};
use crate::{Problem, Random};

/// The most modules and parameters, together, in a word.
const MAX_WORD: usize = 4_000_000;
/// The most modules written and steps of arithmetic done in a whole derivation.
const MAX_WORK: usize = 30_000_000;

/// The rule that wrote a module, or none for the axiom.
type Author = Option<u32>;

#[derive(Clone, Copy)]
struct Module {
    symbol: char,
    arity: u8,
    author: Author,
}

/// A string of modules.
#[derive(Default)]
pub(super) struct Word {
    modules: Vec<Module>,
    /// Those of every module, end to end.
    parameters: Vec<f64>,
}

impl Word {
    fn entries(&self) -> impl Iterator<Item = (Module, &[f64])> {
        self.modules.iter().scan(&self.parameters[..], |rest, &module| {
            Some((module, rest.split_off(..usize::from(module.arity))?))
        })
    }

    /// Each module's symbol and parameters.
    pub fn iter(&self) -> impl Iterator<Item = (char, &[f64])> {
        self.entries().map(|(module, parameters)| (module.symbol, parameters))
    }

    /// The fault of being too large, laid on the rule that wrote most of the `counted` symbols.
    pub fn too_large(&self, fault: &str, counted: impl Fn(char) -> bool) -> Problem {
        let mut written = BTreeMap::new();
        let counted = self.modules.iter().filter(|module| counted(module.symbol));
        // A sample is enough to find the worst.
        counted.step_by(7).for_each(|module| *written.entry(module.author).or_insert(0) += 1);
        let worst = written.into_iter().min_by_key(|&(_, count)| Reverse(count));
        let problem = Problem::new(format!("{fault}, mostly from this rule"))
            .with_help("lower `steps`, or give the rule a condition that ends it");
        blame(problem, worst.and_then(|(author, _)| author))
    }
}

fn blame(problem: Problem, author: Author) -> Problem {
    match author {
        Some(rule) => problem.within(rule as usize).within("rules"),
        None => problem.within("axiom"),
    }
}

/// Each symbol's rules, with their places in the list.
type Rules = BTreeMap<char, Vec<(u32, Rule)>>;

pub(super) fn parse(system: &LSystem) -> Result<(Vec<Template>, Rules), Problem> {
    let axiom = syntax::axiom(&system.axiom, &system.constants).within("axiom")?;
    let mut rules = Rules::new();
    for (index, text) in (0..).zip(&system.rules) {
        let rule = syntax::rule(text, &system.constants).map_err(|p| blame(p, Some(index)))?;
        rules.entry(rule.symbol).or_default().push((index, rule));
    }
    Ok((axiom, rules))
}

/// The word that `system` has after its last step.
pub(super) fn derive(system: &LSystem, random: Random) -> Result<Word, Problem> {
    let (axiom, rules) = parse(system)?;
    let mut writer = Writer::default();
    writer.write(&axiom, None, &[], random.named("axiom"))?;
    for step in 1..=system.steps {
        let word = std::mem::take(&mut writer.word);
        for (index, (module, parameters)) in (0..).zip(word.entries()) {
            let random = random.nth(step.into()).nth(index);
            let candidates = rules.get(&module.symbol).map_or(&[][..], Vec::as_slice);
            match writer.choose(candidates, parameters, random)? {
                Some((author, rule)) => {
                    writer.write(&rule.successor, Some(*author), parameters, random.nth(0))?;
                }
                None => writer.keep(module, parameters),
            }
            if writer.word.modules.len() + writer.word.parameters.len() > MAX_WORD {
                let fault =
                    format!("at step {step} the word passes {MAX_WORD} symbols and numbers");
                return Err(writer.word.too_large(&fault, |_| true));
            }
            if writer.work > MAX_WORK {
                let fault = format!("at step {step} the rewriting passes {MAX_WORK} operations");
                return Err(word.too_large(&fault, |_| true));
            }
        }
    }
    Ok(writer.word)
}

#[derive(Default)]
struct Writer {
    word: Word,
    work: usize,
    stack: Vec<f64>,
}

impl Writer {
    fn value(
        &mut self,
        formula: &Formula,
        author: Author,
        parameters: &[f64],
        random: Random,
    ) -> Result<f64, Problem> {
        self.work += formula.steps.len();
        let value = evaluate(&formula.steps, parameters, random, &mut self.stack);
        if ANY.contains(&value) {
            return Ok(value);
        }
        let message = format!("this comes to {value:e}, and must be a number within ±1e9");
        Err(blame(Problem::new(message).at_bytes(Some(formula.bytes.clone())), author))
    }

    /// The first rule that matches or, if that has a weight, one of the weighted rules that do.
    fn choose<'a>(
        &mut self,
        rules: &'a [(u32, Rule)],
        parameters: &[f64],
        random: Random,
    ) -> Result<Option<&'a (u32, Rule)>, Problem> {
        let (mut chosen, mut total) = (None, 0.0);
        self.work += rules.len();
        for entry @ (index, rule) in rules.iter().filter(|(_, rule)| rule.arity == parameters.len())
        {
            let random = random.nth(u64::from(*index) + 1);
            let mut value = |formula: &Option<Formula>, key| {
                let value =
                    |formula| self.value(formula, Some(*index), parameters, random.nth(key));
                formula.as_ref().map(value).transpose()
            };
            if value(&rule.condition, 0)? == Some(0.0) {
                continue;
            }
            match value(&rule.weight, 1)? {
                None if chosen.is_none() => return Ok(Some(entry)),
                Some(weight) if weight > 0.0 => {
                    total += weight;
                    if f64::from(random.nth(2).unit()) * total < weight {
                        chosen = Some(entry);
                    }
                }
                _ => {}
            }
        }
        Ok(chosen)
    }

    fn keep(&mut self, module: Module, parameters: &[f64]) {
        self.work += 1;
        self.word.modules.push(module);
        self.word.parameters.extend_from_slice(parameters);
    }

    fn write(
        &mut self,
        templates: &[Template],
        author: Author,
        parameters: &[f64],
        random: Random,
    ) -> Result<(), Problem> {
        for Template { symbol, arguments } in templates {
            for formula in arguments {
                let random = random.nth(formula.bytes.start as u64);
                let value = self.value(formula, author, parameters, random)?;
                self.word.parameters.push(value);
            }
            self.keep(Module { symbol: *symbol, arity: arguments.len() as u8, author }, &[]);
        }
        Ok(())
    }
}
