package browser_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"bide/internal/entry/console/page"
	"bide/internal/tests/browser/browsertest"
)

func TestSignInByLinkAndByKeyboard(t *testing.T) {
	server := browsertest.Start(t)
	link, err := page.SignInLink(t.Context(), server.Service, server.AdminToken)
	if err != nil {
		t.Fatal(err)
	}
	b := browsertest.Open(t, server.URL)
	browsertest.Run(b, chromedp.Navigate(link))
	b.See("Sign out")
	if seen := browsertest.Eval[string](b, "location.search + location.hash + document.referrer + document.cookie"); seen != "" || strings.Contains(link, server.AdminToken) {
		t.Errorf("the link %s left %q behind", link, seen)
	}
	b.Go("/nowhere")
	b.Inspect("not-found")

	b.Submit("", "Sign out")
	b.See("You are signed out")
	b.Inspect("sign-in")
	b.Until(`document.activeElement.name === "token"`)
	b.Keys(server.AdminToken + kb.Enter)
	b.See("Audit trail")
}
