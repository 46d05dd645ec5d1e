//! The text of a rule: `A(x, y) : condition -> successor : weight`.

use std::ops::Range;

use super::arithmetic::{FUNCTIONS, NEGATE, NOT, OPERATORS, POWER, Step};
use crate::Problem;
use crate::param::Named;

/// The deepest that brackets and signs may nest in a formula.
const MAX_NESTING: usize = 64;
/// The most parameters of one module.
const MAX_PARAMETERS: usize = 16;
const ARROWS: [&str; 3] = ["-->", "->", "→"];

/// Arithmetic, and the bytes that it was written in.
pub(super) struct Formula {
    pub steps: Vec<Step>,
    pub bytes: Range<usize>,
}

/// A module as a rule writes it.
pub(super) struct Template {
    pub symbol: char,
    pub arguments: Vec<Formula>,
}

pub(super) struct Rule {
    pub symbol: char,
    /// It rewrites only modules with this many parameters.
    pub arity: usize,
    pub condition: Option<Formula>,
    pub successor: Vec<Template>,
    /// Its chance among the weighted rules that match.
    pub weight: Option<Formula>,
}

pub(super) fn axiom(text: &str, constants: &Named<f64>) -> Result<Vec<Template>, Problem> {
    let mut parser = Parser { text, at: 0, constants, parameters: Vec::new() };
    let modules = parser.modules()?;
    parser.end().map(|()| modules)
}

pub(super) fn rule(text: &str, constants: &Named<f64>) -> Result<Rule, Problem> {
    let mut parser = Parser { text, at: 0, constants, parameters: Vec::new() };
    let symbol = parser.predecessor()?;
    let conditional = parser.take(":") && !parser.take("*");
    let condition = conditional.then(|| parser.formula()).transpose()?;
    if !ARROWS.iter().any(|arrow| parser.take(arrow)) {
        let help = match parser.peek() {
            Some('<' | '>') => "a rule cannot look at a module's neighbours",
            _ => "a rule rewrites one symbol, as in `A(x) : x > 1 -> F[+A(x / 2)]`",
        };
        return Err(parser.fault("expected `->`").with_help(help));
    }
    let successor = parser.modules()?;
    let weight = parser.take(":").then(|| parser.formula()).transpose()?;
    parser.end()?;
    Ok(Rule { symbol, arity: parser.parameters.len(), condition, successor, weight })
}

/// The symbol that a typeset one stands for, so that rules can be pasted from a book.
fn typed(symbol: char) -> char {
    match symbol {
        '−' | '–' => '-',
        '∧' => '^',
        '∗' => '*',
        other => other,
    }
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    constants: &'a Named<f64>,
    parameters: Vec<&'a str>,
}

impl<'a> Parser<'a> {
    /// Skips white space, and gives what is left.
    fn rest(&mut self) -> &'a str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest
    }

    fn peek(&mut self) -> Option<char> {
        self.rest().chars().next().map(typed)
    }

    /// The bytes of the next character.
    fn next_bytes(&mut self) -> Range<usize> {
        let length = self.rest().chars().next().map_or(0, char::len_utf8);
        self.at..self.at + length
    }

    /// Where `word` ends, if it comes next.
    fn end_of(&mut self, word: &str) -> Option<usize> {
        let (mut found, mut end) = (self.rest().chars(), self.at);
        for wanted in word.chars() {
            end += found.next().filter(|&next| typed(next) == wanted)?.len_utf8();
        }
        Some(end)
    }

    fn take(&mut self, word: &str) -> bool {
        self.end_of(word).map(|end| self.at = end).is_some()
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = &self.text[self.at..];
        let taken = &rest[..rest.find(|c| !wanted(c)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    fn fault(&mut self, message: impl Into<String>) -> Problem {
        Problem::new(message).at_bytes(Some(self.next_bytes()))
    }

    fn expect(&mut self, word: &str) -> Result<(), Problem> {
        if self.take(word) { Ok(()) } else { Err(self.fault(format!("expected `{word}`"))) }
    }

    fn end(&mut self) -> Result<(), Problem> {
        self.peek().map_or(Ok(()), |stray| Err(self.fault(format!("unexpected `{stray}`"))))
    }

    fn symbol(&mut self) -> Result<char, Problem> {
        let symbol = self.peek().filter(|&symbol| !"(),:".contains(symbol));
        let symbol = symbol.ok_or_else(|| self.fault("expected a symbol, such as `F`"))?;
        self.at = self.next_bytes().end;
        Ok(symbol)
    }

    fn name(&mut self) -> Option<&'a str> {
        self.peek().filter(|&first| first.is_alphabetic() || first == '_')?;
        Some(self.take_while(|c| c.is_alphanumeric() || c == '_'))
    }

    /// Reads a list in round brackets, if one comes next.
    fn list<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T, Problem>,
    ) -> Result<Vec<T>, Problem> {
        let mut items = Vec::new();
        while self.take(if items.is_empty() { "(" } else { "," }) {
            if items.len() == MAX_PARAMETERS {
                return Err(self.fault(format!("a module has at most {MAX_PARAMETERS} parameters")));
            }
            items.push(item(self)?);
        }
        if items.is_empty() { Ok(items) } else { self.expect(")").map(|()| items) }
    }

    fn predecessor(&mut self) -> Result<char, Problem> {
        if matches!(self.peek(), Some('[' | ']' | '{' | '}')) {
            return Err(self.fault("a bracket cannot be rewritten"));
        }
        let symbol = self.symbol()?;
        self.list(|parser| {
            let repeated = parser.fault("this parameter is named twice");
            let name = parser.name().ok_or_else(|| parser.fault("expected a parameter's name"))?;
            if parser.parameters.contains(&name) {
                return Err(repeated);
            }
            parser.parameters.push(name);
            Ok(())
        })?;
        Ok(symbol)
    }

    /// Reads modules up to the end or a `:`. Their brackets must balance.
    fn modules(&mut self) -> Result<Vec<Template>, Problem> {
        let (mut modules, mut open) = (Vec::new(), Vec::new());
        while self.peek().is_some_and(|next| next != ':') {
            let bytes = self.next_bytes();
            let symbol = self.symbol()?;
            match symbol {
                '[' => open.push((']', bytes)),
                '{' => open.push(('}', bytes)),
                ']' | '}' if open.pop().is_none_or(|(closer, _)| closer != symbol) => {
                    let message = format!("this `{symbol}` closes no bracket");
                    return Err(Problem::new(message).at_bytes(Some(bytes)));
                }
                _ => {}
            }
            modules.push(Template { symbol, arguments: self.list(Self::formula)? });
        }
        match open.pop() {
            Some((closer, bytes)) => {
                Err(Problem::new(format!("this bracket has no `{closer}`")).at_bytes(Some(bytes)))
            }
            None => Ok(modules),
        }
    }

    fn formula(&mut self) -> Result<Formula, Problem> {
        let (mut steps, start) = (Vec::new(), self.next_bytes().start);
        self.expression(&mut steps, 0, 0)?;
        Ok(Formula { steps, bytes: start..self.text[..self.at].trim_end().len() })
    }

    /// Reads operands joined by operators that bind tighter than `outer`.
    fn expression(
        &mut self,
        steps: &mut Vec<Step>,
        outer: u8,
        depth: usize,
    ) -> Result<(), Problem> {
        self.operand(steps, depth)?;
        while !ARROWS.iter().any(|arrow| self.end_of(arrow).is_some()) {
            let next = OPERATORS.iter().find(|(sign, ..)| self.end_of(sign).is_some());
            let Some(&(sign, binding, function)) = next.filter(|next| next.1 > outer) else {
                break;
            };
            self.take(sign);
            self.expression(steps, binding - u8::from(binding == POWER), depth + 1)?;
            steps.push(Step::Binary(function));
        }
        Ok(())
    }

    fn operand(&mut self, steps: &mut Vec<Step>, depth: usize) -> Result<(), Problem> {
        if depth > MAX_NESTING {
            return Err(self.fault(format!("the formula nests more than {MAX_NESTING} deep")));
        }
        let start = self.next_bytes().start;
        let step = if self.take("(") {
            self.expression(steps, 0, depth + 1)?;
            return self.expect(")");
        } else if self.take("+") {
            return self.operand(steps, depth + 1);
        } else if let Some((_, step)) =
            [("-", NEGATE), ("!", NOT)].into_iter().find(|(sign, _)| self.take(sign))
        {
            self.expression(steps, POWER - 1, depth + 1)?;
            step
        } else if let Some(name) = self.name() {
            let bytes = start..self.at;
            let called = self.take("(");
            let step = self.meaning(name, called).map_err(|fault| fault.at_bytes(Some(bytes)))?;
            if called {
                self.expression(steps, 0, depth + 1)?;
                if !matches!(step, Step::Unary(_)) {
                    self.expect(",")?;
                    self.expression(steps, 0, depth + 1)?;
                }
                self.expect(")")?;
            }
            step
        } else {
            Step::Number(self.number()?)
        };
        steps.push(step);
        Ok(())
    }

    fn meaning(&self, name: &str, called: bool) -> Result<Step, Problem> {
        if called {
            let found = FUNCTIONS.iter().find(|(known, _)| *known == name).map(|found| found.1);
            return found.ok_or_else(|| Problem::unknown("function", name, FUNCTIONS.map(|f| f.0)));
        }
        let parameter = self.parameters.iter().position(|known| *known == name);
        let constant = || self.constants.get(name).copied().map(Step::Number);
        parameter.map(Step::Parameter).or_else(constant).ok_or_else(|| {
            let known = self.parameters.iter().copied().chain(self.constants.names());
            Problem::unknown("parameter or constant", name, known)
        })
    }

    fn number(&mut self) -> Result<f64, Problem> {
        let start = self.at;
        if self.take_while(|c| c.is_ascii_digit() || c == '.').is_empty() {
            return Err(self.fault("expected a number, a name or `(`"));
        }
        if self.text[self.at..].starts_with(['e', 'E']) {
            self.at += 1;
            self.at += usize::from(self.text[self.at..].starts_with(['+', '-']));
        }
        self.take_while(char::is_alphanumeric);
        let digits = &self.text[start..self.at];
        digits.parse().map_err(|_| {
            Problem::new(format!("`{digits}` is not a number")).at_bytes(Some(start..self.at))
        })
    }
}
