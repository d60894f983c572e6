package browsertest

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"bide/internal/entry/console/page"
)

const patience = 45 * time.Second

// Browser is a Chromium of its own. Its methods wait for what they need, and fail the test if it does not come.
// So does an uncaught exception, or anything that the content security policy blocks.
type Browser struct {
	t    *testing.T
	ctx  context.Context
	base string
}

// Open starts a browser for the installation at a base URL. It runs the chromium on PATH, or the one that BIDE_CHROMIUM names.
func Open(t *testing.T, baseURL string) *Browser {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.DisableGPU, chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"))
	if path := os.Getenv("BIDE_CHROMIUM"); path != "" {
		options = append(options, chromedp.ExecPath(path))
	}
	var mutex sync.Mutex
	var faults []string
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, stop := chromedp.NewContext(allocator, chromedp.WithListener(func(event any) {
		mutex.Lock()
		defer mutex.Unlock()
		switch event := event.(type) {
		case *runtime.EventExceptionThrown:
			details, _ := json.Marshal(event.ExceptionDetails)
			faults = append(faults, string(details))
		case *log.EventEntryAdded:
			if strings.Contains(event.Entry.Text, "Content Security Policy") {
				faults = append(faults, event.Entry.Text)
			}
		}
	}))
	t.Cleanup(func() {
		stop()
		stopAllocator()
		mutex.Lock()
		defer mutex.Unlock()
		for _, fault := range faults {
			t.Errorf("the browser reported: %s", fault)
		}
	})
	must(t, chromedp.Do(ctx, chromedp.EmulateViewport(desktopWidth, desktopHeight)))
	return &Browser{t: t, ctx: ctx, base: baseURL}
}

// Run runs any chromedp action, and returns its result.
func Run[T any](b *Browser, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	must(b.t, err)
	return result
}

// Eval returns the value of a JavaScript expression, or of its promise.
func Eval[T any](b *Browser, expression string) T {
	b.t.Helper()
	return Run(b, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// Until waits for a JavaScript expression to be true, across page loads. Each %s in it is a text, which is quoted.
func (b *Browser) Until(format string, texts ...string) {
	b.t.Helper()
	expression := script(format, texts...)
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	for ticks := time.Tick(25 * time.Millisecond); ctx.Err() == nil; <-ticks {
		// An error means that a page is loading, or that an element is not there yet.
		if holds, err := chromedp.Run(ctx, chromedp.Evaluate[bool](`document.readyState === "complete" && Boolean(`+expression+")")); err == nil && holds {
			return
		}
	}
	b.t.Fatalf("never true: %s\n%s", expression, Eval[string](b, `location.href + "\n" + document.body.innerText`))
}

func script(format string, texts ...string) string {
	quoted := make([]any, len(texts))
	for i, text := range texts {
		quoted[i], _ = json.Marshal(text)
	}
	return fmt.Sprintf(format, quoted...)
}

// Go opens a page of the console: "/workflows".
func (b *Browser) Go(path string) {
	b.t.Helper()
	Run(b, chromedp.Navigate(b.base+page.Root+path))
}

// SignIn signs in on the sign-in page.
func (b *Browser) SignIn(token string) {
	b.t.Helper()
	b.Go("/sign-in")
	b.Fill("[name=token]", token)
	b.Submit("", "Sign in")
	b.See("Sign out")
}

// See waits for the page to show a text.
func (b *Browser) See(text string) {
	b.t.Helper()
	b.Until("document.body.innerText.includes(%s)", text)
}

// Text returns what the first element of a CSS selector shows.
func (b *Browser) Text(selector string) string {
	b.t.Helper()
	b.Until("document.querySelector(%s)", selector)
	return Eval[string](b, script("(e => e.innerText ?? e.textContent)(document.querySelector(%s))", selector))
}

// Count returns how many elements a CSS selector has now.
func (b *Browser) Count(selector string) int {
	b.t.Helper()
	return Eval[int](b, script("document.querySelectorAll(%s).length", selector))
}

// Click clicks on the first element of a CSS selector, with the mouse.
func (b *Browser) Click(selector string) {
	b.t.Helper()
	b.Until("document.querySelector(%s).checkVisibility()", selector)
	Run(b, chromedp.Click(chromedp.CSS(selector)))
}

// Press clicks on the enabled button, link, label or summary whose text starts so, within a CSS selector or, with "", the page.
func (b *Browser) Press(within, text string) {
	b.t.Helper()
	b.Until(`(e => e && (e.click(), true))([...(document.querySelector("dialog:modal") ?? document.querySelector(%s || "body"))
		.querySelectorAll("button, a, label, summary")].find(e => e.checkVisibility() && !e.matches(":disabled") && e.textContent.trim().startsWith(%s)))`, within, text)
}

// Submit is Press, and waits for the next page.
func (b *Browser) Submit(within, text string) {
	b.t.Helper()
	b.Until("window.left = true")
	b.Press(within, text)
	b.Until("!window.left")
}

// Fill sets the value of an enabled input, textarea or select, as typing or choosing would.
func (b *Browser) Fill(selector, value string) {
	b.t.Helper()
	b.Until(`(e => e.checkVisibility() && !e.matches(":disabled, [readonly]") && (e.focus(), e.value = %s,
		["input", "change"].forEach(type => e.dispatchEvent(new Event(type, {bubbles: true}))), true))(document.querySelector(%s))`, value, selector)
}

// Keys types on the keyboard, with chromedp's package kb for the special keys.
func (b *Browser) Keys(keys string) {
	b.t.Helper()
	Run(b, chromedp.KeyEvent(keys))
}
