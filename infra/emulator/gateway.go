package emulator

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"time"
)

// API Gateway's limits on a request's body, and on the wait for its answer.
const (
	maxGatewayBody  = 10 << 20
	gatewayPatience = 29 * time.Second
)

// payloadFormat is what differs between an HTTP API and a REST API.
type payloadFormat interface {
	// prefix is the part of a URL's path that names the stage.
	prefix() string
	// event describes a request for path, which is below the prefix and matched route.
	event(r *http.Request, route, path string, body []byte) any
	// answer reads a function's result.
	answer(payload []byte) (answer, error)
}

type answer struct {
	status   int
	header   http.Header
	body     string
	isBase64 bool
}

// gateway stands in for API Gateway.
type gateway struct {
	format payloadFormat
	routes routes
	lambda *lambdaService
	// patience is how long it waits for the function.
	patience time.Duration
}

func (g *gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	http.TimeoutHandler(http.HandlerFunc(g.serve), g.patience, `{"message":"Service Unavailable"}`).ServeHTTP(w, r)
}

func (g *gateway) serve(w http.ResponseWriter, r *http.Request) {
	fail := func(status int) { answerJSON(w, status, map[string]string{"message": http.StatusText(status)}) }

	path, inStage := strings.CutPrefix(r.URL.EscapedPath(), g.format.prefix())
	if path == "" {
		path = "/"
	}
	route := g.routes.match(path)
	if !inStage || g.routes[route] == nil {
		fail(http.StatusForbidden)
		return
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxGatewayBody))
	if err != nil {
		fail(http.StatusRequestEntityTooLarge)
		return
	}
	r.Header.Set("Host", r.Host)
	r.Header.Set("X-Forwarded-Proto", "http")
	// Lambda's limit counts the event as API Gateway writes it, which leaves HTML's characters alone.
	var event bytes.Buffer
	encoder := json.NewEncoder(&event)
	encoder.SetEscapeHTML(false)
	err = encoder.Encode(g.format.event(r, route, path, body))
	if err != nil || event.Len() > maxSyncEvent {
		fail(http.StatusRequestEntityTooLarge)
		return
	}
	if err := g.forward(w, g.routes[route], event.Bytes()); err != nil {
		g.lambda.logs.printf("gateway", "%s %s: %v", r.Method, route, err)
		fail(http.StatusBadGateway)
	}
}

// forward writes the function's answer, or else nothing.
func (g *gateway) forward(w http.ResponseWriter, f *function, event []byte) error {
	outcome, err := g.lambda.invoke(f, event)
	if err != nil {
		return err
	}
	if outcome.failed {
		return fmt.Errorf("the function failed: %s", outcome.payload)
	}
	reply, err := g.format.answer(outcome.payload)
	if err != nil {
		return err
	}
	body := []byte(reply.body)
	if reply.isBase64 {
		if body, err = base64.StdEncoding.DecodeString(reply.body); err != nil {
			return err
		}
	}
	maps.Copy(w.Header(), reply.header)
	w.WriteHeader(reply.status)
	_, _ = w.Write(body) // The client may have gone.
	return nil
}
