name: a document with a slip is refused, and the stored version goes on
workflows:
  - {name: w, steps: [{id: a, set: "${{ trigger.body.id }}"}]}
timeline:
  - at: 0s
    apply: {name: w, steps: [{id: a, set: "{{ trigger.body.id }}"}]}
    refused: write ${{ trigger.body.id }}
  - {at: 1s, run: {workflow: w, input: {id: 7}}}
expect:
  runs: [{version: 1, steps: [{output: 7}]}]
---
name: what looks like a slip can be written on purpose
workflows:
  - name: w
    steps:
      - id: template
        http:
          url: https://x.test/templates
          json:
            ours: ${{ `{{ trigger.name }}` }}
            theirs: Hello {{ name }}, in ${HOME}
            subject: "Order #${{ trigger.body.id }}"
      - id: quoted
        http:
          url: https://x.test/texts
          json: ${{ `{"id":7}` }}
      - id: twice
        http:
          url: https://x.test/texts
          json: ${{ string(toJSON(trigger.body)) }}
timeline:
  - {at: 0s, run: {workflow: w, input: {id: 7}}}
expect:
  calls:
    - body: {ours: "{{ trigger.name }}", theirs: "Hello {{ name }}, in ${HOME}", subject: "Order #7"}
    - {body: '{"id":7}', times: 2}
---
{
	"name": "a scenario and its workflow may be JSON",
	"workflows": [{"name": "w", "steps": [{"id": "a", "set": {"text": "Done \ud83c\udf89", "price": 1.5}}]}],
	"timeline": [{"at": "0s", "run": {"workflow": "w"}}],
	"expect": {"runs": [{"steps": [{"output": {"text": "Done 🎉", "price": 1.5}}]}]}
}
