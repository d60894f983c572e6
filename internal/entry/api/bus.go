package api

import (
	"context"
	"net/http"

	"bide/internal/apitypes"

	"github.com/danielgtaylor/huma/v2"
)

func (s *server) busRoute() {
	handle(s, route{apitypes.Operator, "POST /api/bus", "put-event", "Start the workflows whose patterns match an EventBridge event"}, s.putEvent, http.StatusAccepted)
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

func (s *server) putEvent(ctx context.Context, in *envelopeBody) (*answer[matchedRuns], error) {
	envelope, _, err := in.readObject(`{"source": "shop", "detail-type": "Order placed", "detail": {"id": 7}}`)
	if err != nil {
		return nil, err
	}
	runs, err := s.service.Bus.Send(ctx, envelope)
	return answerWith(matchedRuns{runs}, err)
}
