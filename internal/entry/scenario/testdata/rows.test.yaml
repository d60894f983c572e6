name: a reply may be generated and given many times, and an expected item may stand for a row
workflows:
  - name: pages
    steps:
      - id: all
        loop:
          until: steps.page.output.body.last == true
          steps: [{id: page, http: {url: "https://x.test/"}}]
      - {id: tell, http: {url: "https://y.test/", json: "${{ map(steps.all.output, .body.ids) }}"}}
mocks:
  - url: https://x.test/
    replies:
      - {status: 503, times: 2}
      - {generate: "{ids: map(1..2, index * 2 + #)}", times: 3}
      - {json: {ids: [], last: true}}
timeline:
  - {at: 0s, run: {workflow: pages, input: {list: [{times: 2}]}}}
expect:
  runs: [{trigger: {body: {list: [{times: 2}]}}}] # in data it is a key like any other
  calls:
    - {status: 503, times: 2}
    - {status: 200, step: page, times: 4}
    - {body: [[1, 2], [3, 4], [5, 6], []]}
