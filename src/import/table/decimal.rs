//! Numbers by their digits. A float cannot tell long ids apart, or hold a Unix time to better than 0.2 µs.

/// The number `digits` × 10^`exponent`. The digits end in no zero, so equal numbers are equal here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Decimal {
    digits: i128,
    exponent: i32,
}

/// Digits that leave room in an `i128` for a product with the 17 of a float.
const FACTOR_DIGITS: u32 = 21;

impl Decimal {
    /// A finite number as Rust spells it, unless it has over 38 significant digits.
    pub fn parse(text: &str) -> Option<Self> {
        let (number, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let unsigned = number.strip_prefix(['+', '-']).unwrap_or(number);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let (mut digits, mut zeros) = (0i128, 0);
        for sign in whole.chars().chain(fraction.chars()) {
            zeros += u32::from(digits != 0);
            if let digit @ 1.. = sign.to_digit(10)? {
                digits = digits.checked_mul(10i128.checked_pow(zeros)?)?.checked_add(digit.into())?;
                zeros = 0;
            }
        }
        let shift = i32::try_from(i64::from(zeros) - fraction.len() as i64).ok()?;
        let exponent = i32::from(exponent.parse::<i16>().ok()?).checked_add(shift)?;
        (whole.len() + fraction.len() > 0).then_some(Self {
            digits: if number.starts_with('-') { -digits } else { digits },
            exponent: if digits == 0 { 0 } else { exponent },
        })
    }

    /// The fewest digits that read back as a finite `number`.
    pub fn of(number: f64) -> Self {
        Self::parse(&format!("{number:e}")).unwrap_or(Self { digits: 0, exponent: 0 })
    }

    /// Its product with a float's digits, in whole units of 10^`unit`. It saturates.
    pub fn times(self, factor: Self, unit: i32) -> i128 {
        let excess =
            self.digits.unsigned_abs().checked_ilog10().unwrap_or(0).saturating_sub(FACTOR_DIGITS - 1);
        let product = (self.digits / 10i128.pow(excess)).saturating_mul(factor.digits);
        let shift = self.exponent.saturating_add(excess as i32 + factor.exponent - unit);
        let power = 10i128.saturating_pow(shift.unsigned_abs());
        if shift < 0 { product / power } else { product.saturating_mul(power) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_values_are_equal_however_they_are_spelled() {
        for text in ["2120", "2120.00", "+02120.", "2.12e3", "212000E-2"] {
            assert_eq!(Decimal::parse(text), Some(Decimal::of(2120.0)), "{text}");
        }
        assert_eq!(Decimal::parse("-0.0"), Decimal::parse("0"));
        assert_ne!(Decimal::parse("9007199254740993"), Decimal::parse("9007199254740992"));
        assert_eq!(["", ".", "e5", "1e", "inf", "1-2"].map(Decimal::parse), [None; 6]);
    }

    #[test]
    fn a_product_keeps_every_digit() {
        let nanoseconds = Decimal::parse("-1403636579763555584").unwrap();
        assert_eq!(nanoseconds.times(Decimal::of(1e-9), -12), -1403636579763555584000);
    }
}
