package hooks

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"net/http"
	"net/url"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string

	pageTemplate = template.Must(template.New("page").Funcs(template.FuncMap{
		"style": func() template.CSS { return template.CSS(pageCSS) },
	}).Parse(pageHTML))

	styleDigest = sha256.Sum256([]byte(pageCSS))
	pagePolicy  = "default-src 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(styleDigest[:]) +
		"'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
)

// page is what a person sees of a callback.
type page struct {
	Title, Text string
	// Answer is the link's query, which tells a link that approves from one that declines.
	Answer url.Values
	// Button posts to the page's own URL. Its form names no action, so it keeps the query and any path prefix.
	Button bool
}

func (p page) write(w http.ResponseWriter, status int) {
	header := w.Header()
	header.Set("Content-Type", "text/html; charset=utf-8")
	header.Set("Content-Security-Policy", pagePolicy)
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("X-Robots-Tag", "noindex")
	w.WriteHeader(status)
	_ = pageTemplate.Execute(w, p) // fails only if the caller has hung up
}
