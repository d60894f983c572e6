package pattern_test

import (
	"fmt"
	"strings"
	"testing"
)

const (
	orderPattern = `{"source": ["shop"], "detail-type": [{"prefix": "Order"}],
		"detail": {"total": [{"numeric": [">=", 100]}], "items": {"sku": [{"wildcard": "book-*"}], "count": [2]}}}`
	orderEvent = `{"source": "shop", "detail-type": "Order placed",
		"detail": {"total": 250, "items": [{"sku": "pen-1", "count": 2}, {"sku": "book-7", "count": 2}]}}`
)

func BenchmarkMatches(b *testing.B) {
	run := func(name, patternText, eventText string, want bool) {
		b.Run(name, func(b *testing.B) {
			p, event := compile(b, patternText), decode(b, eventText).(object)
			b.ReportAllocs()
			for b.Loop() {
				if p.Matches(event) != want {
					b.Fatalf("want %t", want)
				}
			}
		})
	}
	run("order", orderPattern, orderEvent, true)
	run("1000 combinations", threeOrs(10, 10, 10), `{"a": {"n": 9}, "b": {"n": 9}, "c": {"n": 10}}`, false)
	for _, n := range []int{1000, 100_000} {
		run(fmt.Sprint("list of ", n), orderPattern, `{"detail": {"items": [`+repeat(n, `{"sku": "pen-%d", "count": 2}`)+`]}}`, false)
		run(fmt.Sprint("wildcard on ", n), `{"a": [{"wildcard": "*a*aa*aaa*aaaab*"}]}`, `{"a": "`+strings.Repeat("a", n)+`"}`, false)
	}
}
