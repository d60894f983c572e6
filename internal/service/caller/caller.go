// Package caller carries, in a request's context, what is known of whoever made it.
package caller

import (
	"cmp"
	"context"
)

type (
	nameKey        struct{}
	baseURLKey     struct{}
	idempotencyKey struct{}
)

// WithName names who makes the request. What they change is then audited, in the same commit.
func WithName(ctx context.Context, name string) context.Context {
	return context.WithValue(ctx, nameKey{}, name)
}

// Name is empty where Bide acts by itself.
func Name(ctx context.Context) string {
	name, _ := ctx.Value(nameKey{}).(string)
	return name
}

// WithBaseURL says where the request reached Bide, for an installation without a public URL.
func WithBaseURL(ctx context.Context, url string) context.Context {
	return context.WithValue(ctx, baseURLKey{}, url)
}

// BaseURL returns the installation's public URL, or if that is empty where the request reached it.
func BaseURL(ctx context.Context, publicURL string) string {
	fromRequest, _ := ctx.Value(baseURLKey{}).(string)
	return cmp.Or(publicURL, fromRequest)
}

// Idempotency makes a request that is repeated within 7 days get the first answer, and create nothing more.
type Idempotency struct {
	// Key is the caller's name for the request. An empty one asks for nothing.
	Key string
	// Credential is the caller's own secret. It lets a repeat learn a new token's secret, which is not stored.
	Credential string
}

// WithIdempotency applies to a request that sends an event, reruns a run, starts a job or makes a token.
func WithIdempotency(ctx context.Context, i Idempotency) context.Context {
	return context.WithValue(ctx, idempotencyKey{}, i)
}

// IdempotencyOf returns the zero value if the request has none.
func IdempotencyOf(ctx context.Context) Idempotency {
	i, _ := ctx.Value(idempotencyKey{}).(Idempotency)
	return i
}
