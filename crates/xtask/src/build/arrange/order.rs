//! The order of the functions: the most called first, for their short indices, and then the alike together.

use std::cmp::Reverse;
use std::collections::{HashMap, VecDeque};
use std::convert::Infallible;

use anyhow::Result;
use wasm_encoder::reencode::{self, Reencode};
use wasm_encoder::{CodeSection, FunctionSection};
use wasmparser::{
    CodeSectionReader, FunctionBody, FunctionSectionReader, Operator, Parser, Payload, TypeRef,
};

/// An index below this takes one byte.
const SHORT_INDICES: usize = 128;
/// Functions are alike as far as they share phrases: runs of this many bytes.
const PHRASE_BYTES: usize = 8;
/// A phrase that more functions have is within reach wherever they are.
const MOST_USERS: usize = 40;
/// How far back a repeat is counted on.
const WINDOW_BYTES: usize = 24_000;

pub fn reorderer(module: &[u8]) -> Result<Reorderer> {
    let (mut imported, mut bodies) = (0, Vec::new());
    for payload in Parser::new(0).parse_all(module) {
        match payload? {
            Payload::ImportSection(section) => {
                for import in section.into_imports() {
                    imported += usize::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::CodeSectionEntry(body) => bodies.push(body),
            _ => {}
        }
    }
    let mut order = most_called_first(&bodies, imported)?;
    let others = order.split_off(SHORT_INDICES.saturating_sub(imported).min(order.len()));
    order.extend(alike_together(others, &bodies));

    let mut new_indices = Vec::from_iter(0..(imported + order.len()) as u32);
    for (position, function) in order.iter().enumerate() {
        new_indices[imported + function] = (imported + position) as u32;
    }
    Ok(Reorderer { order, new_indices })
}

fn most_called_first(bodies: &[FunctionBody<'_>], imported: usize) -> Result<Vec<usize>> {
    let mut calls = vec![0; imported + bodies.len()];
    for body in bodies {
        for operator in body.get_operators_reader()? {
            if let Operator::Call { function_index } = operator? {
                calls[function_index as usize] += 1;
            }
        }
    }
    let mut functions = Vec::from_iter(0..bodies.len());
    functions.sort_by_key(|function| Reverse(calls[imported + function]));
    Ok(functions)
}

/// Takes next, each time, the function that has the most phrases within reach for its size.
fn alike_together(mut left: Vec<usize>, bodies: &[FunctionBody<'_>]) -> Vec<usize> {
    let sizes: Vec<_> = bodies.iter().map(|body| body.as_bytes().len()).collect();
    // Less than the size itself, so that large functions are not all left for the end.
    let weights: Vec<_> = sizes
        .iter()
        .map(|size| (*size as f64 + 20.0).powf(0.7))
        .collect();
    let mut window = Window::new(bodies);
    let (mut order, mut recent, mut recent_bytes) = (Vec::new(), VecDeque::new(), 0);
    let likeness =
        |window: &Window, function: usize| f64::from(window.shared[function]) / weights[function];
    while let Some(best) = (0..left.len())
        .max_by(|a, b| likeness(&window, left[*a]).total_cmp(&likeness(&window, left[*b])))
    {
        let function = left.remove(best);
        order.push(function);
        recent.push_back(function);
        recent_bytes += sizes[function];
        window.count(function, 1);
        while recent_bytes - sizes[recent[0]] > WINDOW_BYTES {
            recent_bytes -= sizes[recent[0]];
            window.count(recent[0], -1);
            recent.pop_front();
        }
    }
    order
}

/// What each function has in common with those that were placed last.
struct Window {
    /// By function.
    phrases: Vec<Vec<usize>>,
    /// By phrase: the functions that have it.
    users: Vec<Vec<usize>>,
    /// By phrase: how many of its users are in the window.
    holders: Vec<i32>,
    /// By function: how many of its phrases are in the window.
    shared: Vec<i32>,
}

impl Window {
    fn new(bodies: &[FunctionBody<'_>]) -> Self {
        let mut by_phrase = HashMap::<_, Vec<_>>::new();
        for (function, body) in bodies.iter().enumerate() {
            for phrase in body.as_bytes().windows(PHRASE_BYTES) {
                let users = by_phrase.entry(phrase).or_default();
                if users.last() != Some(&function) {
                    users.push(function);
                }
            }
        }
        let users: Vec<_> = by_phrase
            .into_values()
            .filter(|users| (2..=MOST_USERS).contains(&users.len()))
            .collect();
        let mut phrases = vec![Vec::new(); bodies.len()];
        for (phrase, users) in users.iter().enumerate() {
            users
                .iter()
                .for_each(|function| phrases[*function].push(phrase));
        }
        Self {
            phrases,
            holders: vec![0; users.len()],
            users,
            shared: vec![0; bodies.len()],
        }
    }

    /// `change` is 1 for a function that enters, and -1 for one that leaves.
    fn count(&mut self, function: usize, change: i32) {
        for &phrase in &self.phrases[function] {
            let was_absent = self.holders[phrase] == 0;
            self.holders[phrase] += change;
            if was_absent || self.holders[phrase] == 0 {
                self.users[phrase]
                    .iter()
                    .for_each(|user| self.shared[*user] += change);
            }
        }
    }
}

pub struct Reorderer {
    /// The module's own functions, counted from 0, in their new order.
    order: Vec<usize>,
    /// By old index, which counts the imports first.
    new_indices: Vec<u32>,
}

impl Reencode for Reorderer {
    type Error = Infallible;

    fn function_index(&mut self, index: u32) -> Result<u32, reencode::Error> {
        Ok(self.new_indices[index as usize])
    }

    fn parse_function_section(
        &mut self,
        output: &mut FunctionSection,
        section: FunctionSectionReader<'_>,
    ) -> Result<(), reencode::Error> {
        let types = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        for function in &self.order {
            output.function(types[*function]);
        }
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        output: &mut CodeSection,
        section: CodeSectionReader<'_>,
    ) -> Result<(), reencode::Error> {
        let bodies = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        self.order
            .clone()
            .into_iter()
            .try_for_each(|function| self.parse_function_body(output, bodies[function].clone()))
    }
}
