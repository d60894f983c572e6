package expression_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"

	"bide/internal/base/expression"
	"bide/internal/base/value"
)

// large has the largest list, text and number that a trigger could bring.
var large = sync.OnceValue(func() *scope {
	items := make([]any, 50_000)
	for i := range items {
		items[i] = map[string]any{"id": i, "sku": fmt.Sprintf("sku-%d", i*7919%50_000), "at": "2027-03-27T12:00:00Z"}
	}
	return withBody(map[string]any{
		"items": items, "text": strings.Repeat("a", value.MaxSize-100), "number": json.Number(strings.Repeat("9", value.MaxSize-100)),
	})
})

var honestWork = []string{
	`b.items | filter(.id % 2 == 0 and .sku matches "^sku-[0-9]+$") | map(({id: .id, name: upper(.sku), tags: [.id]}))`,
	`len(fromJSON(toJSON(b.items)))`,
	`toJSON(b.items)`,
	`b.items | sortBy(.sku) | map(.sku) | uniq() | join(",")`,
	`b.items | filter(.at > now()) | map(format_time(date_add(.at, "1d"), "2006-01-02"))`,
	`b.items | groupBy(.id % 1000) | values() | map(sum(#, .id))`,
	`count(b.items, .id in [` + strings.Repeat("7, ", 100) + `])`,
	`b.text matches "urgent|asap" or lower(b.text) contains "b"`,
}

var runawayWork = []string{
	`count(b.items, any(b.items, .id < 0))`,
	`count(b.items, any(b.items, any([], true)))`,
	`map(b.items, map(b.items, 1))`,
	`map(1..1000000, ({id: #}))`,
	`map(1..1000000, steps.fetch)`,
	`fromJSON("[" + repeat('{"":0},', 500000) + "0]")`,
	`count(b.items, -1 in b.items)`,
	`count(b.items, b.items == b.items)`,
	`count(b.items, len(sortBy(b.items, .sku)) < 0)`,
	`count(b.items, b.text contains "ab")`,
	`count(b.items, b.text matches "a+b")`,
	`count(b.items, len(b.text) + len(b.text[1:]) < 0)`,
	`count(b.items, b.number > 1)`,
	`count(b.items, .sku matches "(?i)[B-\\x{1E942}]" + .sku)`,
	`count(b.items, any(b.items, date_add(.at, "1y") < now()))`,
	`b.text matches "(a?){1000}b"`,
	`b.text contains b.text[:2000000] + "b"`,
	`trim(b.text, repeat("é", 1000000) + "a")`,
	`split(b.text, "")`,
	`replace(b.text, "", b.text)`,
	`join(map(1..1000, b.text))`,
	`repeat("ab", 9223372036854775807)`,
	`-9223372036854775807..9223372036854775807`,
	`reduce(1..100, #acc + #acc, "a")`,
	`reduce(1..100, concat(#acc, #acc), [1])`,
	`reduce(1..90, [#acc, #acc], 1)`,
	`reduce(1..90, [#acc, #acc], now())`,
	`flatten(reduce(1..90, [#acc, #acc], 1))`,
	`let a = reduce(1..90, [#acc, #acc], 1); a == a`,
	`string(reduce(1..1000000, [#acc], 1))`,
	`let a = b.text; let c = [a, a, a]; c`,
}

func TestHonestWorkOnTheLargestBodySucceeds(t *testing.T) {
	for _, src := range honestWork {
		if _, err := evaluate(src, large()); err != nil {
			t.Error(err)
		}
	}
}

func TestRunawayWorkStopsAtALimit(t *testing.T) {
	for _, src := range runawayWork {
		err := must(expression.Compile(expand(src))).RunOnShortBudget(large())
		wantError(t, src, err, "the limit")
	}
}

func TestSharedOperandsCannotBlowUpCompilation(t *testing.T) {
	wantErrors(t, map[string]string{strings.Repeat("(", 60) + "item" + strings.Repeat(" ?: item)", 60): "too large"})
}

func BenchmarkLargestBody(b *testing.B) {
	for _, src := range append(honestWork, runawayWork...) {
		b.Run(src, func(b *testing.B) {
			s := large()
			for b.Loop() {
				_, _ = evaluate(src, s)
			}
		})
	}
}
