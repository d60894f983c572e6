package expression_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"bide/internal/base/value"
)

// randomLiteral has up to 40 digits, mostly few. Zeros, fives and nines are frequent, since rounding turns on them.
func randomLiteral(random *rand.Rand) string {
	digits := func() string {
		var text strings.Builder
		for range 1 + random.IntN(1+random.IntN(20)) {
			text.WriteByte("0001234555678999"[random.IntN(16)])
		}
		return text.String()
	}
	literal := []string{"", "-"}[random.IntN(2)] + rat(digits()).RatString()
	if random.IntN(4) > 0 {
		literal += "." + digits()
	}
	if random.IntN(4) == 0 {
		literal += "e" + strconv.Itoa(random.IntN(41)-20)
	}
	return literal
}

// rat reads decimal digits. The exponent keeps SetString from seeing a base in a leading zero.
func rat(number any) *big.Rat {
	text := fmt.Sprint(number)
	if !strings.Contains(text, "e") {
		text += "e0"
	}
	r, _ := new(big.Rat).SetString(text)
	return r
}

func truncated(x *big.Rat) *big.Rat {
	return new(big.Rat).SetInt(new(big.Int).Quo(x.Num(), x.Denom()))
}

func floored(x *big.Rat) *big.Rat {
	return new(big.Rat).SetInt(new(big.Int).Div(x.Num(), x.Denom()))
}

// quotientOf is x / y if that ends within 100 digits, and else its first 16 digits or its whole part.
func quotientOf(x, y *big.Rat) *big.Rat {
	q := new(big.Rat).Quo(x, y)
	whole, fraction, _ := strings.Cut(new(big.Rat).Abs(q).FloatString(400), ".")
	if _, ends := q.FloatPrec(); ends && len(strings.Trim(whole+fraction, "0")) <= 100 {
		return q
	}
	point := len(strings.TrimLeft(whole+fraction, "0")) - len(fraction)
	return rat(q.FloatString(max(16-point, 0)))
}

func TestNumbersAgreeWithExactFractions(t *testing.T) {
	random := rand.New(rand.NewPCG(12, 3))
	for range 400 {
		first := randomLiteral(random)
		second := randomLiteral(random)
		places := random.IntN(12)
		x, y := rat(first), rat(second)
		sum := new(big.Rat).Add(x, y)
		wants := map[string]*big.Rat{
			`b.x`: x, first: x, `float(b.text)`: x, `fromJSON(toJSON(b.x))`: x, `float(string(b.x))`: x,
			`-b.x`: new(big.Rat).Neg(x), `abs(b.x)`: new(big.Rat).Abs(x),
			`b.x + b.y`: sum, `sum([b.x, b.y])`: sum, `median([b.x, b.y])`: quotientOf(sum, rat(2)),
			`b.x - b.y`: new(big.Rat).Sub(x, y), `b.x * b.y`: new(big.Rat).Mul(x, y), `b.x ** 2`: new(big.Rat).Mul(x, x),
			`int(b.x)`: truncated(x), `floor(b.x)`: floored(x), `-ceil(-b.x)`: floored(x),
			`round(b.x, b.places)`: rat(x.FloatString(places)), `float(format_number(b.x, b.places))`: rat(x.FloatString(places)),
			`b.x < b.y ? -1 : b.x == b.y ? 0 : 1`:                      rat(x.Cmp(y)),
			`b.text < string(b.y) ? -1 : b.text > string(b.y) ? 1 : 0`: rat(x.Cmp(y)),
		}
		if y.Sign() != 0 {
			times := truncated(new(big.Rat).Quo(x, y))
			wants[`b.x / b.y`] = quotientOf(x, y)
			wants[`b.y ** -1`] = quotientOf(rat(1), y)
			wants[`b.x % b.y`] = new(big.Rat).Sub(x, times.Mul(times, y))
		}
		body := fmt.Sprintf(`{"x": %s, "y": %s, "text": %q, "places": %d}`, first, second, first, places)
		s := withBody(must(value.Decode([]byte(body))))
		for src, want := range wants {
			got, err := evaluate(src, s)
			stored := must(value.Load(must(value.Encode(got))))
			if err != nil || stored != got || rat(stored).Cmp(want) != 0 {
				t.Fatalf("%s for %s: got %v, %v, stored as %v; want %s", src, body, got, err, stored, want.FloatString(60))
			}
		}
	}
}

func TestRootsAndLogarithmsAgreeWithPackageMath(t *testing.T) {
	random := rand.New(rand.NewPCG(12, 4))
	for i := range 200 {
		x := math.Pow(1+random.Float64(), float64(i*5-500)+0.5)
		s := withBody(must(value.Number(strconv.FormatFloat(x, 'e', -1, 64))))
		for src, want := range map[string]float64{`trigger.body ** 0.5`: math.Sqrt(x), `trigger.body ** -1.25`: math.Pow(x, -1.25), `log2(trigger.body)`: math.Log2(x)} {
			got, err := evaluate(src, s)
			if err != nil {
				t.Fatalf("%s for %v: %v", src, x, err)
			}
			if f, _ := rat(got).Float64(); math.Abs(f/want-1) > 1e-12 {
				t.Fatalf("%s for %v: got %v, want %v", src, x, got, want)
			}
		}
	}
}
