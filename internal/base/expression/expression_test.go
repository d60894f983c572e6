package expression_test

import (
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/expr-lang/expr/builtin"
	"github.com/google/go-cmp/cmp"

	"bide/internal/base/expression"
	"bide/internal/base/value"
)

func TestEverythingInScopeCanBeRead(t *testing.T) {
	wantValues(t, map[string]string{
		`b.items[0].sku`: `"b"`, `b.items[-1]["sku"]`: `"c"`, `b.items[1.0].sku`: `"a"`, " ${{ run.version }}\n": `3`,
		`steps.fetch.output.status`: `200`, `steps["fetch"]?.status`: `"succeeded"`,
		`steps.fetch`:               `{"error":null,"output":{"status":200},"status":"succeeded"}`,
		`secrets.KEY + vars.REGION`: `"k3y/+x9eu"`, `callback_url("ok")`: `"https://bide.test/c/ok"`,
		`[item, index, previous]`: `[null,null,null]`, `let item = 2; let x = item * 2; x + item`: `6`,
		`b.note contains "${{"`: `true`, `if b.ok { 1 } else { 2 }`: `1`, `{(b.n): 1}`: `{"4500000":1}`,
	})
}

func TestWhatIsMissingIsNull(t *testing.T) {
	wantValues(t, map[string]string{
		`b.x.y[3].z`: `null`, `b.items[9]`: `null`, `b.items.sku`: `null`, `b.price.x`: `null`, `b.items[b.x]`: `null`,
		`b.x?.y ?? "d"`: `"d"`, `b.x[1:]`: `null`, `first(b.x)`: `null`, `last([])`: `null`, `b.x.Year()`: `null`,
		`b.x == null and b.nothing == nil`: `true`, `false ?? 1`: `false`, `secrets.NONE ?? vars.NONE ?? "d"`: `"d"`,
	})
}

func TestNullIsFalseInConditionsAndOrdering(t *testing.T) {
	wantValues(t, map[string]string{
		`not b.x`: `true`, `b.x or b.ok`: `true`, `b.ok && b.x`: `false`, `b.x ? 1 : 2`: `2`, `b.x ?: 3`: `3`,
		`[b.x < 1, b.x >= 1, 1 > b.x, b.x <= b.x, b.x < now()]`:                      `[false,false,false,false,false]`,
		`[1 in b.x, b.x contains "a", b.x startsWith "", b.x matches "", b.x in {}]`: `[false,false,false,false,false]`,
		`count(b.items, .gift)`: `1`, `1 < b.price < 3`: `true`,
	})
}

func TestHoldsTakesOnlyBooleansAndNull(t *testing.T) {
	for src, want := range map[string]bool{"trigger.body.ok": true, "trigger.body.x": false, "${{ 1 > 2 }}": false} {
		if got, err := must(expression.Compile(src)).Holds(order); got != want || err != nil {
			t.Errorf("%s: got %v, %v", src, got, err)
		}
	}
	_, err := must(expression.Compile("trigger.body.name")).Holds(order)
	wantError(t, "text", err, "trigger.body.name is text, not true or false")
}

func TestErrorsNameTheValueAndTheFix(t *testing.T) {
	wantErrors(t, map[string]string{
		`b.digits > 5`:          "cannot order text against a number; convert the text with int() or float() (in trigger.body.digits > 5)",
		`b.ok < 1`:              "cannot order a boolean against a number",
		`b.x + 1`:               "trigger.body.x is missing or null; supply a default with ??",
		`upper(b.price)`:        "upper() needs text, but trigger.body.price is a number",
		`b.name and true`:       "needs true or false, but trigger.body.name is text",
		`any(b.x, true)`:        "any() needs a list, but trigger.body.x is missing",
		`sum(b.items, .price)`:  "price is missing or null",
		`filter(b.items, .sku)`: "filter() needs true or false",
		`b.name + 1`:            "cannot add text and a number",
		`b.items contains "a"`:  "write x in list",
		`"K" in b.name`:         "write text contains x",
		`take([1], 1.5)`:        "needs a whole number, but got 1.5",
		`secrets.NONE`:          "the secret NONE is not set",
		`b.x ?? vars.NONE`:      "the var NONE is not set",
	})
}

func TestTheScopeIsReadOnlyWhenEvaluationGetsThere(t *testing.T) {
	wantValues(t, map[string]string{`b.ok or record.x`: `true`, `1 ?? steps.other.output`: `1`})
	for _, src := range []string{`record.x ?? 1`, `steps.other`, `map([1], steps.other.output)`} {
		if _, err := evaluate(src, order); !errors.Is(err, errStoreDown) {
			t.Errorf("%s: got %v", src, err)
		}
	}
}

func TestCompileErrorsGiveThePlaceAndTheFix(t *testing.T) {
	// The error is where the ‸ is.
	for marked, want := range map[string]string{
		`‸`:                                "empty",
		`"é" + ‸triger.body`:               `did you mean "trigger"?`,
		`  ${{ "é" + ‸uper("a") }}`:        `did you mean "upper"?`,
		`‸steps.a.outptu`:                  `did you mean "output"?`,
		`‸steps.a.body`:                    "try steps.a.output.body",
		`‸run.name`:                        "it has id, workflow and version",
		`‸steps[item].output`:              "written name",
		`toJSON(‸secrets)`:                 "written name",
		`let v = ‸vars; v.A`:               "written name",
		`‸callback_url(item)`:              "one written name",
		`‸$env`:                            "unknown name",
		`let ‸$env = 1; 2`:                 "cannot be a variable",
		`(let x = 1; x) + ‸x`:              "unknown name",
		`item == ‸True`:                    `did you mean "true"?`,
		`item == ‸DE`:                      "put text in quotes",
		`‸now > item`:                      "as in now()",
		`trigger.headers.x-‸request-id`:    `["x-request-id"]`,
		`steps.2‸fa.output`:                `steps["2fa"]`,
		`map(item, {id‸: .id})`:            "map(list, ({id: .id}))",
		`item ‸= 1`:                        "==",
		`item ‸AND index`:                  "lower case",
		`item ‸>`:                          "ends too early",
		`${{ item }} ‸== 1`:                "either bare or in one",
		`item == $‸{{ index }}`:            "either bare or in one",
		`‸${{ item }`:                      "not closed",
		`‸upper()`:                         "takes 1 argument, but got 0",
		`item.‸toUpperCase()`:              "call a function",
		`now().‸Local()`:                   "unknown method",
		`map([1], ‸#acc)`:                  "#acc in reduce()",
		`item matches ‸"("`:                "missing closing )",
		`date_add(item, ‸"3")`:             "no unit",
		`format_time(item, "15", ‸"Rome")`: `did you mean "Europe/Rome"?`,
		`‸b"x"`:                            "not a JSON value",
	} {
		before, after, _ := strings.Cut(marked, "‸")
		_, err := expression.Compile(before + after)
		wantError(t, marked, err, want)
		if located, ok := errors.AsType[*expression.Error](err); !ok || located.Offset != len([]rune(before)) {
			t.Errorf("%s: got %#v", marked, err)
		}
	}
}

func TestReadsListWhatIsLookedAtAndWhere(t *testing.T) {
	got := must(expression.CompileTemplate(`é ${{ steps.a.output.x ?? steps["b"] }}${{ 1 < vars.N < 3 ? now() : callback_url("ok") }}` +
		`${{ let item = trigger.body; item[index] ?? secrets.K ?? 0 }}`)).Reads()
	want := []expression.Read{
		{Root: "steps", Name: "a", Field: "output", Path: "x\x00", Defaulted: true, Offset: 6},
		{Root: "steps", Name: "b", Offset: 26},
		{Root: "vars", Name: "N", Offset: 47},
		{Root: "now", Offset: 60},
		{Root: "callback_url", Name: "ok", Offset: 68},
		{Root: "trigger", Name: "body", Offset: 104},
		{Root: "index", Defaulted: true, Offset: 123},
		{Root: "secrets", Name: "K", Defaulted: true, Offset: 133},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestEveryFunctionOfExprIsKnown(t *testing.T) {
	for _, name := range builtin.Names {
		_, err := expression.Compile(name)
		wantError(t, name, err, "is a function")
	}
}

func TestEvaluationChangesNothingThatItShares(t *testing.T) {
	e := must(expression.Compile(`let list = trigger.body.items;
		[sortBy(list, .sku), reverse(list), concat(take(list, 1), [now()]), concat(list[:1], [0]), flatten(list),
		 merge(list[0], {sku: now()}), groupBy(list, .qty), uniq(list), list[0].sku matches list[1].sku]`))
	want := must(e.Value(order))
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if got, err := e.Value(order); err != nil || !value.Equal(got, want) {
				t.Errorf("got %v, %v", got, err)
			}
		})
	}
	group.Wait()
	if !value.Equal(must(evaluate("trigger.body", order)), must(value.Decode([]byte(orderJSON)))) {
		t.Error("the trigger changed")
	}
}

func BenchmarkPath(b *testing.B) {
	t := must(expression.CompileTemplate("${{ trigger.body.id }}"))
	for b.Loop() {
		must(t.Value(order))
	}
}

func BenchmarkCondition(b *testing.B) {
	e := must(expression.Compile(`trigger.body.price > 2 and trigger.body.digits == "12"`))
	for b.Loop() {
		must(e.Holds(order))
	}
}

func BenchmarkCompile(b *testing.B) {
	for b.Loop() {
		must(expression.Compile(`trigger.body.price > 2 and trigger.body.digits == "12"`))
	}
}
