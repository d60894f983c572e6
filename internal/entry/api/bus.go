package api

import (
	"context"
	"net/http"

	"bide/internal/apitypes"
	"bide/internal/service/trigger"

	"github.com/danielgtaylor/huma/v2"
)

// busRoutes takes EventBridge events.
type busRoutes struct {
	bus trigger.Bus
}

func (h busRoutes) register(r *router) {
	handle(r, route{apitypes.Operator, "POST /api/bus", "put-event", "Start the workflows whose patterns match an EventBridge event"}, h.putEvent, http.StatusAccepted)
}

// envelopeBody is an EventBridge event. Keys that Bide does not know are the sender's data.
type envelopeBody struct{ sent }

func (envelopeBody) describe(huma.Registry) *huma.RequestBody {
	envelope := &huma.Schema{
		Type: huma.TypeObject, AdditionalProperties: true, Required: []string{"source", "detail-type", "detail"},
		Properties: map[string]*huma.Schema{
			"id":          {Type: huma.TypeString, Description: "Makes a repeated event answer the first one's runs."},
			"source":      {Type: huma.TypeString},
			"detail-type": {Type: huma.TypeString},
			"detail":      {Type: huma.TypeObject, AdditionalProperties: true},
		},
	}
	return &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{"application/json": {Schema: envelope}}}
}

type matchedRuns struct {
	Runs []string `json:"runs" doc:"A run's id for each workflow that the event started."`
}

func (h busRoutes) putEvent(ctx context.Context, in *envelopeBody) (*answer[matchedRuns], error) {
	envelope, _, err := in.readObject(`{"source": "shop", "detail-type": "Order placed", "detail": {"id": 7}}`)
	if err != nil {
		return nil, err
	}
	runs, err := h.bus.Send(ctx, envelope)
	return answerWith(matchedRuns{runs}, err)
}
