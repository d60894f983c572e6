package api

import (
	"slices"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"bide/internal/entry/api/inbound"
	"bide/internal/service/caller"
)

const idempotencyHeader = "Idempotency-Key"

// creating lists the operations that make something and take an idempotency key from their context.
// Starting a run is not among them: it passes its key to admission, which finds a repeat as it does for a webhook.
var creating = []string{"send-event", "put-event", "rerun-run", "start-bulk", "create-token", "rotate-webhook-token"}

// honourIdempotencyKey describes the header and passes it on to the service, if the operation creates something.
func honourIdempotencyKey(op *huma.Operation) {
	if !slices.Contains(creating, op.OperationID) {
		return
	}
	op.Parameters = append(op.Parameters, &huma.Param{
		Name: idempotencyHeader, In: "header", Schema: &huma.Schema{Type: huma.TypeString},
		Description: "For 7 days, makes a repeated request get the first one's answer and create nothing. Another request with the same key gets 422.",
	})
	op.Middlewares = append(op.Middlewares, func(ctx huma.Context, next func(huma.Context)) {
		r, _ := humago.Unwrap(ctx)
		i := caller.Idempotency{Key: r.Header.Get(idempotencyHeader), Credential: inbound.Bearer(r)}
		next(huma.WithContext(ctx, caller.WithIdempotency(ctx.Context(), i)))
	})
}
