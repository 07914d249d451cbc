//! Decides whether one type can stand for another, and works out the type variables on the way.

use crate::Type;

/// Types can double in size with each macro, so the work on them is limited.
const MOST_STEPS: usize = 500_000;
const DEEPEST: usize = 150;

#[derive(Default)]
pub(super) struct Inference {
    variables: Vec<Option<Type>>,
    /// The earlier values of variables, to undo a failed attempt.
    trail: Vec<(usize, Option<Type>)>,
    steps: usize,
    depth: usize,
}

impl Inference {
    pub fn new_variable(&mut self) -> Type {
        self.variables.push(None);
        Type::Variable(self.variables.len() - 1)
    }

    /// If so, its answers mean nothing.
    pub fn is_exhausted(&self) -> bool {
        self.steps > MOST_STEPS
    }

    /// Whether each type fits its counterpart. Unless all do, no variable changes.
    pub fn all_fit(&mut self, given: &[Type], wanted: &[Type]) -> bool {
        self.trail.clear();
        let fit =
            given.len() == wanted.len() && given.iter().zip(wanted).all(|(a, b)| self.unify(a, b));
        while let Some((variable, earlier)) = self.trail.pop().filter(|_| !fit) {
            self.variables[variable] = earlier;
        }
        fit
    }

    pub fn fits(&mut self, given: &Type, wanted: &Type) -> bool {
        self.all_fit(std::slice::from_ref(given), std::slice::from_ref(wanted))
    }

    /// With its variables replaced by what is known of them. If `is_final`, the others become `dyn`.
    pub fn resolve(&mut self, ty: &Type, is_final: bool) -> Type {
        self.step(Type::Dyn, |this| match ty {
            Type::Variable(variable) => match this.variables[*variable].clone() {
                Some(known) => this.resolve(&known, is_final),
                None if is_final => Type::Dyn,
                None => ty.clone(),
            },
            Type::List(item) => Type::list(this.resolve(item, is_final)),
            Type::Optional(value) => Type::optional(this.resolve(value, is_final)),
            Type::Map(key, value) => {
                Type::map(this.resolve(key, is_final), this.resolve(value, is_final))
            }
            _ => ty.clone(),
        })
    }

    fn step<T>(&mut self, when_exhausted: T, work: impl FnOnce(&mut Self) -> T) -> T {
        self.steps += if self.depth > DEEPEST { MOST_STEPS } else { 1 };
        if self.is_exhausted() {
            self.steps = MOST_STEPS + 1;
            return when_exhausted;
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    fn unify(&mut self, left: &Type, right: &Type) -> bool {
        self.step(true, |this| match (left, right) {
            (_, Type::Variable(variable)) if this.bind(*variable, left) => true,
            (_, Type::Variable(variable)) if this.variables[*variable].is_some() => false,
            (Type::Variable(variable), _) => this.bind(*variable, right),
            (Type::Dyn, _) | (_, Type::Dyn) => true,
            (Type::Null, other) | (other, Type::Null) => matches!(
                other,
                Type::Null
                    | Type::Object(_)
                    | Type::Opaque(_)
                    | Type::Optional(_)
                    | Type::Duration
                    | Type::Timestamp
            ),
            (Type::List(left), Type::List(right))
            | (Type::Optional(left), Type::Optional(right)) => this.unify(left, right),
            (Type::Map(left_key, left), Type::Map(right_key, right)) => {
                this.unify(left_key, right_key) && this.unify(left, right)
            }
            _ => left == right,
        })
    }

    /// A variable that has a type already widens to suit both.
    fn bind(&mut self, variable: usize, ty: &Type) -> bool {
        let earlier = self.variables[variable].clone();
        if *ty == Type::Variable(variable) || earlier.as_ref() == Some(ty) {
            return true;
        }
        let widened = match &earlier {
            Some(known) if !self.unify(ty, known) => return false,
            Some(known) => wider(ty, known).clone(),
            None => ty.clone(),
        };
        if self.contains(&widened, variable) {
            return earlier.is_some();
        }
        self.trail
            .push((variable, self.variables[variable].replace(widened)));
        true
    }

    fn contains(&mut self, ty: &Type, wanted: usize) -> bool {
        self.step(true, |this| match ty {
            Type::Variable(variable) => {
                *variable == wanted
                    || this.variables[*variable]
                        .clone()
                        .is_some_and(|known| this.contains(&known, wanted))
            }
            Type::List(inner) | Type::Optional(inner) => this.contains(inner, wanted),
            Type::Map(key, value) => this.contains(key, wanted) || this.contains(value, wanted),
            _ => false,
        })
    }
}

/// Of two types that fit each other, the one that says less.
pub(super) fn wider<'a>(left: &'a Type, right: &'a Type) -> &'a Type {
    fn covers(left: &Type, right: &Type) -> bool {
        match (left, right) {
            (Type::Dyn | Type::Variable(_), _) => true,
            (Type::List(left), Type::List(right))
            | (Type::Optional(left), Type::Optional(right)) => covers(left, right),
            (Type::Map(left_key, left), Type::Map(right_key, right)) => {
                covers(left_key, right_key) && covers(left, right)
            }
            _ => left == right,
        }
    }
    if covers(left, right) { left } else { right }
}
