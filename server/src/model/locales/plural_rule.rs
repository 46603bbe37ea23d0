//! A catalogue's plural rule, which gettext writes as a C expression of `n`, such as `n == 1 ? 0 : 1`.

type Operator = (&'static str, fn(u64, u64) -> u64);

/// From the loosest to the tightest.
const PRECEDENCE: &[&[Operator]] = &[
    &[("||", |a, b| (a != 0 || b != 0).into())],
    &[("&&", |a, b| (a != 0 && b != 0).into())],
    &[("==", |a, b| (a == b).into()), ("!=", |a, b| (a != b).into())],
    &[
        ("<=", |a, b| (a <= b).into()),
        (">=", |a, b| (a >= b).into()),
        ("<", |a, b| (a < b).into()),
        (">", |a, b| (a > b).into()),
    ],
    &[("%", |a, b| a.checked_rem(b).unwrap_or(0))],
];

/// The number of the plural form for `n`, unless the rule is malformed.
pub(super) fn evaluate(rule: &str, n: u64) -> Option<u64> {
    let mut reader = Reader { rest: rule.trim(), n };
    reader.choice().filter(|_| reader.rest.is_empty())
}

struct Reader<'a> {
    rest: &'a str,
    n: u64,
}

impl Reader<'_> {
    fn take(&mut self, symbol: &str) -> Option<()> {
        self.rest = self.rest.strip_prefix(symbol)?.trim_start();
        Some(())
    }

    fn choice(&mut self) -> Option<u64> {
        let condition = self.operations(PRECEDENCE)?;
        if self.take("?").is_none() {
            return Some(condition);
        }
        let if_true = self.choice()?;
        self.take(":")?;
        let if_false = self.choice()?;
        Some(if condition != 0 { if_true } else { if_false })
    }

    fn operations(&mut self, levels: &[&[Operator]]) -> Option<u64> {
        let Some((operators, tighter)) = levels.split_first() else { return self.operand() };
        let mut value = self.operations(tighter)?;
        while let Some((_, apply)) = operators.iter().find(|(symbol, _)| self.take(symbol).is_some()) {
            value = apply(value, self.operations(tighter)?);
        }
        Some(value)
    }

    fn operand(&mut self) -> Option<u64> {
        if self.take("n").is_some() {
            return Some(self.n);
        }
        if self.take("(").is_some() {
            let value = self.choice()?;
            return self.take(")").map(|()| value);
        }
        let digits = self.rest.split(|c: char| !c.is_ascii_digit()).next()?;
        self.take(digits)?;
        digits.parse().ok()
    }
}
