// The trigger function admits runs from webhooks and EventBridge events, and takes callbacks.
package main

import (
	"context"

	"bide/internal/entry/api/hooks"
	"bide/internal/entry/runtime/aws"
	"bide/internal/entry/runtime/aws/gateway"
	"bide/internal/entry/runtime/aws/trigger"
)

func main() {
	aws.Start(func(_ context.Context, runtime aws.Runtime) (trigger.Handler, error) {
		service := runtime.Service(nil)
		return trigger.Handler{Hooks: gateway.New(hooks.New(service)), Bus: service.Bus.Send}, nil
	})
}
