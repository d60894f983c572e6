package e2e

import (
	"net/http"
	"strings"
	"testing"
)

func TestARunFetchesAHundredLargeRepliesAtOnceAndEachOnlyOnce(t *testing.T) {
	t.Parallel()
	c := connectTo(t, new(targetOfManyWrites(t)))
	c.replyWith("/page", http.StatusOK, "["+strings.Repeat(`{"sku":"A-1","name":"The quick brown fox","n":2},`, 10_000)+"{}]")
	w := c.apply("pages", `
trigger: {webhook: {}}
steps:
  - id: all
    loop:
      over: ${{ 1..100 }}
      concurrency: 100
      steps: [{id: page, http: {url: "$RECEIVER/page?n=${{ item }}"}}]
`)
	c.awaitRuns(w, "succeeded", c.trigger(w, `{}`))
	equal(t, "the calls", len(c.calls("/page")), 100)
}
