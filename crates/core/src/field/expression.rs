//! The syntax of field expressions.

use std::ops::Range;

use super::functions::Function;
use crate::param::{ANY, Param, Problem};

/// The deepest that brackets and signs may nest.
const MAX_NESTING: usize = 64;

/// The operator that `sign` stands for, and how tightly it binds.
fn operator(sign: char) -> Option<(Function, u8)> {
    match sign {
        '|' => Some((Function::Or, 1)),
        '+' => Some((Function::Add, 2)),
        '-' => Some((Function::Subtract, 2)),
        '*' => Some((Function::Multiply, 3)),
        _ => None,
    }
}

/// One step of an expression in postfix order, which a stack evaluates with no recursion.
#[derive(Debug)]
pub(super) enum Step<'a> {
    Number(f32),
    Name(&'a str),
    /// A function of this many of the values before it.
    Call(Function, usize),
}

/// The steps of `text`, each with the bytes that it came from.
pub(super) fn parse(text: &str) -> Result<Vec<(Step<'_>, Range<usize>)>, Problem> {
    let mut parser = Parser { text, at: 0, steps: Vec::new() };
    parser.expression(0, 0)?;
    match parser.peek() {
        None => Ok(parser.steps),
        Some(')') => Err(parser.fault("this `)` closes no bracket")),
        Some(_) => Err(parser.fault("expected one of `+`, `-`, `*` or `|`")),
    }
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    steps: Vec<(Step<'a>, Range<usize>)>,
}

impl<'a> Parser<'a> {
    /// Skips white space, and gives the next character.
    fn peek(&mut self) -> Option<char> {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest.chars().next()
    }

    fn fault(&mut self, message: &str) -> Problem {
        let length = self.peek().map_or(0, char::len_utf8);
        Problem::new(message).at_bytes(Some(self.at..self.at + length))
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = &self.text[self.at..];
        let taken = &rest[..rest.find(|c| !wanted(c)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    fn take(&mut self, wanted: &[char]) -> bool {
        let found = self.text[self.at..].starts_with(wanted);
        self.at += usize::from(found);
        found
    }

    fn close(&mut self, closer: char) -> Result<(), Problem> {
        self.peek();
        if self.take(&[closer]) {
            Ok(())
        } else {
            Err(self.fault(&format!("expected a closing {closer}")))
        }
    }

    /// Reads operands joined by operators that bind tighter than `outer`.
    fn expression(&mut self, outer: u8, depth: usize) -> Result<(), Problem> {
        self.operand(depth)?;
        while let Some((operator, binding)) =
            self.peek().and_then(operator).filter(|(_, b)| *b > outer)
        {
            let sign = self.at..self.at + 1;
            self.at += 1;
            self.expression(binding, depth)?;
            self.steps.push((Step::Call(operator, 2), sign));
        }
        Ok(())
    }

    fn operand(&mut self, depth: usize) -> Result<(), Problem> {
        if depth > MAX_NESTING {
            return Err(self.fault(&format!("the expression nests more than {MAX_NESTING} deep")));
        }
        let (first, start) = (self.peek(), self.at);
        let step = match first {
            Some('(') => {
                self.at += 1;
                self.expression(0, depth + 1)?;
                return self.close(')');
            }
            Some('-') => {
                self.at += 1;
                self.steps.push((Step::Number(-1.0), start..self.at));
                self.operand(depth + 1)?;
                Step::Call(Function::Multiply, 2)
            }
            Some('`') => {
                self.at += 1;
                let name = self.take_while(|c| c != '`');
                self.close('`')?;
                Step::Name(name)
            }
            Some('0'..='9' | '.') => Step::Number(self.number()?),
            Some(c) if c.is_alphabetic() || c == '_' => {
                let name = self.take_while(|c| c.is_alphanumeric() || c == '_');
                let bytes = start..self.at;
                let step = if self.peek() == Some('(') {
                    self.call(name, bytes.clone(), depth)?
                } else {
                    Step::Name(name)
                };
                self.steps.push((step, bytes));
                return Ok(());
            }
            _ => return Err(self.fault("expected a field's name, a number or `(`")),
        };
        self.steps.push((step, start..self.at));
        Ok(())
    }

    /// Reads the bracketed operands of the function whose name is at `bytes`.
    fn call(&mut self, name: &str, bytes: Range<usize>, depth: usize) -> Result<Step<'a>, Problem> {
        let function = Function::named(name).map_err(|problem| problem.at_bytes(Some(bytes)))?;
        let mut operands = 0;
        while self.take(if operands == 0 { &['('] } else { &[','] }) {
            self.expression(0, depth + 1)?;
            operands += 1;
        }
        self.close(')').map(|()| Step::Call(function, operands))
    }

    fn number(&mut self) -> Result<f32, Problem> {
        let start = self.at;
        self.take_while(|c| c.is_ascii_digit() || c == '.');
        if self.take(&['e', 'E']) {
            self.take(&['+', '-']);
        }
        self.take_while(char::is_alphanumeric);
        let digits = &self.text[start..self.at];
        let number =
            digits.parse::<f32>().map_err(|_| Problem::new(format!("`{digits}` is not a number")));
        number
            .and_then(|n| n.check(&ANY).map(|()| n))
            .map_err(|problem| problem.at_bytes(Some(start..self.at)))
    }
}
