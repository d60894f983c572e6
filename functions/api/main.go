// The api function serves workflows, runs and secrets to those who hold a token.
package main

import (
	"context"

	"bide/internal/entry/api"
	"bide/internal/entry/runtime/aws"
	"bide/internal/entry/runtime/aws/gateway"
)

func main() {
	aws.Start(func(ctx context.Context, runtime aws.Runtime) (gateway.Handler, error) {
		token, err := runtime.AdminToken(ctx)
		if err != nil {
			return nil, err
		}
		return gateway.New(api.New(runtime.Service(nil), api.Config{AdminToken: token})), nil
	})
}
