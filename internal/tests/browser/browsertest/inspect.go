package browsertest

import (
	"os"
	"path/filepath"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// axePath is relative to the folder of the tests.
const axePath = "../../../.tools/axe/node_modules/axe-core/axe.min.js"

const desktopWidth, desktopHeight = 1360, 820

// The desktop in light comes last, so that the test goes on in it.
var looks = []struct {
	name, scheme  string
	width, height int64
}{{"phone", "light", 390, 800}, {"dark", "dark", desktopWidth, desktopHeight}, {"light", "light", desktopWidth, desktopHeight}}

const seriousFindings = `axe.run({resultTypes: ["violations"]}).then(r => r.violations.filter(v => ["serious", "critical"].includes(v.impact))
	.flatMap(v => v.nodes.slice(0, 3).map(n => v.id + ": " + n.html + "\n" + n.failureSummary)))`

// Inspect checks the page at phone width, in dark and in light: axe-core must find nothing serious, and it must not
// scroll sideways. If BIDE_SCREENSHOTS names a folder, it gets NAME-phone.png, NAME-dark.png and NAME-light.png.
func (b *Browser) Inspect(name string) {
	b.t.Helper()
	axe, err := os.ReadFile(axePath)
	if err != nil {
		b.t.Fatalf("%v; `make test-browser` installs axe-core", err)
	}
	b.Until("true")
	Eval[bool](b, string(axe)+";true")
	for _, look := range looks {
		Run(b, chromedp.EmulateViewport(look.width, look.height))
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: look.scheme}},
		})
		must(b.t, err)
		for _, finding := range Eval[[]string](b, seriousFindings) {
			b.t.Errorf("%s, %s: %s", name, look.name, finding)
		}
		if Eval[bool](b, "document.documentElement.scrollWidth > innerWidth") {
			b.t.Errorf("%s, %s: the page scrolls sideways", name, look.name)
		}
		if folder := os.Getenv("BIDE_SCREENSHOTS"); folder != "" {
			must(b.t, os.MkdirAll(folder, 0o750))
			must(b.t, os.WriteFile(filepath.Join(folder, name+"-"+look.name+".png"), Run(b, chromedp.FullScreenshot(100)), 0o600))
		}
	}
}
