package expression_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/expr-lang/expr/builtin"
	"github.com/expr-lang/expr/parser/operator"

	"bide/internal/base/expression"
	"bide/internal/base/value"
)

func TestWholeAndDecimalNumbersMix(t *testing.T) {
	wantValues(t, map[string]string{
		`b.price * 2 + 1`: `6`, `7 / 2`: `3.5`, `b.n % 7`: `1`, `5.5 % 2`: `1.5`, `2 ** -1`: `0.5`, `-b.price`: `-2.5`,
		`b.n == 4500000`: `true`, `2.0 in [1, 2]`: `true`, `(-1) ** 1000001`: `-1`, `1..b.price * 1.2`: `[1,2,3]`, `3..1`: `[]`,
		`[ceil(1.2), floor(-1.2), round(2.5), round(1.005, 2), round(7, 2), abs(-2), log2(8)]`:   `[2,-2,3,1.01,7,2,3]`,
		`[int(" 012 "), int(-2.9), float("1.5"), bitshl(1, 4), bitand(6, 3.0)]`:                  `[12,-2,1.5,16,2]`,
		`[min(3, [2.5, [7]]), max([]), mean([1, 2]), median([3, 1, 2]), sum([]), sum([1, 0.5])]`: `[2.5,null,1.5,2,0,1.5]`,
		`map([1, 2.0, 2.5, b.huge, "", null, [], {}, now()], type(#))`:                           `["int","int","float","int","string","nil","array","map","time.Time"]`,
	})
}

func TestIntegersKeepEveryDigit(t *testing.T) {
	const huge = "123456789012345678901234567890"
	wantValues(t, map[string]string{
		`b.id + 2`: `9007199254740995`, `b.id / 1`: `9007199254740993`, `round(b.id)`: `9007199254740993`, `3 ** 39`: `4052555153018976267`,
		`b.id == 9007199254740992.0`: `false`, `-9223372036854775808`: `-9223372036854775808`,
		`b.huge`: huge, `-` + huge: `-` + huge, `max(1, b.huge)`: huge, `string(b.huge)`: `"` + huge + `"`, `{` + huge + `: 1}`: `{"` + huge + `":1}`,
		`fromJSON(toJSON([b.huge, b.n]))`: `[` + huge + `,4500000]`, `"é" != "" and b.huge == ` + huge: `true`,
		`b.huge < 123456789012345678901234567891`: `true`, `b.huge in [123456789012345678901234567891]`: `false`,
	})
}

func TestOverflowAndDivisionByZeroAreErrors(t *testing.T) {
	for _, src := range []string{
		"2 ** 333", "10 ** 100 + 1", "sum([1e100, 1])", "reduce(1..100, #acc * #)", "b.huge ** 4", "1e101 / 3", "1e308 ** 4", "0.5 ** 4000",
		"bitshl(1, 63)", "bitand(b.huge, 1)", "1..1e19", `duration("100000d") * 2`, `duration("1h") * 1e200 / 3`, `date("9000-01-01") - now()`,
	} {
		wantErrors(t, map[string]string{src: "overflow"})
	}
	for _, src := range []string{"1 / 0", "1.5 / 0.0", "0 / 0", "1 % 0", "1.5 % 0", "0 ** -1", "0 ** -0.5", `duration("1h") / 0`} {
		wantErrors(t, map[string]string{src: "division by zero"})
	}
	wantErrors(t, map[string]string{`float("NaN")`: "not a number", `float("Inf")`: "not a number", "log2(0)": "above zero", "(-8) ** 0.5": "negative number"})
}

func TestTextCountsInCharacters(t *testing.T) {
	wantValues(t, map[string]string{
		`[len(b.name), b.name[1], b.name[:2], b.name[-4:], b.name[9:2], indexOf(b.name, "l"), lastIndexOf(b.name, "z")]`: `[11,"ö","Kö","<co>","",2,-1]`,
		`b.name | upper() | split(" ", 2)`: `["KÖLN","& <CO>"]`, `split("a", ",", 0)`: `[]`,
		`[trim(" a "), trim("_a_", "_"), trimPrefix("ab", "a"), replace("aa", "a", "b", 1), repeat("ab", 2)]`: `["a","a","b","ba","abab"]`,
		`join([1, "a", b.n], "-")`: `"1-a-4500000"`, `toJSON({z: 1, a: "<"})`: `"{\"a\":\"<\",\"z\":1}"`,
		`[toBase64("ö?>"), fromBase64("w7Y_Pg")]`:                                           `["w7Y/Pg==","ö?>"]`,
		`[b.name matches "^K.l", b.name not matches "(?i)" + "kÖ", hasSuffix(b.name, ">")]`: `[true,false,true]`,
	})
	wantErrors(t, map[string]string{`fromBase64("/w==")`: "not UTF-8", `join([null])`: "index 0", `fromJSON("{")`: "line 1, column 2"})
}

func TestListsAndObjectsComeOutInAFixedOrder(t *testing.T) {
	wantValues(t, map[string]string{
		`let o = {z: 1, a: 2, m: 3}; [keys(o), values(o), toPairs(o)[0]]`: `[["a","m","z"],[2,3,1],["a",2]]`,
		`b.items | sortBy(.qty, "desc") | map(.sku)`:                      `["b","c","a"]`,
		`sort([2, null, b.huge, 1.5])`:                                    `[1.5,2,123456789012345678901234567890,null]`,
		`groupBy(b.items, .qty)[2] | map(.sku)`:                           `["b","c"]`, `keys(groupBy(b.items, .gift))`: `["null","true"]`,
		`uniq([1, 1.0, "1", [1], [1.0], null])`: `[1,"1",[1],null]`, `flatten([1, [null, [2]], []])`: `[1,null,2]`,
		`[concat([], []), flatten([]), filter([], true), reverse([]), sort([]), take([], 1), [1][1:], keys({})]`:                          `[[],[],[],[],[],[],[],[]]`,
		`merge({a: 1, z: 1}, fromPairs([["a", 2], [7, 3]]))`:                                                                              `{"7":3,"a":2,"z":1}`,
		`[sum(b.items, .qty), reduce(b.items, #acc + .sku + string(#index), ""), findLastIndex(b.items, .qty == 2), count([true, null])]`: `[5,"b0a1c2",2,1]`,
		`map([[1, 2], [3]], sum(#, # * 2) + len(#))`:                                                                                      `[8,7]`, `[all([], false), one(b.items, .gift), none(b.items, .x), "sku" in b.items[0]]`: `[true,true,true,true]`,
	})
	wantErrors(t, map[string]string{`sort([1, "a"])`: "cannot order", `sortBy([1], #, "down")`: `"asc" or "desc"`, `fromPairs([1])`: "index 0"})
}

func TestTimesComeFromTheScopesClockAndZone(t *testing.T) {
	wantValues(t, map[string]string{
		`{at: [now()]}`: `{"at":["2027-03-01T09:00:00Z"]}`, `string(now())`: `"2027-03-01T09:00:00Z"`,
		`[now().Hour(), now().UTC().Hour(), now().Month(), now().Weekday(), now().Weekday().String(), now().Unix()]`: `[10,9,3,1,"Monday",1803891600]`,
		`date("2027-07-05")`: `"2027-07-04T22:00:00Z"`, `date(1803891600.25)`: `"2027-03-01T09:00:00.25Z"`,
		`date("Mon, 01 Mar 2027 09:00:00 GMT")`: `"2027-03-01T09:00:00Z"`, `date("Mon, 1 Mar 2027 04:00:00 -0500")`: `"2027-03-01T09:00:00Z"`,
		`date("31.10.2027 02:30", "02.01.2006 15:04")`:                     `"2027-10-31T00:30:00Z"`,
		`date("03/14/2027 02:30", "01/02/2006 15:04", "America/New_York")`: `"2027-03-14T07:30:00Z"`,
		`date_add(b.at, "1d")`: `"2027-03-28T10:00:00Z"`, `date_add(now(), "-2h")`: `"2027-03-01T07:00:00Z"`,
		`date("2027-01-31 12:00").AddDate(0, 1, 0)`:  `"2027-02-28T11:00:00Z"`,
		`format_time(b.at, "2 Jan 2006, 15:04 MST")`: `"27 Mar 2027, 12:00 CET"`, `format_time(now(), "RFC3339", "Asia/Tokyo")`: `"2027-03-01T18:00:00+09:00"`,
		`now().In(timezone("asia/tokyo")).Format("20060102-15")`: `"20270301-18"`,
	})
	wantErrors(t, map[string]string{
		`date("03/04/2027")`: "ambiguous", `date(1803891600000, "unix")`: "milliseconds", `date("Mon, 01 Mar 2027 09:00:00 EST", "RFC1123")`: "EST is not used",
		`timezone("Local")`: "not a time zone", `date_add("9999-12-31", "2d")`: "years 0 and 9999", `date(b.ok)`: "needs a time", `now().Year`: "call a method",
	})
}

func TestTimesMixWithTextThatIsATime(t *testing.T) {
	wantValues(t, map[string]string{
		`[b.at > now(), now() == "2027-03-01 10:00", now() == "soon", now() == null, [now()] == [now()]]`: `[true,true,false,false,true]`,
		`b.at - now()`: `"26d2h"`, `(now() - b.at).Hours()`: `-626`, `b.at - now() > "3w"`: `true`,
		`b.at + duration("1d")`: `"2027-03-28T11:00:00Z"`, `now() - 1.5 * duration("1h")`: `"2027-03-01T07:30:00Z"`,
		`max(now(), b.at)`: `"2027-03-27T12:00:00+01:00"`, `duration("1h") / duration("-30m")`: `-2`,
	})
	wantErrors(t, map[string]string{`b.name < now()`: "is not a time", `now() + 5`: "cannot add a time and a number"})
}

func TestALayoutOfAnotherLanguageIsAnError(t *testing.T) {
	for _, layout := range []string{"YYYY-MM-DD", "yyyy-MM-dd", "%Y", "%d.%m. 15:04", "15:mm", "2027-12-24", "RFC822", "iso", ""} {
		wantErrors(t, map[string]string{
			`format_time(now(), "` + layout + `")`:      "2006-01-02",
			`format_time(now(), "` + layout + `" + "")`: "2006-01-02",
		})
	}
}

func TestNoArgumentMakesAFunctionOrOperatorPanic(t *testing.T) {
	samples := []string{
		`null`, `true`, `0`, `-1`, `9223372036854775807`, `1.5`, `b.huge`, `fromJSON("1e400")`, `""`, `b.at`, `"1d"`,
		`[]`, `[null, 1]`, `[[now(), 1]]`, `{}`, `{a: now()}`, `now()`, `duration("1h")`, `timezone("UTC")`,
	}
	forms := []string{`x[y]`, `x[y:y]`, `-x`, `{(x): y}`, `x.AddDate(y, y, y)`, `x.Add(y)`, `x.Sub(y)`, `x.In(y)`, `x.Round(y)`, `x.Hours()`}
	for name := range operator.Binary {
		forms = append(forms, "x "+name+" y")
	}
	for _, name := range append([]string{"date_add", "format_time"}, builtin.Names...) {
		forms = append(forms, name+"(x)", name+"(x, y)", name+"(x, #)", name+"(x, x, y)", name+"(x, x, x, y)")
	}
	for _, form := range forms {
		e, err := expression.Compile(expand(`let all = [` + strings.Join(samples, ",") + `]; let x = all[b.x]; let y = all[b.y]; ` + form))
		for i := 0; err == nil && i < len(samples)*len(samples); i++ {
			x, y := i/len(samples), i%len(samples)
			v, err := e.Value(withBody(map[string]any{"x": x, "y": y, "huge": json.Number("99999999999999999999"), "at": "2027-03-27"}))
			if panicked(err) || value.Check(v) != nil || !value.Equal(v, must(value.Load(must(value.Encode(v))))) {
				t.Fatalf("%s with x = %s and y = %s: got %#v, %v", form, samples[x], samples[y], v, err)
			}
		}
	}
}
