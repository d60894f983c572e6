// Package inbound reads the parts of a request that webhooks, callbacks, the API and the console share. Its errors are problems.
package inbound

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"bide/internal/apitypes"
	"bide/internal/base/budget"
	"bide/internal/base/payload"
	"bide/internal/base/value"
	"bide/internal/entry/api/problem"
)

const (
	// gzipRatio is the most that deflate can expand.
	gzipRatio = 1032
	// decodingCopies is how often a body is copied on its way to the store.
	decodingCopies = 3
)

// Bearer returns the token of the Authorization header, or "".
func Bearer(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// Origin is the scheme and host that the caller used. It believes the request's headers, so it is only for the answer to that request.
func Origin(r *http.Request) string {
	if r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https" {
		return "https://" + r.Host
	}
	return "http://" + r.Host
}

// Authorize refuses a token that has neither the role nor a stronger one.
func Authorize(token apitypes.Token, role apitypes.Role) error {
	if !token.May(role) {
		return problem.New(http.StatusForbidden, "this needs the role %s, but token %s has the role %s", role, token.Name, token.Role)
	}
	return nil
}

// Query is like r.URL.Query, but refuses a malformed query where that would silently drop a part of it.
func Query(r *http.Request) (url.Values, error) {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, problem.BadRequest("the URL's query cannot be read: %v; write %% as %%25 and ; as %%3B", err)
	}
	return query, nil
}

// Body returns the body with its Content-Encoding undone. One that declares itself too large is not read.
func Body(r *http.Request) ([]byte, error) {
	_, plain, err := BodyAsSent(r)
	return plain, err
}

// BodyAsSent is Body, with the bytes that a signature is made over.
func BodyAsSent(r *http.Request) (sent, plain []byte, err error) {
	if r.ContentLength > value.MaxSize {
		return nil, nil, BadBody(value.ErrTooLarge)
	}
	sent, plain, err = payload.Read(r.Body, "")
	if encoding := r.Header.Get("Content-Encoding"); err == nil && encoding != "" {
		plain, err = inflate(r.Context(), sent, encoding)
	}
	if err == nil {
		err = takeRoom(r.Context(), decodingCopies*len(plain)+budget.Decoded(plain))
	}
	if err != nil {
		return nil, nil, BadBody(err)
	}
	return sent, plain, nil
}

// Patience is how long a request waits for room for its body, and again for room to decode it.
const Patience = 5 * time.Second

// Overloaded is the answer to a request that found no room.
func Overloaded() *problem.Error {
	return problem.New(http.StatusServiceUnavailable, "Bide has more requests under way than it can hold; nothing was stored, so send this one again")
}

// takeRoom gives up after a while, since small compressed bodies can arrive far faster than they are decoded.
func takeRoom(ctx context.Context, bytes int) error {
	claim := budget.ClaimOf(ctx)
	if claim.TryTake(bytes) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	if err := claim.Take(ctx, bytes); err != nil {
		return Overloaded()
	}
	return nil
}

// inflate first reserves memory for the most that the body can expand to, since the size that a gzip states may be false.
func inflate(ctx context.Context, sent []byte, encoding string) ([]byte, error) {
	most := min(len(sent)*gzipRatio, value.MaxSize)
	if err := takeRoom(ctx, most); err != nil {
		return nil, err
	}
	_, plain, err := payload.Read(bytes.NewReader(sent), encoding)
	budget.ClaimOf(ctx).Give(most - len(plain))
	return plain, err
}

// LargeBody is Body with a higher limit, of whole megabytes. A compressed body keeps to the usual one.
func LargeBody(r *http.Request, limit int64) (data []byte, err error) {
	if r.Header.Get("Content-Encoding") != "" {
		return Body(r)
	}
	if r.ContentLength <= limit {
		if data, err = io.ReadAll(io.LimitReader(r.Body, limit+1)); err != nil {
			return nil, BadBody(err)
		}
	}
	if max(r.ContentLength, int64(len(data))) > limit {
		return nil, tooLarge(limit)
	}
	return data, nil
}

func tooLarge(limit int64) *problem.Error {
	return problem.New(http.StatusRequestEntityTooLarge, "the body is larger than the limit of %d MB", limit>>20)
}

// BadBody returns the problem for an error of package payload or value. An error that is already a problem is returned as it is.
func BadBody(err error) *problem.Error {
	if refusal, ok := errors.AsType[*problem.Error](err); ok {
		return refusal
	}
	switch {
	case errors.Is(err, value.ErrTooLarge):
		return tooLarge(value.MaxSize)
	case errors.Is(err, value.ErrTooDeep):
		return problem.New(http.StatusRequestEntityTooLarge, "the body is nested deeper than the limit of %d levels", value.MaxDepth)
	case errors.Is(err, payload.ErrUnsupported):
		return problem.New(http.StatusUnsupportedMediaType, "%v", err)
	}
	return problem.BadRequest("the body cannot be read: %v", err)
}
