//go:build linux

package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
)

var inConsole = []string{viaConsole}

// page times one page of the console, whose path prepare returns, and which must show the given text.
func page(shows string, prepare func(s *session, n int) string) func(*session, int) {
	return func(s *session, n int) {
		jar, _ := cookiejar.New(nil) // it never fails
		browser, root := &http.Client{Transport: s.client.Transport, Jar: jar}, s.client.URL+"/console"
		signedIn, err := browser.PostForm(root+"/sign-in", url.Values{"token": {s.client.Token}})
		s.check(err)
		if err != nil {
			return
		}
		s.check(signedIn.Body.Close())
		path := prepare(s, n)
		s.timed(func() {
			answer, err := browser.Get(root + path)
			s.check(err)
			if err != nil {
				return
			}
			defer answer.Body.Close()
			html, err := io.ReadAll(answer.Body)
			s.check(err)
			if answer.StatusCode != http.StatusOK || !strings.Contains(string(html), shows) {
				s.fail(fmt.Errorf("%s: got %s, and no %q", path, answer.Status, shows))
			}
		})
	}
}

func runPage(d func(n int) document, input func(n int) string) func(*session, int) {
	return page("succeeded", func(s *session, n int) string {
		s.apply(d(n))
		return "/runs/" + s.run("w", input(n), "succeeded")
	})
}

func longWorkflow(n int) document { return workflow("w", mixedSteps(n)) }

// consoleFeatures are the pages that show what grows. The console's actions are the API's.
var consoleFeatures = []feature{
	{"the page of a run with a large input", 350, "KB", inConsole, runPage(
		func(int) document { return workflow("w", "steps: ["+call("a", "/", "trigger.body")+"]") }, ordersOfKB)},
	{"the page of a long run", 50, "steps", inConsole, runPage(longWorkflow, func(int) string { return order(1) })},
	{"the page of a loop", 1000, "items", inConsole, runPage(func(int) document { return loop(1, setItem, "") }, orders)},
	{"the canvas of a long workflow", 50, "steps", inConsole, page("<svg", func(s *session, n int) string {
		s.apply(longWorkflow(n))
		return "/workflows/w"
	})},
	{"the difference between two long versions", 50, "steps", inConsole, page("old1", func(s *session, n int) string {
		s.apply(workflow("w", "steps:\n"+join(n, "", func(i int) string { return fmt.Sprintf("- id: old%d\n  set: 1\n", i) })))
		s.apply(longWorkflow(n))
		return "/workflows/w/versions/2"
	})},
	{"the page of a calendar", 1000, "events", inConsole, page("office", func(s *session, n int) string {
		s.apply(officeCalendar(n))
		return "/calendars/office"
	})},
	{"the list of workflows", 100, "workflows", inConsole, page("w1", func(s *session, n int) string {
		s.apply(manyWorkflows(n, func(i int) string { return hooked + mixedSteps(3+i%12) })...)
		return "/workflows"
	})},
	{"the page of a history, by error", 300, "runs", inConsole, page("got 400", func(s *session, n int) string {
		s.failEveryTenth(n)
		return "/workflows/w/runs?error=400"
	})},
}
