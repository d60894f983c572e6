package api_test

import (
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

const (
	browser = "Accept: text/html,application/xhtml+xml,*/*;q=0.8"
	html    = "text/html; charset=utf-8"
)

// awaitCallback starts a run that waits for a callback, whose URL it leaves in a record, since a history masks it.
func (r *rig) awaitCallback() (run, link string) {
	r.t.Helper()
	r.apply("approval", `steps:
  - {id: ask, record: {key: link/1, set: {url: '${{ callback_url("ok") }}'}}}
  - {id: answer, wait: {callback: ok}}
`)
	run = "runs/" + r.start("approval", "null")
	r.await(run, "waiting")
	r.awaitDelivery("link/1")
	return run, r.admin("GET /api/records/link/1", "").text("url")
}

func TestOpeningACallbackShowsAButtonAndChangesNothing(t *testing.T) {
	r := newRig(t)
	_, link := r.awaitCallback()
	r.storesNothing(func() {
		r.public("HEAD "+link, "").is(http.StatusOK)
		page := r.public("GET "+link+"?%3Cb%3E=%3Cscript%3E", "").is(http.StatusOK).has("<h1>Confirm: answer</h1>", `<form method="post"><button>`, "&lt;b&gt;", "&lt;script&gt;").lacks("<script", "<b>").
			hasHeader("Content-Type", html).hasHeader("Cache-Control", "no-store").hasHeader("Referrer-Policy", "no-referrer")

		style := sha256.Sum256([]byte(regexp.MustCompile(`(?s)<style>(.+)</style>`).FindStringSubmatch(page.body)[1]))
		want := "default-src 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(style[:]) + "'"
		if policy := page.header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, want) {
			t.Errorf("the policy is %s, want %s first", policy, want)
		}
	})
}

func TestACallbacksButtonAnswersWithItsQueryOnce(t *testing.T) {
	r := newRig(t)
	run, link := r.awaitCallback()
	r.public("POST "+link+"?choice=yes", "", browser, "Content-Type: application/x-www-form-urlencoded").is(http.StatusOK).hasHeader("Content-Type", html).has("Thank you")
	r.await(run, "succeeded").has(`"query":{"choice":"yes"}`)
	for _, method := range []string{"GET ", "POST "} {
		r.public(method+link, "", browser).is(http.StatusGone).hasHeader("Content-Type", html).has("already been answered").lacks("<form")
	}
}

func TestOfPostsToOneCallbackOneWins(t *testing.T) {
	r := newRig(t)
	run, link := r.awaitCallback()
	var group sync.WaitGroup
	var won atomic.Int32
	for range 20 {
		group.Go(func() {
			if got := r.public("POST "+link, `{"id": `+longID+`}`); got.status == http.StatusOK {
				won.Add(1)
			} else {
				got.isProblem(http.StatusGone, "already been answered")
			}
		})
	}
	if group.Wait(); won.Load() != 1 {
		t.Errorf("%d posts won", won.Load())
	}
	r.await(run, "succeeded").has(`"data":{"id":` + longID + `}`)
}

func TestARefusedCallbackSaysWhyAndStoresNothing(t *testing.T) {
	r := newRig(t)
	run, link := r.awaitCallback()
	cut := link[:len(link)-1]
	r.storesNothing(func() {
		r.public("GET "+cut, "").is(http.StatusNotFound).hasHeader("Content-Type", html).has("link is complete")
		r.public("GET "+link+"?a=%", "").is(http.StatusBadRequest).lacks("<form")
		r.send("POST "+cut, unread{t}).isProblem(http.StatusNotFound, "link is complete")
		r.send("POST /callbacks/", unread{t}).isProblem(http.StatusNotFound, "link is complete")
		r.public("POST "+link, "{").isProblem(http.StatusBadRequest, "invalid JSON")
		r.public("PUT "+link, "").isProblem(http.StatusMethodNotAllowed, "POST")
	})
	r.admin("POST /api/"+run+"/cancel", "").is(http.StatusOK)
	r.public("POST "+link, "").isProblem(http.StatusGone, "nothing waits")
}
