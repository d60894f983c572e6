package expression_test

import (
	"encoding/json"
	"strings"
	"testing"

	"bide/internal/base/expression"
)

func TestArithmeticIsDecimal(t *testing.T) {
	wantValues(t, map[string]string{
		`0.1 + 0.2 == 0.3`: `true`, `int(19.99 * 100)`: `1999`, `round(2.5 * 1.19, 2)`: `2.98`, `1.1 * 3`: `3.3`, `0.3 % 0.1`: `0`,
		`sum([0.1, 0.2, 0.7])`: `1`, `mean([0.1, 0.2])`: `0.15`, `median([0.4, 0.1, 9, 0.2])`: `0.3`, `[mean([]), median([])]`: `[0,0]`,
		`[ceil(0.0001), floor(-0.0001), ceil(-0.5), round(-0.004, 2), round(0.005, 2), round(-2.5)]`: `[1,-1,0,0,0.01,-3]`,
		`1.1 ** 2`: `1.21`, `0.5 ** -10`: `1024`, `0 ** 0`: `1`, `[2 ** 0.5, 1.21 ** 0.5, 8 ** (1 / 3), 0 ** 0.5]`: `[1.414213562373095,1.1,2,0]`,
		`[log2(1), log2(0.125), log2(2 ** 100), log2(10)]`: `[0,-3,100,3.321928094887362]`,
		`0.1 * 3 in [0.3]`: `true`, `keys(groupBy([0.1, 0.10], # * 3))`: `["0.3"]`, `1..0.1 * 30`: `[1,2,3]`,
		`uniq([0.3, 0.1 * 3, 1e21, 10 ** 21])`: `[0.3,1e+21]`, `type(0.5 + 0.5)`: `"int"`,
		`[duration("6m").Hours(), duration("20m").Hours(), duration("1100ms").Seconds() * 3]`: `[0.1,0.3333333333333333,3.3]`,
		`[duration("1h") * 1.1, duration("1h") / 8, duration("1s") / 3 * 3 < duration("1s")]`: `["1h6m","7m30s",true]`,
	})
}

func TestLiteralsAndConversionsKeepEveryDigit(t *testing.T) {
	wantValues(t, map[string]string{
		`"é" != "" ? 99999999999999.99 : 0`: `99999999999999.99`, `9007199254740993.0 == b.id`: `true`,
		`[-1234.567890123456789012, .5, 1_000.250, 1e-400, 1E3]`: `[-1234.567890123456789012,0.5,1000.25,1e-400,1000]`,
		`float(" 1234.567890123456789012 ")`:                     `1234.567890123456789012`, `float(b.id)`: `9007199254740993`,
		`int("9223372036854775808")`: `9223372036854775808`, `int(-99999999999999999999.9)`: `-99999999999999999999`,
		`abs(-0.10000000000000000001)`: `0.10000000000000000001`, `string(1e-7)`: `"0.0000001"`,
	})
}

func TestResultsAreExactUpToAHundredDigits(t *testing.T) {
	nines := strings.Repeat("9", 100)
	wantValues(t, map[string]string{
		`9223372036854775807 + 1`: `9223372036854775808`, `-9223372036854775808 / -1`: `9223372036854775808`, `2 ** 64 - 2 ** 64`: `0`,
		`b.huge % 97`: `52`, nines + ` * 1 - 0`: nines, `1 + 1e-99`: `1.` + strings.Repeat("0", 98) + `1`,
		`1 + 1e-100`: `1`, `round(reduce(1..360, #acc * 1.005, 1000), 2)`: `6022.58`, `round(1000 * 1.005 ** 360, 2)`: `6022.58`,
	})
	wantErrors(t, map[string]string{nines + ` * 9`: "limit of 100 digits"})
}

func TestAQuotientThatDoesNotEndHas16DigitsOrItsWholePart(t *testing.T) {
	wantValues(t, map[string]string{
		`2 / 3`: `0.6666666666666667`, `100 / 3`: `33.33333333333333`, `1e-20 / 3`: `3.333333333333333e-21`, `3 ** -1`: `0.3333333333333333`,
		`1e20 / 3`: `33333333333333333333`, `1234.567890123456789012 / 2`: `617.283945061728394506`,
		`1 / 2 ** 40 * 2 ** 40`: `1`, `5 ** -330 * 10 ** 330 == 2 ** 330`: `true`,
	})
}

func TestNumbersPastTheLimitsAreRefusedInArithmeticButStillCompare(t *testing.T) {
	for _, literal := range []string{"1e999999999", "1e-999999999", strings.Repeat("7", 1_000_000), "0." + strings.Repeat("7", 1_000_000)} {
		s := withBody(map[string]any{"n": json.Number(literal), "text": literal})
		for _, src := range []string{
			`b.n + 1`, `1 - b.n`, `b.n * 0`, `1 / b.n`, `b.n % 7`, `2 ** b.n`, `round(b.n, 2)`, `ceil(b.n)`, `int(b.n)`, `float(b.text)`,
			`sum([b.n])`, `mean([b.n])`, `log2(b.n)`, `format_number(b.n, 2)`, `duration("1h") * b.n`,
		} {
			_, err := evaluate(src, s)
			wantError(t, src, err, "past the limit for arithmetic")
		}
		if holds, err := evaluate(`b.n > 0 and b.text > "0"`, s); holds != true {
			t.Errorf("%.20s: got %v, %v", literal, holds, err)
		}
	}
	wantErrors(t, map[string]string{`1e999999999`: "too large", `9 ** 999999999`: "past the limit", `1.5 ** 1e300`: "past the limit", `round(1.5, 101)`: "0 to 100"})
}

var runawayArithmetic = []string{
	`count(1..1000000, # / 7 * 1.19 < 0)`,
	`count(1..1000000, 1.0000001 ** # < 0)`,
	`count(1..1000000, # ** 0.3 < 0)`,
	`count(1..1000000, log2(#) < 0)`,
	`count(1..1000000, round(# + 0.5, 100) < 0)`,
	`let x = float("0." + repeat("7", 1000)); count(1..1000000, x * x / x % x < 0)`,
	`let x = float("1e1000"); let y = float("7e-1000"); count(1..1000000, x % y < 0)`,
	`let x = float("1." + repeat("0", 990) + "7"); count(1..1000000, x ** 1e300 < 0)`,
	`let x = float("0." + repeat("7", 1000)); count(1..1000000, x ** x + log2(x) < -9)`,
	`count(1..1000000, 7 ** -300 < 0)`,
	`count(1..1000000, "Mon, 1 Mar 2027 04:00:00 EST" < "Mon, 1 Mar 2027 04:00:00 CET")`,
}

func TestDecimalWorkCountsAgainstTheBudget(t *testing.T) {
	for _, src := range runawayArithmetic {
		wantError(t, src, must(expression.Compile(src)).RunOnShortBudget(order), "the limit allows")
	}
	if _, err := evaluate(`1..50000 | map(round(# / 7 * 1.19, 2)) | sort("desc") | sum()`, order); err != nil {
		t.Error(err)
	}
}

// BenchmarkRunawayArithmetic should take about as long for each expression: a tenth of the budget is 0.15 s.
func BenchmarkRunawayArithmetic(b *testing.B) {
	for _, src := range runawayArithmetic {
		e := must(expression.Compile(src))
		b.Run(src, func(b *testing.B) {
			for b.Loop() {
				_ = e.RunOnShortBudget(order)
			}
		})
	}
}

func TestFormatNumberWritesExactlyThatManyPlaces(t *testing.T) {
	wantValues(t, map[string]string{
		`map([12.5, 7, 0, 2.675, -0.001, 0.999, 1e-9, 1e21], format_number(#, 2))`: `["12.50","7.00","0.00","2.68","0.00","1.00","0.00","1000000000000000000000.00"]`,
		`format_number(-2.5, 0)`: `"-3"`,
	})
}

func TestTextsThatAreNumbersAreOrderedAsNumbers(t *testing.T) {
	wantValues(t, map[string]string{
		`["99.00" < "100.00", "-5" < "-10", "1.0" >= "1", "1.0" > "1", "1.0" == "1", "9" < "10a"]`: `[true,false,true,false,false,false]`,
		`"9007199254740993" > "9007199254740992.9"`:                                                `true`,
		`sort(["10.00", null, "9.00", "9"])`:                                                       `["9.00","9","10.00",null]`,
		`[min("10", ["9", "100"]), max(["9.00", "10.00"])]`:                                        `["9","10.00"]`,
		`sortBy([{p: "9"}, {p: "10"}], .p, "desc")`:                                                `[{"p":"10"},{"p":"9"}]`,
	})
	wantErrors(t, map[string]string{`"50000" > 1000`: "cannot order text against a number", `max(["1", "2", 3])`: "cannot order", `sort([3, "1"])`: "cannot order"})
}

func TestAListOfNumbersAndOtherTextHasOneOrder(t *testing.T) {
	for _, list := range []string{`["9", "10", "1a"]`, `["10", "1a", "9"]`, `["1a", "9", "10"]`, `["9", "1a", "10"]`} {
		wantValues(t, map[string]string{`let l = ` + list + `; [sort(l), min(l), max(l)]`: `[["10","1a","9"],"10","9"]`})
	}
}

func TestTextsThatAreTimesWithOffsetsAreOrderedAsInstants(t *testing.T) {
	wantValues(t, map[string]string{
		`"2027-03-01T10:00:00+02:00" < "2027-03-01T09:00:00Z"`:                        `true`,
		`"2027-03-01T09:00:00Z" < "2027-03-01T09:00:00.5Z"`:                           `true`,
		`max("Mon, 01 Mar 2027 04:30:00 EST", "20270301T090000Z")`:                    `"Mon, 01 Mar 2027 04:30:00 EST"`,
		`sort(["2027-03-01T09:00:00Z", "2027-03-01 10:00 +02:00"])`:                   `["2027-03-01 10:00 +02:00","2027-03-01T09:00:00Z"]`,
		`"2027-03-01T23:30:00Z" < "2027-03-02"`:                                       `true`,
		`sort(["3 Mar 2027", "10 Mar 2027", now(), 1803891599]) | map(date(#).Day())`: `[1,1,3,10]`,
	})
}

func TestALayoutThatEndsInALiteralZReadsAndWritesUTC(t *testing.T) {
	wantValues(t, map[string]string{
		`format_time(now(), "2006-01-02T15:04:05Z")`: `"2027-03-01T09:00:00Z"`, `now().Format("20060102T150405.000Z")`: `"20270301T090000.000Z"`,
		`format_time(now(), "15:04Z", "Asia/Tokyo")`: `"09:00Z"`, `format_time(now(), "Mon, 02 Jan 2006 15:04:05 GMT")`: `"Mon, 01 Mar 2027 09:00:00 GMT"`,
		`date("2027-03-01T09:00Z", "2006-01-02T15:04Z", "Asia/Tokyo")`: `"2027-03-01T09:00:00Z"`, `date("1.3.2027 09:00 UTC", "2.1.2006 15:04 UTC").Hour()`: `10`,
		`[format_time(now(), "15:04 MEZ"), format_time(now(), "15:04Z07:00")]`: `["10:00 MEZ","10:00+01:00"]`,
	})
}

func TestUnixTimesAreReadWhereverATimeIsTaken(t *testing.T) {
	for _, n := range []string{`1803891600`, `1803891600000`, `"1803891600"`, `"1803891600000"`} {
		wantValues(t, map[string]string{
			`let n = ` + n + `; [date(n), date_add(n, "1d"), n + duration("1h"), format_time(n, "15:04"), n.Hour()]`: `["2027-03-01T09:00:00Z","2027-03-02T09:00:00Z","2027-03-01T10:00:00Z","10:00",10]`,
			`let n = ` + n + `; [n == now(), n <= now(), now() < n, now().Before(n), (now() - n).Seconds()]`:         `[true,true,false,false,0]`,
		})
	}
	for _, src := range []string{`date(46447)`, `date("20270301")`, `date(0)`, `date_add(b.n, "1d")`, `format_time(b.n, "2006")`, `b.n < now()`, `now() - 3600`} {
		wantErrors(t, map[string]string{src: "from 1990 to 2200"})
	}
	wantValues(t, map[string]string{
		`map([46447, "0", -1.5, 20270301], date(#, "unix"))`: `["1970-01-01T12:54:07Z","1970-01-01T00:00:00Z","1969-12-31T23:59:58.5Z","1970-08-23T14:38:21Z"]`,
		`date(0, "unix", "Asia/Tokyo").Hour()`:               `9`,
	})
	wantErrors(t, map[string]string{`date("soon", "unix")`: "not a number", `date(true, "unix")`: "needs a number or text"})
}
