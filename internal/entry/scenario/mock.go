package scenario

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"bide/internal/base/document"
	"bide/internal/base/value"
	"bide/internal/core/engine"
)

// standInURL is asked in place of the service of a task that is not HTTP. Only a mock by step answers it.
const standInURL = publicURL + "/task"

// mock answers the requests that fit its URL prefix, method and step, each of which is empty for any.
type mock struct {
	prefix, method, step string
	replies              []reply
	line                 int
}

// The ways in which a reply fails to come.
const (
	noConnection = "no_connection"
	dropped      = "dropped"
)

type reply struct {
	status int
	header http.Header
	body   []byte
	takes  time.Duration
	// fault is noConnection or dropped, or empty for a reply that comes.
	fault string
}

// unmocked is the reply to a request that no mock matches.
var unmocked = reply{status: http.StatusOK, header: http.Header{"Content-Type": {"application/json"}}, body: []byte("{}")}

func (m *mock) matches(step, method, url string) bool {
	byURL := m.prefix == "" || url != standInURL && strings.HasPrefix(url, m.prefix)
	return byURL && (m.method == "" || m.method == method) && (m.step == "" || m.step == step)
}

// host is that of the mock's URL in lower case, or empty if it has none. Scheme and port are left out, since they can be mistyped too.
func (m *mock) host() string {
	// What follows the host may be cut off anywhere, even inside an escape.
	parts := strings.SplitN(m.prefix, "/", 4)
	parsed, err := url.Parse(strings.Join(parts[:min(len(parts), 3)], "/"))
	if err != nil {
		return ""
	}
	return strings.ToLower(parsed.Hostname())
}

func (m *mock) String() string {
	text := strings.TrimSpace(m.method + " " + m.prefix)
	if m.step != "" {
		text += " from step " + m.step
	}
	return text
}

func readMock(n document.Node) mock {
	f := n.Fields("url", "step", "method", "replies")
	m := mock{line: n.Line()}
	var ok bool
	if m.step, ok = f.Get("step").Text(); !ok {
		f.Require("url")
	}
	if m.prefix, ok = f.Get("url").Text(); ok && !strings.HasPrefix(m.prefix, "http") {
		f.Get("url").Errorf("%s must be the start of a URL, such as https://%s", f.Get("url").Name, m.prefix)
	}
	if f.Has("method") {
		m.method = document.Choice(f.Get("method"), "GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
	}
	replies := f.Require("replies")
	for _, item := range replies.OneOrMany() {
		m.replies = append(m.replies, readReplies(item)...)
	}
	if replies.Present() && len(m.replies) == 0 {
		replies.Errorf("%s is empty; add a reply such as {status: 200}", replies.Name)
	}
	return m
}

// readReplies reads one entry of replies, which stands for as many as its times.
func readReplies(n document.Node) []reply {
	f := n.Fields("status", "headers", "json", "text", "generate", "error", "takes", "times")
	replies := slices.Repeat([]reply{readReply(f)}, readTimes(f))
	generateBodies(f.Get("generate"), replies)
	return replies
}

func readTimes(f document.Fields) int { return f.Get("times").Int(1, engine.MaxSteps, 1) }

func readReply(f document.Fields) reply {
	r := reply{
		status: f.Get("status").Int(200, 599, http.StatusOK),
		header: readHeader(f.Get("headers")),
		takes:  f.Get("takes").Duration(document.Span{Shortest: "0s", Longest: "365d"}, 0),
	}
	switch f.AtMostOne("json", "text", "generate", "error") {
	case "generate":
		defaultType(r.header, "application/json")
	case "json":
		r.body, _ = value.Encode(f.Get("json").JSON()) // a document holds only JSON values
		defaultType(r.header, "application/json")
	case "text":
		text, _ := f.Get("text").Text()
		r.body = []byte(text)
		defaultType(r.header, "text/plain; charset=utf-8")
	case "error":
		r.fault = document.Choice(f.Get("error"), noConnection, dropped)
		f.Forbid("to a reply with error", "status", "headers")
	}
	return r
}

func defaultType(header http.Header, contentType string) {
	if header.Get("Content-Type") == "" {
		header.Set("Content-Type", contentType)
	}
}

func readHeader(n document.Node) http.Header {
	header := http.Header{}
	readValues(n, header.Add)
	return header
}

func readQuery(n document.Node) url.Values {
	query := url.Values{}
	readValues(n, query.Add)
	return query
}

// readValues reads names with text values. A list repeats its name.
func readValues(n document.Node, add func(name, text string)) {
	for _, pair := range n.Pairs() {
		for _, item := range pair.Value.OneOrMany() {
			text, _ := item.Text()
			add(pair.Name(), text)
		}
	}
}
