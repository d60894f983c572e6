package expression_test

import (
	"errors"
	"html"
	"strings"
	"testing"
	"unicode/utf8"

	"bide/internal/base/expression"
	"bide/internal/base/value"
)

func template(src string) *expression.Template {
	return must(expression.CompileTemplate(expand(src)))
}

func TestOnlyALoneExpressionKeepsItsType(t *testing.T) {
	for src, want := range map[string]any{
		`${{ b.id }}`: 9007199254740993, `${{b.ok}}`: true, `${{ b.x }}`: nil, `${{ {a: {c: 1}}}}`: map[string]any{"a": map[string]any{"c": 1}},
		` ${{ b.ok }}`: " true", `${{ 1 }}${{ 2 }}`: "12", ``: "", `$ {{ a }} }}`: `$ {{ a }} }}`,
		`${{ b.n }} ${{ 1e21 }} ${{ [b.price] }} ${{ now() }}`: "4500000 1000000000000000000000 [2.5] 2027-03-01T09:00:00Z",
	} {
		if got, err := template(src).Value(order); err != nil || !value.Equal(got, want) {
			t.Errorf("%s: got %#v, %v", src, got, err)
		}
	}
}

func TestTheClosingBracesAreFoundPastQuotesAndComments(t *testing.T) {
	for src, want := range map[string]string{
		`${{ "${{" }} x }}`: `${{ x }}`, `${{ "\"}}" + '}}"' }}`: `"}}}}"`, "${{ `\\` + `}}` }}": `\}}`,
		`{"a":${{ {c: 1}.c }}}`: `{"a":1}`, `${{ 1 /* }} it's */ }}`: `1`, "${{ 1 // it's\n + 1 // so }}!": `2!`,
	} {
		if got, err := template(src).Text(order); got != want || err != nil {
			t.Errorf("%s: got %q, %v", src, got, err)
		}
	}
}

func TestLiteralIsTextWithNoExpression(t *testing.T) {
	if text, ok := template("a {{ c }}").Literal(); text != "a {{ c }}" || !ok {
		t.Errorf("got %q, %v", text, ok)
	}
	if _, ok := template("${{ 1 }}").Literal(); ok {
		t.Error("an expression counts as a literal")
	}
}

func TestAMissingValueInTextFailsNamingItsPath(t *testing.T) {
	for _, src := range []string{`Hi ${{ b.user.name }}`, `${{ b.user.name }}`} {
		_, err := template(src).Text(order)
		wantError(t, src, err, "trigger.body.user.name is missing or null")
	}
}

func TestPipedDataIsEscapedAndNeverEvaluated(t *testing.T) {
	got, err := template(`<p>${{ b.name }} ${{ b.note }}</p>`).Escaped(order, html.EscapeString)
	if want := `<p>Köln &amp; &lt;co&gt; ${{ secrets.KEY }}</p>`; got != want || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestTextPastTheLimitIsRefused(t *testing.T) {
	if _, err := template(`${{ b.text }}${{ b.text }}`).Text(large()); !errors.Is(err, value.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

func FuzzTemplatesGiveJSONOrAPlainError(f *testing.F) {
	for _, src := range []string{
		`a ${{ trigger.body.items | filter(.qty > 1) | sortBy(.sku, "desc") }} ${{ "}}" }}`, `${{ {a: [1, 2.5][0:1]} ?? 1 }}`,
		`${{ date_add(now(), "1mo").Weekday().String() }}`, `${{ let x = 99999999999999999999; -x < 1 ? x : null }}`, `é${{ '`,
		`${{ reduce(1..3, #acc * #index, 1) | string() | split("") | concat([round(1.5, 1)]) }}`, `https://${{ vars.REGION }}.x/${{ run.id }}?a#c`,
	} {
		f.Add(src)
	}
	f.Fuzz(func(t *testing.T, src string) {
		compiled, err := expression.CompileTemplate(src)
		if err != nil {
			located, ok := errors.AsType[*expression.Error](err)
			if !ok || located.Offset < 0 || located.Offset > utf8.RuneCountInString(src) || strings.Contains(err.Error(), "\n") {
				t.Fatalf("got %#v", err)
			}
			return
		}
		_ = compiled.CheckURL()
		_, _, _ = compiled.URL(order)
		v, err := compiled.Value(order)
		if panicked(err) || value.Check(v) != nil {
			t.Fatalf("got %#v, %v", v, err)
		}
	})
}
