//! Expressions against what real API servers made of them.

use kubefit_api::{Release, Releases};
use kubefit_cel::{Environment, Failure, Inputs, Program, Server, Shape, Type, Value};

const MINORS: [u8; 7] = [25, 29, 30, 31, 32, 33, 34];

/// How the expressions start that may be left undecided.
const UNDECIDED: [&str; 3] = ["self.l[dyn(0.0)]", "self.l.join()", "'%s'.format([self.m])"];

fn subject() -> (Shape, Value) {
    let text = || Shape::sized(Type::String, 40);
    let texts = |texts: &[&str]| {
        texts
            .iter()
            .map(|text| Value::from(*text))
            .collect::<Vec<_>>()
    };
    let named = || Shape::object(vec![("name".into(), text()), ("missing".into(), text())]);
    let name = |name: &str| Value::map(vec![("name".into(), name.into())]);
    let formatted = |text, format| Value::from_formatted(text, format).unwrap();
    let fields = [
        ("b", Type::Bool.into(), true.into()),
        ("i", Type::Int.into(), 3.into()),
        ("d", Type::Double.into(), Value::Double(1.5)),
        ("s", text(), "héllo".into()),
        ("any", Type::Dyn.into(), "50%".into()),
        (
            "l",
            Shape::list(text(), 5),
            Value::list(texts(&["b", "a", "b"])),
        ),
        (
            "numbers",
            Shape::list(Type::Int.into(), 5),
            Value::list(vec![3.into(), 1.into(), 2.into()]),
        ),
        (
            "set",
            Shape::list(text(), 5),
            Value::keyed_list(texts(&["x", "y"]), Vec::new()),
        ),
        (
            "m",
            Shape::map(0, text(), 5),
            Value::map(vec![("a".into(), "x".into()), ("b".into(), "y".into())]),
        ),
        ("o", named(), name("x")),
        (
            "objects",
            Shape::list(named(), 5),
            Value::list(vec![name("q"), name("p")]),
        ),
        (
            "t",
            Type::Timestamp.into(),
            formatted("2024-02-29T13:04:05.678Z", "date-time"),
        ),
        ("wait", Type::Duration.into(), formatted("90m", "duration")),
        ("bytes", Type::Bytes.into(), formatted("aGk=", "byte")),
        ("max-age", Type::Int.into(), 1.into()),
        ("namespace", text(), "n".into()),
    ];
    let (shapes, values) = fields
        .into_iter()
        .map(|(name, shape, value)| ((name.into(), shape), (name.into(), value)))
        .unzip();
    (Shape::object(shapes), Value::map(values))
}

/// A letter of the table, or `?` if it cannot be decided.
fn outcome(source: &str, minor: u8) -> char {
    let (shape, value) = subject();
    let server = Server(&|releases: Releases| releases.contains(Release::new(minor)));
    let environment = Environment {
        variables: &[("self", shape.clone())],
        server: Some(server),
        extension: None,
    };
    let program = match Program::compile(source, environment) {
        Ok(program) if *program.result_type() == Type::Bool => program,
        Err(error) if error.is_undecided => return '?',
        _ => return 'c',
    };
    if program.estimated_cost(&shape, server) > 10_000_000 {
        return '$';
    }
    let inputs = Inputs {
        variable: &|name| (name == "self").then(|| Ok(value.clone())),
        server,
    };
    match program.evaluate(inputs, &mut 10_000_000) {
        Ok(Value::Bool(true)) => 't',
        Ok(_) => 'f',
        Err(Failure::Error(_)) => 'e',
        Err(Failure::Undecidable(_)) => '?',
    }
}

#[test]
fn agrees_with_real_servers() {
    let mut differences = Vec::new();
    for line in include_str!("expressions.txt")
        .lines()
        .filter(|line| !line.starts_with('#'))
    {
        let (expected, source) = line.split_once(' ').unwrap();
        let found: String = MINORS.iter().map(|minor| outcome(source, *minor)).collect();
        let agrees = |(own, server)| {
            own == server || (own == '?' && UNDECIDED.iter().any(|it| source.starts_with(it)))
        };
        if !found.chars().zip(expected.chars()).all(agrees) {
            differences.push(format!("{found} for {line}"));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn gives_up_on_what_is_too_deep_or_too_much_work() {
    let nested = |open: &str, inside: &str, close: &str, depth| {
        open.repeat(depth) + inside + &close.repeat(depth)
    };
    for source in [
        nested("(", "true", ")", 20_000),
        nested("[", "1", "]", 20_000),
        nested("", "1", " + 1", 20_000) + " > 0",
        nested("", "self.any", ".a", 20_000) + " > 0",
        nested("true ? true : ", "true", "", 5_000),
        nested("", "[1]", ".map(x, {x: x})", 40) + ".size() > 0",
        nested("", "self.t.getHours('Europe/Oslo') > 0", "", 0),
    ] {
        assert_eq!(outcome(&source, 34), '?', "{}", &source[..30]);
    }
    assert_eq!(outcome(&nested("true && ", "true", "", 10_000), 34), 't');
}

#[test]
fn evaluation_stops_at_its_budget() {
    let ten = "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]";
    for source in [
        format!(
            "{}true{}",
            format!("{ten}.all(x, ").repeat(12),
            ")".repeat(12)
        ),
        format!("['a']{}.size() > 0", ".map(x, x + x)".repeat(60)),
        format!("'a'{} == ''", ".replace('a', 'aaaaaaaaaa')".repeat(20)),
        "lists.range(9000000000000).size() > 0".to_owned(),
    ] {
        let program = Program::compile(
            &source,
            Environment {
                variables: &[],
                server: None,
                extension: None,
            },
        )
        .unwrap();
        let result = program.evaluate(
            Inputs {
                variable: &|_| None,
                server: Server(&|_| true),
            },
            &mut 100_000,
        );
        assert!(matches!(result, Err(Failure::Undecidable(_))), "{source}");
    }
}

#[test]
fn no_part_of_an_expression_panics() {
    let sources = include_str!("expressions.txt")
        .lines()
        .filter_map(|line| Some(line.split_once(' ')?.1));
    for source in sources.filter(|source| !source.is_ascii() || source.contains('\\')) {
        for (end, _) in source.char_indices() {
            for part in [&source[..end], &source[end..]] {
                let environment = Environment {
                    variables: &[],
                    server: None,
                    extension: None,
                };
                let span = Program::compile(part, environment)
                    .err()
                    .map_or(0..0, |error| error.span);
                assert!(part.get(span).is_some(), "{part}");
            }
        }
    }
}
