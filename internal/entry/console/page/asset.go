package page

import (
	"context"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"io/fs"
	"net/http"
	"path"
)

//go:embed static
var static embed.FS

var (
	// shared are on every page.
	shared  = []Asset{NewAsset(static, "static/base.css", "static/layout.css", "static/components.css"), NewAsset(static, "static/console.js")}
	favicon = NewAsset(static, "static/icon.svg")
)

var assetTypes = map[string]string{".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml"}

// Asset is a stylesheet, script or picture. Its URL changes with its content, so browsers keep it for good.
type Asset struct {
	name string
	data []byte
}

// NewAsset joins embedded files of one type into one asset, for a package variable. A script is loaded as a module.
func NewAsset(files fs.FS, names ...string) Asset {
	var joined []byte
	for _, name := range names {
		data, err := fs.ReadFile(files, name)
		if err != nil {
			panic(err)
		}
		joined = append(joined, data...)
	}
	sum := sha256.Sum256(joined)
	return Asset{name: hex.EncodeToString(sum[:6]) + "-" + path.Base(names[0]), data: joined}
}

func (a Asset) url(ctx context.Context) string { return URL(ctx, "static", a.name) }

func (a Asset) isScript() bool { return path.Ext(a.name) == ".js" }

// Serve adds assets to the site. A page loads those that its Frame names.
func (s *Site) Serve(assets ...Asset) {
	for _, a := range assets {
		s.mux.HandleFunc("GET "+Root+"/static/"+a.name, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", assetTypes[path.Ext(a.name)])
			w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
			_, _ = w.Write(a.data) // fails only if the browser has hung up
		})
	}
}
