package console_test

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"bide/internal/apitypes"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/entry/console/page"
	"bide/internal/service/access"
	"bide/internal/service/caller"
)

const failing = `
name: order
description: '` + markup + `'
trigger: {webhook: {auth: none}}
steps:
  - {id: note, set: {text: "${{ trigger.body.text }}", id: "${{ trigger.body.id }}"}}
  - {id: stop, end: {status: failed, reason: "${{ trigger.body.text }}"}}
`

const markedBody = `{"text": "<img src=x onerror=\"alert(1)\">", "id": ` + longID + `}`

// everyPage stores one of each thing, with markup wherever text goes, and returns the pages that a viewer can open.
func (r *rig) everyPage() (run string, paths []string) {
	ctx := r.t.Context()
	r.apply(failing + "settings: {delayed_start: {name: '" + markup + "', window: {start: 2020-01-01, end: 2020-01-02}}}")
	run = r.trigger("order", markedBody, engine.Failed)
	must(r.service.Records.Patch(ctx, workflow.RecordKey{Type: "contact", ID: markup}, map[string]any{markup: markup}))
	admin := &visitor{t: r.t, handler: r.handler}
	admin.signIn(adminToken)
	admin.post("/vars", "name", "NOTE", "value", markup).next()
	admin.post("/secrets", "name", "KEY", "value", "hush-hush").next()
	admin.post("/new-calendar", "document", "calendar: office\ndescription: '"+markup+"'").next()
	_, job, _ := strings.Cut(admin.post("/bulk", "action", "resume", "zone", "UTC", "error", markup).next(), "/bulk/")
	return run, []string{
		"/workflows", "/workflows/order/settings", "/workflows/order/runs", "/runs", page.With("/runs", "error", markup), "/runs/" + run, "/bulk/" + job,
		"/calendars", "/calendars/office", "/records", page.With("/record", "key", "contact/"+markup), "/vars", "/secrets",
	}
}

func TestMarkupIsTextOnEveryPage(t *testing.T) {
	r := newRig(t, "")
	run, paths := r.everyPage()
	for _, role := range apitypes.Roles {
		v := r.as(role)
		for _, path := range paths {
			a := v.get(path).is(http.StatusOK)
			a.lacks("<img src=x", "<script>", " style=", "hush-hush")
			if path != "/secrets" && !strings.Contains(a.Body.String(), "&lt;img src=x") {
				t.Errorf("%s does not show the text", path)
			}
			if policy := a.Header().Get("Content-Security-Policy"); !strings.Contains(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
				t.Errorf("%s has the policy %q", path, policy)
			}
		}
		v.get("/runs/"+run).is(http.StatusOK, longID)
		if a := v.get("/runs/"+run+"/steps/note/output").is(http.StatusOK, longID); !strings.HasPrefix(a.Header().Get("Content-Type"), "text/plain") {
			t.Errorf("a value is sent as %s", a.Header().Get("Content-Type"))
		}
	}
}

func TestEveryURLKeepsThePrefix(t *testing.T) {
	links := regexp.MustCompile(`(?:href|src|action|data-source)="([^"#][^"]*)"`)
	for name, publicURL := range map[string]string{"from the public URL": "https://example.com/prod", "from the gateway": ""} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, publicURL)
			_, paths := r.everyPage()
			if inner := r.handler; publicURL == "" {
				r.handler = http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
					inner.ServeHTTP(w, request.WithContext(caller.WithBaseURL(request.Context(), "https://example.com/prod")))
				})
			}
			v := r.as(apitypes.Admin)
			if c := v.session; c.Path != "/prod/console" || !c.Secure || !c.HttpOnly || c.SameSite != http.SameSiteLaxMode {
				t.Errorf("the cookie is %s", c)
			}
			for _, path := range append(paths, "/tokens", "/audit", "/sign-in") {
				for _, link := range links.FindAllStringSubmatch(v.get(path).is(http.StatusOK).Body.String(), -1) {
					if !strings.HasPrefix(link[1], "/prod/console/") {
						t.Errorf("%s links to %s", path, link[1])
					}
				}
			}
			if next := v.send(httptest.NewRequest(http.MethodGet, "/", nil)).next(); next != "/prod/console/workflows" {
				t.Errorf("the root leads to %s", next)
			}
		})
	}
}

var (
	operatorActions = []string{"/runs/x/cancel", "/runs/x/release", "/runs/x/resume", "/runs/x/rerun", "/bulk", "/bulk/x/start", "/bulk/x/stop", "/record", "/record/delete"}
	adminActions    = []string{
		"/workflows/order/settings/logs", "/workflows/order/settings/logs/revert", "/workflows/order/enable", "/workflows/order/disable",
		"/workflows/order/pause", "/workflows/order/unpause", "/workflows/order/rotate-token", "/workflows/order/delete", "/new-calendar",
		"/calendars/office", "/calendars/office/delete", "/secrets", "/secrets/KEY/delete", "/vars", "/vars/NOTE/delete", "/tokens", "/tokens/x/revoke",
	}
)

func TestEachActionNeedsItsRole(t *testing.T) {
	r := newRig(t, "")
	r.apply(failing)
	viewer, operator, stranger := r.as(apitypes.Viewer), r.as(apitypes.Operator), &visitor{t: t, handler: r.handler}
	for _, path := range operatorActions {
		viewer.post(path).is(http.StatusForbidden, "needs the role operator")
	}
	for _, path := range adminActions {
		operator.post(path).is(http.StatusForbidden, "needs the role admin")
		if next := stranger.post(path).next(); next != "/sign-in" {
			t.Errorf("%s without a session leads to %s", path, next)
		}
	}
	operator.get("/tokens").is(http.StatusForbidden)
	operator.get("/audit").is(http.StatusForbidden)
}

func TestOnlyAdminsSeeAWebhooksToken(t *testing.T) {
	r := newRig(t, "")
	r.apply(strings.Replace(failing, "auth: none", "", 1))
	_, token, _ := strings.Cut(must(r.service.Directory.Workflow(t.Context(), "order")).WebhookURL, "/order/")
	r.as(apitypes.Admin).get("/workflows/order/settings").is(http.StatusOK, token)
	r.as(apitypes.Operator).get("/workflows/order/settings").is(http.StatusOK).lacks(token)
}

func TestAFormFromAnotherOriginChangesNothing(t *testing.T) {
	r := newRig(t, "")
	r.apply(failing)
	admin := r.as(apitypes.Admin)
	for _, admin.header = range []http.Header{{"Sec-Fetch-Site": {"cross-site"}}, {"Sec-Fetch-Site": {"same-site"}}, {"Origin": {"https://other.example"}}} {
		admin.post("/workflows/order/pause").is(http.StatusForbidden, "another site")
		admin.post("/sign-in", "token", adminToken).is(http.StatusForbidden)
	}
	if must(r.service.Directory.Workflow(t.Context(), "order")).Paused {
		t.Fatal("the workflow was paused")
	}
	admin.header = http.Header{"Sec-Fetch-Site": {"same-origin"}}
	admin.post("/workflows/order/pause").next()
	if entry := must(r.service.Trail.List(t.Context(), "", 1)).Items[0]; entry.Actor != "a-admin" || entry.Action != "workflow.pause" {
		t.Errorf("the audit trail has %+v", entry)
	}
}

func TestASessionEndsWithItsTokenBySigningOutOrWithTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, "")
		viewer, operator, admin := r.as(apitypes.Viewer), r.as(apitypes.Operator), r.as(apitypes.Admin)
		viewer.get("/runs").is(http.StatusOK)
		admin.post("/tokens/a-viewer/revoke").next()
		copied := *operator
		operator.post("/sign-out").next()
		signedOut := func(v *visitor) {
			if next := v.get("/runs?status=held").next(); next != "/sign-in?next=%2Fruns%3Fstatus%3Dheld" {
				t.Errorf("it leads to %s", next)
			}
		}
		signedOut(viewer)
		signedOut(&copied)
		time.Sleep(access.SessionLife)
		signedOut(admin)
	})
}

func TestSignInLeadsOnlyIntoTheConsole(t *testing.T) {
	v := &visitor{t: t, handler: newRig(t, "").handler}
	v.post("/sign-in", "token", "wrong-token").is(http.StatusUnauthorized, "The token is wrong").lacks("wrong-token")
	v.post("/sign-in", "token", "").is(http.StatusUnauthorized)
	for next, want := range map[string]string{"/runs": "/console/runs", "//other.example": "/console//other.example", "https://other.example": "/console/workflows"} {
		if got := v.post("/sign-in", "token", " "+adminToken+"\n", "next", next).Header().Get("Location"); got != want {
			t.Errorf("%s leads to %s", next, got)
		}
	}
}

func TestASignInLinkWorksOnceAndForAnHour(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, "")
		link := func() string {
			return strings.TrimPrefix(must(page.SignInLink(t.Context(), r.service, adminToken)), page.Root)
		}
		used, late := link(), link()
		first, second := &visitor{t: t, handler: r.handler}, &visitor{t: t, handler: r.handler}
		first.get(used).next()
		first.get("/tokens").is(http.StatusOK)
		second.get(used).is(http.StatusUnauthorized, "works once")
		time.Sleep(time.Hour)
		second.get(late).is(http.StatusUnauthorized, "for an hour")
	})
}
