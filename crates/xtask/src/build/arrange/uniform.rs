//! Removes differences between functions that mean nothing: the numbers of locals, and hints at alignment.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::convert::Infallible;

use anyhow::Result;
use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, Function, MemArg};
use wasmparser::{FunctionBody, Operator, Parser, Payload};

pub struct Uniform {
    /// Of each function yet to come. Parameters are the first locals, and have to keep their numbers.
    parameter_counts: VecDeque<usize>,
}

impl Uniform {
    pub fn new(module: &[u8]) -> Result<Self> {
        let (mut by_type, mut parameter_counts) = (Vec::new(), VecDeque::new());
        for payload in Parser::new(0).parse_all(module) {
            match payload? {
                Payload::TypeSection(section) => {
                    for signature in section.into_iter_err_on_gc_types() {
                        by_type.push(signature?.params().len());
                    }
                }
                Payload::FunctionSection(section) => {
                    for type_index in section {
                        parameter_counts.push_back(by_type[type_index? as usize]);
                    }
                }
                _ => {}
            }
        }
        Ok(Self { parameter_counts })
    }
}

impl Reencode for Uniform {
    type Error = Infallible;

    fn mem_arg(&mut self, access: wasmparser::MemArg) -> Result<MemArg, Error> {
        Ok(MemArg {
            offset: access.offset,
            align: access.max_align.into(),
            memory_index: access.memory,
        })
    }

    fn parse_function_body(
        &mut self,
        output: &mut CodeSection,
        body: FunctionBody<'_>,
    ) -> Result<(), Error> {
        let parameters = self
            .parameter_counts
            .pop_front()
            .expect("each body has a signature");
        let mut locals = Vec::new();
        for group in body.get_locals_reader()? {
            let (count, value_type) = group?;
            for _ in 0..count {
                locals.push((parameters + locals.len(), self.val_type(value_type)?));
            }
        }
        let mut operators = body
            .get_operators_reader()?
            .into_iter()
            .collect::<Result<Vec<_>, _>>()?;
        let mut uses = vec![0; parameters + locals.len()];
        operators
            .iter_mut()
            .filter_map(local_of)
            .for_each(|local| uses[*local as usize] += 1);
        locals.sort_by_key(|(local, value_type)| (*value_type, Reverse(uses[*local])));

        let mut new_numbers = Vec::from_iter(0..uses.len() as u32);
        for (position, (local, _)) in locals.iter().enumerate() {
            new_numbers[*local] = (parameters + position) as u32;
        }
        operators
            .iter_mut()
            .filter_map(local_of)
            .for_each(|local| *local = new_numbers[*local as usize]);
        let mut function =
            Function::new_with_locals_types(locals.into_iter().map(|(_, value_type)| value_type));
        for operator in operators {
            function.instruction(&self.instruction(operator)?);
        }
        output.function(&function);
        Ok(())
    }
}

fn local_of<'a>(operator: &'a mut Operator<'_>) -> Option<&'a mut u32> {
    match operator {
        Operator::LocalGet { local_index }
        | Operator::LocalSet { local_index }
        | Operator::LocalTee { local_index } => Some(local_index),
        _ => None,
    }
}
