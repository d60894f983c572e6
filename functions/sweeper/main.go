// The sweeper function runs every minute. It wakes the items whose wake was lost, and deletes the objects that dead functions left.
package main

import (
	"context"
	"errors"

	"bide/internal/entry/runtime/aws"
)

type handler = func(context.Context) error

func main() {
	aws.Start(func(_ context.Context, runtime aws.Runtime) (handler, error) {
		service, store := runtime.Service(nil), runtime.Store()
		return func(ctx context.Context) error {
			_, err := service.Sweeper.Sweep(ctx, runtime.SweepAfter)
			return errors.Join(err, store.DeleteLooseObjects(ctx), service.Links.StartJob(ctx))
		}, nil
	})
}
