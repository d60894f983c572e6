package workflow_test

import (
	"fmt"
	"strings"
	"testing"

	"bide/internal/base/document"
	"bide/internal/core/workflow"
)

// everyKind has a step of each kind, for a last step to read.
const everyKind = `name: w
trigger: {webhook: {sync: true}}
steps:
  - {id: fetch, http: {url: "https://x.test"}}
  - {id: chat, slack: {url: "https://x.test", text: hi}}
  - {id: mail, email: {to: a@x.test, subject: s, text: t}}
  - {id: fn, lambda: {function: f}}
  - {id: queue, sqs: {queue: q, body: b}}
  - {id: topic, sns: {topic: t, message: m}}
  - {id: bus, emit: {source: s, detail_type: d}}
  - {id: row, record: {key: a/1}}
  - {id: tell, signal: {name: n}}
  - {id: answer, respond: {}}
  - {id: values, set: {total: 5, on: "true", mode: test, none: null, inner: {a: 1}, reply: "${{ steps.fetch.output }}"}}
  - {id: piped, set: {"${{ trigger.body.key }}": 1}}
  - {id: pause, wait: {for: 1h}}
  - {id: paid, wait: {event: paid}}
  - {id: back, wait: {callback: back}}
  - {id: signed, wait: {record: a/1, when: record.signed == true}}
  - {id: child, call: {workflow: c}}
  - {id: loose, call: {workflow: c, wait: false}}
  - {id: choice, branch: [{steps: [{id: chosen, set: 1}]}]}
  - {id: both, parallel: {branches: [{steps: [{id: one, set: 1}]}]}}
  - {id: race, parallel: {first: true, branches: [{steps: [{id: two, set: 1}]}]}}
  - {id: pages, loop: {over: [1], steps: [{id: page, http: {url: "https://x.test"}}]}}
  - id: last
    `

func problemsOfNew(t *testing.T, source string) document.Problems {
	t.Helper()
	doc, err := document.One("w.yaml", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	_, found := workflow.CompileNew(doc)
	return found
}

func lastStep(text string) string {
	return everyKind + strings.ReplaceAll(text, "\n", "\n    ") + "\n"
}

// wantSlip also checks that the same text goes on compiling once it is stored.
func wantSlip(t *testing.T, step, mend string) {
	t.Helper()
	found := problemsOfNew(t, lastStep(step))
	if len(found) != 1 || !found[0].Slip || !strings.Contains(found[0].Message, mend) {
		t.Errorf("%s\nwant one slip with %q, got:\n%v", step, mend, found)
	}
	if _, stored := workflow.Compile(document.Stored("w", lastStep(step))); len(stored) > 0 {
		t.Errorf("%s\nonce stored: %v", step, stored)
	}
}

func wantNoSlip(t *testing.T, step string) {
	t.Helper()
	if found := problemsOfNew(t, lastStep(step)); len(found) > 0 {
		t.Errorf("%s\n%v", step, found)
	}
}

func computing(expression string) string { return "set: >-\n  ${{ " + expression + " }}" }

func TestAKeyThatAValueCannotHaveIsASlip(t *testing.T) {
	for expression, mend := range map[string]string{
		"steps.fetch.output.ticket":                     `steps.fetch.output never has "ticket"; it has only body, headers, status; what the server sent is in body, so try output.body.ticket`,
		`steps["fetch"]?.output["ticket"] ?? 1`:         "output.body.ticket",
		"(steps.fetch.output ?? {}).ticket":             "output.body.ticket",
		"let reply = steps.fetch.output; reply.id":      "output.body.id",
		"steps.fetch.output.header":                     `did you mean "headers"?`,
		"steps.fetch.output[0].id":                      `never has "0"`,
		"steps.fetch.output.headers.Location":           `write "location"`,
		"steps.fetch.output.status.code":                "it is a number",
		`"ticket" in steps.fetch.output`:                "output.body.ticket",
		"steps.fetch.error.detail":                      "error.body.detail",
		"steps.chat.output.ts":                          "output.body.ts",
		"steps.mail.output.id":                          "only message_id",
		"steps.fn.output.body":                          "output.payload.body",
		"steps.queue.output.MessageId":                  `did you mean "message_id"?`,
		"steps.topic.output.id":                         "message_id, sequence_number",
		"steps.bus.output.id":                           "event_id",
		"steps.tell.output.id":                          "no output",
		"steps.answer.output.status":                    "no output",
		"steps.values.output.totl":                      `did you mean "total"?`,
		"steps.values.output.inner.second":              "only a",
		"steps.values.output.reply.ticket":              "output.body.ticket",
		"steps.pause.output.data":                       "only timed_out",
		"steps.paid.output.amount":                      "output.data.amount",
		"steps.back.output.approved":                    "output.data.approved",
		"steps.signed.output.by":                        "output.record.by",
		"steps.loose.output.total":                      "leave out wait: false",
		"steps.choice.output.total":                     "a step inside it",
		"steps.both.output.winner":                      "a step inside it",
		"steps.race.output.body":                        "only winner",
		"steps.pages.output.body":                       "it is a list",
		"steps.pages.output[0].items":                   "output.body.items",
		"map(steps.pages.output, .items)":               `an item never has "items"`,
		"last(filter(steps.pages.output, true)).cursor": "output.body.cursor",
		`trigger.headers["X-Request-Id"]`:               `write "x-request-id"`,
		"vars.CONFIG.region":                            "fromJSON()",
		"run.version.major":                             "it is a number",
	} {
		wantSlip(t, computing(expression), mend)
	}
	wantSlip(t, `loop: {until: "true", steps: [{id: next, http: {url: "https://x.test/${{ previous.cursor }}"}}]}`, "output.body.cursor")
	wantSlip(t, `loop: {until: previous.count > 3, steps: [{id: next, set: {n: "${{ (previous.n ?? 0) + 1 }}"}}]}`, "only n")
	wantSlip(t, `loop: {over: "${{ steps.pages.output }}", steps: [{id: next, set: "${{ item.rows }}"}]}`, "output.body.rows")
}

func TestAComparisonThatCanNeverHoldIsASlip(t *testing.T) {
	for expression, mend := range map[string]string{
		`now().Weekday() == "Monday"`:              "write now().Weekday().String()",
		`now().Weekday() in ["Saturday"]`:          "write now().Weekday().String()",
		`now().Weekday() not in ["Saturday"]`:      "write now().Weekday().String()",
		`"March" != now().Month()`:                 "always holds",
		`now().Weekday().String() == "monday"`:     `did you mean "Monday"?`,
		"now().Weekday() == 7":                     "Sunday is 0",
		`now().Hour() == "09"`:                     "leave out the quotes",
		"trigger.query.id == 7":                    "trigger.query.id == 7 can never hold, since trigger.query.id is text, not a number; convert it with int() or float()",
		"7.5 < trigger.query.id":                   "int() or float()",
		"1 < trigger.query.id":                     "int() or float()",
		"(trigger.query.page ?? 1) > 5":            "int() or float()",
		"trigger.query.id in [1, 2]":               "int() or float()",
		"trigger.query.id in 1..5":                 "each item is a number",
		`7 in split(vars.IDS, ",")`:                "each item is text",
		`"a" in vars.NAMES`:                        "contains",
		`trigger.headers["x-test"] == true`:        `write "true" in quotes`,
		"(vars.DRY ?? false) == true":              `write "true" in quotes`,
		"secrets.PIN == 1234":                      "int() or float()",
		"steps.back.output.query.ok == true":       `write "true" in quotes`,
		`steps.fetch.output.status == "200"`:       "leave out the quotes",
		`steps.fetch.output.status startsWith "2"`: "string()",
		"steps.fetch.status == 200":                "succeeded, failed",
		"steps.fetch.error.code == 404":            "is text, not a number",
		`steps.paid.output.timed_out == "true"`:    "leave out the quotes",
		"steps.values.output.on == true":           "is text",
		`run.version == "1"`:                       "leave out the quotes",
		`len(trigger.body.items) == "0"`:           "leave out the quotes",
		`lower(trigger.body.answer) == "Yes"`:      `write "yes"`,
		`format_time(now(), "15") >= 9`:            "int() or float()",
		`steps.pages.output == 0`:                  "len()",
		`now().Sub(trigger.body.at) > 3600`:        `duration("15m")`,
	} {
		wantSlip(t, computing(expression), mend)
	}
	wantSlip(t, "if: >-\n  '${{ trigger.body.kind }}' == 'paid'\nset: 1", "leave out the quotes and the ${{ }}")
}

func TestWhatCanBeThereOrCanHoldIsNoSlip(t *testing.T) {
	for _, expression := range []string{
		"[steps.fetch.output.body.a.b, steps.fetch.output.headers.etag, steps.fetch.error.body.x, steps.fetch.error.status == 404]",
		"[steps.row.output.any, steps.child.output.any, steps.piped.output.any, steps.fn.output.payload.any, steps.values.output.none.any]",
		"[steps.pages.output[-1].body, steps.race.output.winner == 0, steps.loose.output.run, steps.fetch.output[trigger.body.key]]",
		`get(steps.fetch.output, "ticket")`,
		"(steps.fetch.output ?? {ticket: 1}).ticket",
		"let steps = trigger.body; steps.fetch.output.ticket",
		`let run = {id: 1}; run.id == 1`,
		`steps.values.output.mode == "live"`,
		`[trigger.body.id == 7, trigger.query.id == "7", int(trigger.query.id) == 7, trigger.query.id == null, steps.fetch.output != nil]`,
		`[trigger.query.id in [7, "7"], "a" in trigger.query.tags, trigger.query.tags == ["a"], "id" in trigger.query, vars.A in []]`,
		`[(vars.LIMIT ?? 0) == 0, (trigger.body.n ?? "none") == 5, (trigger.body.n ?? 0) > 5, trigger.query.id[0] == "7"]`,
		`[now().Weekday() in [0, 6], now().Weekday().String() == "Monday", now() > "2027-01-01", vars.END < now(), duration("1h") == "60m"]`,
		`[vars.PRICE < "100.00", now().Weekday() == 1.0, any(trigger.body.rows, .n == 1), map(1..3, # * 2) == [2]]`,
	} {
		wantNoSlip(t, computing(expression))
	}
	wantNoSlip(t, `loop: {over: [{a: 1}], steps: [{id: next, set: "${{ item.b ?? 2 }}"}]}`)
}

func TestDataInOtherBracketsIsASlip(t *testing.T) {
	for _, text := range []string{
		"{{ trigger.x }}", "{{trigger.body.id}}", "{{{ trigger.body.id }}}", "${ steps.x }", "${steps.fetch.output.body}}", "$ {{ vars.A }}",
		"${ { run.id } }", "#{secrets.KEY}", "$(trigger.body.id)", "{trigger.body.id}", "$trigger.body.id", "{{ upper(trigger.body.name) }}",
		"{{ now() }}", `{{ callback_url("back") }}`, `{{ trigger["body"] }}`,
	} {
		wantSlip(t, "set: |\n  ${{ run.id }} says "+text+".", "is sent as it stands; to pipe data in, write ${{ ")
		wantNoSlip(t, "set: |\n  Write ${{ `"+text+"` }}.")
	}
	wantSlip(t, "set: {id: trigger.body.id}", "write ${{ trigger.body.id }}")
	wantSlip(t, "set: {id: steps.fetch.output.body}", "write ${{ steps.fetch.output.body }}")
	wantSlip(t, `http: {url: "https://x.test/{{ trigger.body.id }}"}`, "write ${{ trigger.body.id }}")
	wantSlip(t, `loop: {over: [1], steps: [{id: next, set: "{{ item }}"}]}`, "write ${{ item }}")
}

func TestBracketsForSomeoneElseAreNoSlip(t *testing.T) {
	for _, text := range []string{
		"Hello {{ name }}", "{{ order.steps.first }}", "{{#each steps.list}}{{ item.name }} {{ index }}{{/each}}", "{{ record.name }}", "{{ run.name }}",
		"echo ${HOME} $(date) ${TRIGGER}", `{"path": "trigger.body"}`, "query { steps { id } }", "secrets.yaml", "trigger.dev", "steps.other.status",
		`{{ t "trigger.title" }}`, "see trigger.body.id",
	} {
		wantNoSlip(t, "set: |-\n  "+text)
	}
}

func TestDataThatYAMLTakesForACommentIsASlip(t *testing.T) {
	for _, text := range []string{
		"Order #${{ trigger.body.id }}", "#${{ trigger.body.id }}", "Ticket #INV-${{ run.id }}", "Order #1 for ${{ run.id }}",
		"${{ run.id }} #${{ run.version }}", "Join #general, ${{ run.id }}", "#general", "5 #${{ run.id }}",
	} {
		wantSlip(t, "http:\n  url: https://x.test\n  json:\n    text: "+text, "put quotes around the whole value")
		wantNoSlip(t, "http:\n  url: https://x.test\n  json:\n    text: '"+text+"'")
	}
	wantSlip(t, "email:\n  to: a@x.test\n  subject: Order #${{ run.id }}\n  text: t", "subject: YAML takes")
	wantSlip(t, "loop:\n  over:\n    - Order #${{ run.id }}\n  steps: [{id: next, set: 1}]", "over[0]: YAML takes")
	for _, text := range []string{"paid # was ${{ run.id }}", "paid #comment", `"paid" #${{ run.id }}`, "5 #was ${{ run.id }}", "# nothing", "paid\n  #b: ${{ run.id }}"} {
		wantNoSlip(t, "set:\n  a: "+text)
	}
	if found := problemsOfNew(t, lastStep("set: Order # ${{ run.id }}")); len(found) != 1 || !found[0].Warning {
		t.Errorf("what could be either gives %v", found)
	}
}

func TestACommentInJSONThatYAMLTakesForAValueIsASlip(t *testing.T) {
	found := problemsOfNew(t, `{"name": "w", "steps": [{"id": "a", "set": {"url": "a // b", "amount": 5 // in cents`+"\n}}]}")
	if len(found) != 1 || !strings.Contains(found[0].Message, "set.amount: JSON has no comments") {
		t.Error(found)
	}
}

func TestJSONWrittenAsTextIsASlip(t *testing.T) {
	for _, step := range []string{
		"http:\n  url: https://x.test\n  json: %s", "respond:\n  json: %s", "sqs:\n  queue: q\n  json: %s", "sns:\n  topic: t\n  json: %s",
		"lambda:\n  function: f\n  payload: %s", "signal:\n  name: n\n  data: %s", "call:\n  workflow: c\n  input: %s",
	} {
		for _, text := range []string{
			`'{"id": 7}'`, `'[1, ${{ run.version }}]'`, "|\n    {\n      \"id\": \"${{ run.id }}\",\n    }", `"{id: 7}"`,
			"${{ toJSON(trigger.body) }}", "|\n    ${{ trigger.body }}",
		} {
			wantSlip(t, fmt.Sprintf(step, text), "one quoted string")
		}
		for _, text := range []string{
			`{"id": 7}`, `{inner: '{"id": 7}'}`, "plain text", `"[urgent] call [me]"`, `"{{ name }}"`, ">-\n    ${{ trigger.body }}",
			"'${{ `{\"id\": 7}` }}'", "${{ string(toJSON(trigger.body)) }}",
		} {
			wantNoSlip(t, fmt.Sprintf(step, text))
		}
	}
	wantSlip(t, `emit: {source: s, detail_type: d, detail: '{"id": "${{ run.id }}"}'}`, "write it as YAML")
	wantNoSlip(t, `http: {url: "https://x.test", text: '{"id": 7}'}`)
}

func TestASlipIsReportedAtItsPlaceWhereverItIs(t *testing.T) {
	found := problemsOfNew(t, `name: w
trigger: {webhook: {}}
if: ${{ trigger.query.id == 7 }}
steps:
  - {id: fetch, http: {url: "https://x.test"}}
  - {id: next, set: "é ${{ run.id }} ${{ steps.fetch.output.ticket }} {{ run.id }}", unknown: 1}
settings:
  concurrency: {limit: 1, key: trigger.headers.Shop}
  notify: {on_failure: [{webhook: "https://x.test/${vars.HOOK}"}]}
`)
	var places []string
	for _, p := range found {
		places = append(places, fmt.Sprintf("%d:%d", p.Line, p.Column))
	}
	if got := strings.Join(places, " "); got != "3:26 6:61 6:71 6:86 8:48 9:51" {
		t.Errorf("%s\n%v", got, found)
	}
}
