// Package browser tests the console in Chromium; `make test-browser` runs it.
//
// It is a module of its own, so that the product does not require chromedp. The go.work beside it
// supplies the product and what that requires, so this go.mod need not follow the product's.
// `go mod tidy` ignores go.work, and so cannot be used here.
package browser
